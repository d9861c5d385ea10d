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
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from channels.db import database_sync_to_async
from django.utils.encoding import iri_to_uri

from rings.db.transactions import DATABASE_AWAY
from rings.models import Token
from tournaments.live import changes
from tournaments.models import Run
from tournaments.protocol.replies import Json
from verdion_site.api.chat import completions, tickets
from verdion_site.api.chat.completions import Ending, Pending
from verdion_site.faults import CHAT_PATH

HANDED_OVER = 202
KEEP_ALIVE_SECONDS = 10.0
PACE_SECONDS = 0.5  # A run changes with every reply, and one look sees them all.
Receive = Callable[[], Awaitable[Any]]
Send = Callable[[Any], Awaitable[None]]
Application = Callable[[Any, Receive, Send], Awaitable[None]]
logger = logging.getLogger(__name__)


def waiting_for_rings(django: Application) -> Application:
    async def application(scope: Json, receive: Receive, send: Send) -> None:
        if scope["path"] != CHAT_PATH:
            return await django(scope, receive, send)
        kept: asyncio.Queue[Json] = asyncio.Queue()
        gone = asyncio.Event()
        await django(scope, _until_read(receive, gone), kept.put)
        if gone.is_set():
            return None
        start, *parts = (kept.get_nowait() for _ in range(kept.qsize()))
        if start["status"] != HANDED_OVER:
            for message in (start, *parts):
                await send(message)
            return None
        pending = Pending.model_validate_json(b"".join(part["body"] for part in parts))
        return await _Wait(pending, start["headers"], send).until_hang_up(receive)

    return application


def _until_read(receive: Receive, gone: asyncio.Event) -> Receive:
    """Django would drop the route's answer on a hang-up, and with it the ticket to give up."""
    read = False

    async def guarded() -> Json:
        nonlocal read
        if read:
            await asyncio.Future()
        message: Json = await receive()
        read = not message.get("more_body")
        if message["type"] == "http.disconnect":
            gone.set()
        return message

    return guarded


class _Wait:
    def __init__(self, pending: Pending, headers: list[tuple[bytes, bytes]], send: Send) -> None:
        self.pending, self.send = pending, send
        self.headers = {name.decode().lower(): value.decode() for name, value in headers}
        self.streaming = False

    async def until_hang_up(self, receive: Receive) -> None:
        """The run goes on after a hang-up, for the retry or for whoever opens its page."""
        tasks = [asyncio.ensure_future(receive()), asyncio.create_task(self._answer())]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            await self._note(tickets.give_up)

    async def _answer(self) -> None:
        try:
            end = await self._ending()
        except Exception:
            logger.exception("Could not answer with run %s", self.pending.code)
            cause = "Something broke. The server's log has the cause."
            end = completions.failed(self.pending, 500, "server_error", cause)
        # First, or the client's next request could find the ticket as it was.
        await self._note(tickets.give_up, answered=end.status == 200)
        if self.pending.stream and (self.streaming or end.status == 200):
            await self._open_stream()
            for chunk in completions.last_chunks(self.pending, end):
                await self._event(chunk)
            await self._write("data: [DONE]\n\n", more=False)
        else:
            body = json.dumps(end.body)
            await self._start(end.status, "application/json", {"content-length": str(len(body))})
            await self._write(body, more=False)

    async def _ending(self) -> Ending:
        topics = [changes.run_topic(self.pending.run), changes.access_topic(self.pending.team)]
        stage, beat = "", time.monotonic() + KEEP_ALIVE_SECONDS
        with changes.watching(topics) as stale:
            while not isinstance(seen := await _look(self.pending), Ending):
                if self.pending.stream:
                    await self._open_stream()
                if self.streaming and seen and seen != stage:
                    stage = seen
                    await self._event(self.pending.chunk(reasoning_content=f"{stage}…\n\n"))
                with suppress(TimeoutError):
                    await asyncio.wait_for(stale.wait(), beat - time.monotonic())
                    await asyncio.sleep(PACE_SECONDS)
                stale.clear()
                if time.monotonic() >= beat:
                    beat = time.monotonic() + KEEP_ALIVE_SECONDS
                    await self._keep_alive()
        return seen

    async def _keep_alive(self) -> None:
        """A whole answer gets none: its first byte would fix its status too soon."""
        if self.streaming:
            await self._write(": The Ring is at work.\n\n")
        await self._note(tickets.renew)

    async def _note(self, change: Callable[..., None], **how: bool) -> None:
        if self.pending.ticket:
            with suppress(*DATABASE_AWAY):  # Its lease then runs out.
                await database_sync_to_async(change)(*self.pending.ticket, **how)

    async def _open_stream(self) -> None:
        if not self.streaming:
            self.streaming = True
            unbuffered = {"cache-control": "no-cache", "x-accel-buffering": "no"}
            await self._start(200, "text/event-stream; charset=utf-8", unbuffered)
            watch = f"The Ring is at work: <{self.pending.url}>\n\n"
            await self._event(self.pending.chunk(role="assistant", reasoning_content=watch))

    async def _start(self, status: int, content_type: str, more: dict[str, str]) -> None:
        headers = {name: v for name, v in self.headers.items() if name != "content-length"}
        headers |= {"content-type": content_type, "x-request-id": self.pending.code, **more}
        headers["link"] = f'<{iri_to_uri(self.pending.url)}>; rel="related"'
        pairs = [(name.encode(), value.encode()) for name, value in headers.items()]
        await self.send({"type": "http.response.start", "status": status, "headers": pairs})

    async def _event(self, data: Json) -> None:
        await self._write(f"data: {json.dumps(data)}\n\n")

    async def _write(self, text: str, more: bool = True) -> None:
        await self.send({"type": "http.response.body", "body": text.encode(), "more_body": more})


@database_sync_to_async
def _look(pending: Pending) -> Ending | str:
    """How it has ended, or else the run's stage."""
    try:
        if not Token.objects.filter(pk=pending.token, membership__user__is_active=True).exists():
            return completions.failed(pending, 401, "invalid_api_key", "The token was revoked.")
        runs = Run.objects.filter(pk=pending.run)
        if working := runs.filter(status=Run.Status.RUNNING).values_list("stage", flat=True):
            return working[0]
        if not (run := runs.first()):
            return completions.failed(pending, 410, "run_cancelled", "The run was deleted.")
        return completions.ending(pending, run) or run.stage
    except DATABASE_AWAY:
        return ""
