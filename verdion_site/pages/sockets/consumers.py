"""Sockets that push a page's live regions: whole on connecting, and then the lines that change.

Every push checks access afresh, so whoever loses access loses the socket.
"""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Hashable
from contextlib import suppress
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import Error
from django.http import Http404, QueryDict
from django.http.request import split_domain_port, validate_host
from django.template.loader import render_to_string

from rings.access import Revisits, Visitor, open_team
from tournaments.access import Access, admit
from tournaments.live import changes
from tournaments.people.awaited import next_step
from tournaments.reports import tiebreak_requests
from verdion_site.pages.home import list_runs
from verdion_site.pages.run.page import page_for
from verdion_site.pages.run.parts import live_drafts
from verdion_site.pages.run.parts.comments import show_comments
from verdion_site.pages.sockets.audiences import attending
from verdion_site.pages.sockets.edits import find_edits
from verdion_site.pages.sockets.snapshots import Moment

# The page stops reconnecting on this code.
NO_ACCESS = 4403
BROKEN = 4500
Drawn = dict[str, Any]
logger = logging.getLogger(__name__)


class LiveSocket(AsyncJsonWebsocketConsumer):
    # The process listens to the channel layer once, for all of its sockets.
    channel_layer_alias = None
    # Changes come in bursts: replies, then the calls that follow. One push draws them all.
    pace = 0.5
    drawing: asyncio.Task[None] | None = None
    sent: Drawn | None = None

    def interests(self, visitor: Visitor, **address: Any) -> list[str]:
        raise NotImplementedError

    def watched(self) -> Hashable:
        """Sockets for which this is equal are pushed to together."""
        return self

    def read_shared(self, **address: Any) -> Any:
        """Reads what the snapshots of one push have in common."""
        return None

    def snapshot(self, visitor: Visitor, shared: Any) -> Drawn:
        raise NotImplementedError

    async def connect(self) -> None:
        self.revisits = Revisits(self.scope["cookies"])
        self.address = self.scope["url_route"]["kwargs"]
        try:
            if self._holds_nul() or not self._from_our_page():
                raise PermissionDenied
            topics = await self._find_topics()
        except (Http404, PermissionDenied, Error):
            await self.close()
            return
        await self.accept()
        self.closed = asyncio.Event()
        self.drawing = asyncio.create_task(self._attend(topics))

    async def disconnect(self, code: int) -> None:
        if self.drawing:
            self.closed.set()
            self.drawing.cancel()

    async def receive(self, *_: Any, **__: Any) -> None:
        """Pages only listen."""

    @database_sync_to_async
    def _find_topics(self) -> list[str]:
        return self.interests(self.revisits.visitor(), **self.address)

    async def _attend(self, topics: list[str]) -> None:
        with attending(self, self.watched(), topics, self.pace, self._push):
            await self._push([self])
            await self.closed.wait()

    @classmethod
    async def _push(cls, sockets: list[LiveSocket]) -> None:
        try:
            snapshots = await cls._draw(sockets)
        except Error:  # They must not be left open with nobody to draw for them.
            snapshots = [BROKEN] * len(sockets)
        for socket, drawn in zip(sockets, snapshots, strict=True):
            # A send can find the socket closed before `disconnect` hears of it.
            with suppress(Exception):
                await socket._deliver(drawn)

    @classmethod
    async def _draw(cls, sockets: list[LiveSocket]) -> list[Drawn | int]:
        return list(await database_sync_to_async(_take_snapshots)(sockets))

    async def _deliver(self, drawn: Drawn | int) -> None:
        if self.closed.is_set() or drawn == self.sent:
            return
        if isinstance(drawn, int):
            self.closed.set()
            await self.close(drawn)
        else:
            news, self.sent = _cut_to_news(drawn, self.sent), drawn
            await self.send_json(news)

    def _holds_nul(self) -> bool:
        return "\0" in self.scope["path"] or b"%00" in self.scope["query_string"]

    def _from_our_page(self) -> bool:
        """Cookies go with a socket from any site, and from any other port of this host."""
        headers = {name: value.decode("latin-1") for name, value in self.scope["headers"]}
        host, origin = headers.get(b"host", ""), headers.get(b"origin", "")
        if origin and origin == settings.PUBLIC_URL:
            return True
        known = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
        return known and origin == f"{'https' if settings.BEHIND_PROXY else 'http'}://{host}"


