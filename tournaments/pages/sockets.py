"""Sockets that push a page's live region: whole on connecting, and again after each change."""

from __future__ import annotations

import asyncio
import logging
from typing import Any
from urllib.parse import urlsplit

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import Http404, QueryDict
from django.http.request import split_domain_port, validate_host
from django.template.loader import render_to_string
from django.urls import path

from rings.access import team_of
from tournaments import live
from tournaments.access import open_run
from tournaments.pages.board import board
from tournaments.pages.home import listing

logger = logging.getLogger(__name__)


class LiveSocket(AsyncJsonWebsocketConsumer):
    # Changes that come faster than this are drawn together.
    pace: float
    drawing: asyncio.Task[None] | None = None

    def group(self) -> str:
        raise NotImplementedError

    def snapshot(self) -> dict[str, Any]:
        raise NotImplementedError

    async def connect(self) -> None:
        try:
            if not (self.scope["user"].is_authenticated and self._from_our_page()):
                raise PermissionDenied
            self.groups = [await database_sync_to_async(self.group)()]
        except (Http404, PermissionDenied):
            await self.close()
            return
        live.listen()
        self.stale = asyncio.Event()
        await self.channel_layer.group_add(self.groups[0], self.channel_name)
        await self.accept()
        self.drawing = asyncio.create_task(self._draw())

    async def disconnect(self, code: int) -> None:
        if self.drawing:
            self.drawing.cancel()

    async def receive(self, *_: Any, **__: Any) -> None:
        """Pages only listen."""

    async def changed(self, _: object) -> None:
        self.stale.set()

    async def _draw(self) -> None:
        try:
            while True:
                await self.send_json(await database_sync_to_async(self.snapshot)())
                await asyncio.sleep(self.pace)
                await self.stale.wait()
                self.stale.clear()
        except (Http404, PermissionDenied):
            pass
        except Exception:
            logger.exception("Could not draw %s", self.scope["path"])
        await self.close()

    def _from_our_page(self) -> bool:
        """Cookies go with a socket from any site, and from any other port of this host."""
        headers = {name: value.decode("latin-1") for name, value in self.scope["headers"]}
        host = headers.get(b"host", "")
        known = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
        return known and urlsplit(headers.get(b"origin", "")).netloc == host


class HomeSocket(LiveSocket):
    pace = 0.5

    def group(self) -> str:
        return live.team_group(team_of(self.scope["user"]).pk)

    def snapshot(self) -> dict[str, Any]:
        shown = listing(self.scope["user"], QueryDict(self.scope["query_string"]))
        return {"html": render_to_string("home/_runs.html", shown)}


class RunSocket(LiveSocket):
    pace = 0.1

    def group(self) -> str:
        self.code = self.scope["url_route"]["kwargs"]["code"]
        return live.run_group(open_run(self.scope["user"], self.code).pk)

    def snapshot(self) -> dict[str, Any]:
        run = open_run(self.scope["user"], self.code)
        if run.ended:
            # The result has forms, so the page fetches it with its own cookies and token.
            return {"ended": True}
        return {"html": render_to_string("run/_live.html", board(run, self.scope["user"]))}


routes = [path("live/", HomeSocket.as_asgi()), path("live/runs/<code>/", RunSocket.as_asgi())]
