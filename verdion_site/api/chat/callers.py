"""The clients that this process is serving, and whether each is still on the line."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from contextvars import Context, ContextVar
from dataclasses import dataclass

from channels.db import database_sync_to_async
from django.utils import timezone

from rings.db.transactions import DATABASE_AWAY
from verdion_site.api.chat import tickets
from verdion_site.api.chat.tickets import Caller

BEAT_SECONDS = 1.0
current = ContextVar[Caller | None]("caller", default=None)
logger = logging.getLogger(__name__)


@dataclass
class _Roll:
    callers: set[Caller]
    beat: asyncio.Task[None]


_rolls: dict[asyncio.AbstractEventLoop, _Roll] = {}


@asynccontextmanager
async def serving() -> AsyncIterator[Caller]:
    """Keeps the caller's ticket renewed while it is on the line, and then gives the ticket up."""
    caller, loop = Caller(), asyncio.get_running_loop()
    if loop not in _rolls:
        callers = set[Caller]()
        _rolls[loop] = _Roll(callers, loop.create_task(_beat(callers), context=Context()))
    (roll := _rolls[loop]).callers.add(caller)
    current.set(caller)
    try:
        yield caller
    finally:
        caller.gone = True
        roll.callers.remove(caller)
        if not roll.callers:
            _rolls.pop(loop).beat.cancel()
        if caller.ticket:
            with suppress(*DATABASE_AWAY):  # Its lease then runs out.
                await database_sync_to_async(tickets.give_up)(caller)


async def _beat(callers: set[Caller]) -> None:
    while True:
        # A hang-up takes a moment to be noticed, so a beat vouches only for the time before it.
        seen_at = timezone.now()
        await asyncio.sleep(BEAT_SECONDS)
        if held := [each.ticket for each in callers if each.ticket and not each.gone]:
            try:
                await database_sync_to_async(tickets.renew)(held, seen_at)
            except Exception as error:
                logger.warning("Cannot renew the tickets of chat requests: %s", error)