def _take_snapshots(sockets: list[LiveSocket]) -> list[Drawn | int]:
    """Gives each socket's snapshot, or the code with which it is to be closed."""
    read_shared = cache(lambda: sockets[0].read_shared(**sockets[0].address))

    def take(socket: LiveSocket) -> Drawn | int:
        try:
            return socket.snapshot(socket.revisits.visitor(), read_shared())
        except (Http404, PermissionDenied):
            return NO_ACCESS
        except Exception:
            logger.exception("Could not draw %s", socket.scope["path"])
            return BROKEN

    return [*map(take, sockets)]


def _cut_to_news(drawn: Drawn, sent: Drawn | None) -> Drawn:
    if not sent:
        return drawn
    known = sent["regions"]
    regions = {
        name: find_edits(known[name], html) if name in known else html
        for name, html in drawn["regions"].items()
    }
    return drawn | {"regions": regions}


class ListSocket(LiveSocket):
    """Lists change with every call of every run, so they get a fixed share of the process."""

    _SHARE = 0.1
    _turns = WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock]()

    @classmethod
    async def _draw(cls, sockets: list[LiveSocket]) -> list[Drawn | int]:
        loop, effort = asyncio.get_running_loop(), 0.0

        def take_timed() -> list[Drawn | int]:
            nonlocal effort
            began = time.thread_time()
            snapshots = _take_snapshots(sockets)
            effort = time.thread_time() - began
            return snapshots

        await (turn := cls._turns.setdefault(loop, asyncio.Lock())).acquire()
        try:
            return list(await database_sync_to_async(take_timed)())
        finally:
            loop.call_later(effort / cls._SHARE, turn.release)


class HomeSocket(ListSocket):
    def interests(self, visitor: Visitor, **address: Any) -> list[str]:
        team_id = open_team(visitor, **address).team_id
        return [changes.team_topic(team_id), changes.access_topic(team_id)]

    def read_shared(self, **address: Any) -> QueryDict:
        return QueryDict(self.scope["query_string"])

    def snapshot(self, visitor: Visitor, query: QueryDict) -> Drawn:
        shown = list_runs(visitor, open_team(visitor, **self.address), query)
        return {"regions": {"live": render_to_string("home/_runs.html", shown)}}


class RunSocket(LiveSocket):
    pace = 0.08
    comments_drawn: list[int] | None = None
    live_drawn: tuple[object, str] = None, ""

    def interests(self, visitor: Visitor, **address: Any) -> list[str]:
        run = admit(visitor, Moment.of(**address).run).run
        return [
            changes.run_topic(run.pk),
            changes.drafts_topic(run.family),
            changes.access_topic(run.team_id),
        ]

    def watched(self) -> Hashable:
        return str(self.scope["path"])

    def read_shared(self, **address: Any) -> Moment:
        return Moment.of(**address)

    def snapshot(self, visitor: Visitor, moment: Moment) -> Drawn:
        access, run, regions = admit(visitor, moment.run), moment.run, {}
        # A result has forms, so the page fetches it with its own cookies and token.
        if not run.ended:
            regions["live"] = self._draw_live(moment, access)
        if live_drafts.may_have_any(run):
            regions["drafts"] = moment.draw_drafts(access)
        if access.reads_all and moment.comments != self.comments_drawn:
            shown = page_for(access).fill(show_comments)
            regions["comments"] = render_to_string("run/_comments.html", shown)
            self.comments_drawn = moment.comments
        step = access.person and next_step(access.person)
        as_of = moment.changed_at.timestamp() if access.reads_all else None
        reported = {"regions": regions, "ended": run.ended, "step": step, "as_of": as_of}
        if access.reads_all and tiebreak_requests.may_have_any(run):
            reported["tiebreaks"] = list(
                tiebreak_requests.awaited(run).values_list("code", flat=True)
            )
        return reported

    def _draw_live(self, moment: Moment, access: Access) -> str:
        """A draft that grows must not have the run played again for each person, each second."""
        seen = moment, access, access.member and access.member.role
        if self.live_drawn[0] != seen:
            self.live_drawn = seen, moment.draw_live(access)
        return self.live_drawn[1]
