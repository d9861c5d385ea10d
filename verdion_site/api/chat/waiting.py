"""Wait for a chat request's run, outside Django.

Django keeps a thread and its database connection for as long as a request lasts, and a run takes
minutes. So the route only starts the run, and answers with what is `Pending`. This layer keeps
that answer back, and waits in the event loop for the real one.
"""

from __future__ import annotations

import asyncio
import json
import logging
import time
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from typing import Any

from channels.db import database_sync_to_async
from django.utils.encoding import iri_to_uri

from rings.db.transactions import DATABASE_AWAY
from rings.models import Token
from tournaments.live import changes
from tournaments.models import Run
from tournaments.protocol.replies import Json
from verdion_site.api.chat import callers
from verdion_site.api.chat.answers import Answer, Fault, Pending, fail, read_ending
from verdion_site.api.chat.completions import Completion
from verdion_site.api.chat.responses import Response
from verdion_site.api.chat.tickets import Caller
from verdion_site.faults import CHAT_PATHS

HANDED_OVER = 202
KEEP_ALIVE_SECONDS = 10.0
PACE_SECONDS = 0.5  # A run changes with every reply, and one look sees them all.
Receive = Callable[[], Awaitable[Any]]
Send = Callable[[Any], Awaitable[None]]
Application = Callable[[Any, Receive, Send], Awaitable[None]]
logger = logging.getLogger(__name__)


def waiting_for_rings(django: Application) -> Application:
    async def application(scope: Json, receive: Receive, send: Send) -> None:
        if scope["path"] not in CHAT_PATHS:
            return await django(scope, receive, send)
        async with callers.serving() as caller:
            line, kept = _Line(receive, caller), asyncio.Queue[Json]()
            try:
                await django(scope, line.read_body, kept.put)
                if caller.gone:
                    return None
                start, *parts = (kept.get_nowait() for _ in range(kept.qsize()))
                if start["status"] != HANDED_OVER:
                    for message in (start, *parts):
                        await send(message)
                    return None
                pending = Pending.model_validate_json(b"".join(part["body"] for part in parts))
                await line.until_hang_up(_Wait(pending, caller, start["headers"], send).answer())
            finally:
                line.hang_up.cancel()
        return None

    return application


class _Line:
    """Keeps a hang-up from Django, which would leave the route's thread running unwatched."""

    def __init__(self, receive: Receive, caller: Caller) -> None:
        self.receive, self.caller, self.read = receive, caller, asyncio.Event()
        self.hang_up = asyncio.create_task(self._listen())

    async def read_body(self) -> Json:
        if self.read.is_set():
            await asyncio.Future()
        message: Json = await self.receive()
        self.caller.gone = message["type"] == "http.disconnect"
        if not message.get("more_body"):
            self.read.set()
        return message

    async def until_hang_up(self, work: Awaitable[None]) -> None:
        """The run goes on after a hang-up, for the retry or for whoever opens its page."""
        task = asyncio.ensure_future(work)
        try:
            await asyncio.wait([task, self.hang_up], return_when=asyncio.FIRST_COMPLETED)
        finally:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)

    async def _listen(self) -> None:
        await self.read.wait()
        await self.receive()
        self.caller.gone = True


class _Wait:
    def __init__(
        self, pending: Pending, caller: Caller, headers: list[tuple[bytes, bytes]], send: Send
    ) -> None:
        self.pending, self.caller, self.send = pending, caller, send
        self.form = Response(pending) if pending.form == "response" else Completion(pending)
        self.headers = {name.decode().lower(): value.decode() for name, value in headers}
        self.streaming = False

    async def answer(self) -> None:
        try:
            end = self.pending.ready or await self._wait_for_ending()
        except Exception:
            logger.exception("Could not answer with run %s", self.pending.code)
            cause = "Something broke. The server's log has the cause."
            end = fail(self.pending, 500, "server_error", cause)
        self.caller.answered = isinstance(end, Answer) and not self.caller.gone
        if self.pending.stream and (self.streaming or isinstance(end, Answer)):
            await self._open_stream()
            await self._send_events(self.form.close(end))
            await self._write("", more=False)
        else:
            status, whole = end if isinstance(end, Fault) else (200, self.form.whole(end))
            body = json.dumps(whole)
            await self._start(status, "application/json", {"content-length": str(len(body))})
            await self._write(body, more=False)

    async def _wait_for_ending(self) -> Answer | Fault:
        topics = [changes.run_topic(self.pending.run), changes.access_topic(self.pending.team)]
        stage, beat = "", time.monotonic() + KEEP_ALIVE_SECONDS
        with changes.watching(topics) as stale:
            while isinstance(seen := await _look(self.pending), str):
                if self.pending.stream:
                    await self._open_stream()
                if self.streaming and seen and seen != stage:
                    stage = seen
                    await self._send_events(self.form.think(f"{stage}…\n\n"))
                with suppress(TimeoutError):
                    await asyncio.wait_for(stale.wait(), beat - time.monotonic())
                    await asyncio.sleep(PACE_SECONDS)
                stale.clear()
                if time.monotonic() >= beat:
                    beat = time.monotonic() + KEEP_ALIVE_SECONDS
                    # A whole answer gets none, since its first byte would fix its status too soon.
                    if self.streaming:
                        await self._send_events(self.form.keep_alive())
        end: Answer | Fault = seen
        return end

    async def _open_stream(self) -> None:
        if not self.streaming:
            self.streaming = True
            unbuffered = {"cache-control": "no-cache", "x-accel-buffering": "no"}
            await self._start(200, "text/event-stream; charset=utf-8", unbuffered)
            watch = self.pending.url and f"The Ring is at work: <{self.pending.url}>\n\n"
            await self._send_events(self.form.open(watch))

    async def _start(self, status: int, content_type: str, more: dict[str, str]) -> None:
        headers = {name: v for name, v in self.headers.items() if name != "content-length"}
        headers |= {"content-type": content_type, "x-request-id": self.pending.code, **more}
        if self.pending.url:
            headers["link"] = f'<{iri_to_uri(self.pending.url)}>; rel="related"'
        pairs = [(name.encode(), value.encode()) for name, value in headers.items()]
        await self.send({"type": "http.response.start", "status": status, "headers": pairs})

    async def _send_events(self, events: Iterable[str]) -> None:
        for event in events:
            await self._write(f"{event}\n\n")

    async def _write(self, text: str, more: bool = True) -> None:
        await self.send({"type": "http.response.body", "body": text.encode(), "more_body": more})


@database_sync_to_async
def _look(pending: Pending) -> Answer | Fault | str:
    """Says how the run has ended, or else names its stage."""
    try:
        if not Token.objects.filter(pk=pending.token, membership__user__is_active=True).exists():
            return fail(pending, 401, "invalid_api_key", "The token was revoked.")
        runs = Run.objects.filter(pk=pending.run)
        if working := runs.filter(status=Run.Status.RUNNING).values_list("stage", flat=True):
            return working[0]
        if not (run := runs.first()):
            return fail(pending, 410, "run_cancelled", "The run was deleted.")
        return read_ending(pending, run) or run.stage
    except DATABASE_AWAY:
        return ""
