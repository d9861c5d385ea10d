"""Carry word of changes between processes, over the channel layer. Any of them may be lost."""

from __future__ import annotations

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Iterable
from queue import SimpleQueue
from typing import NamedTuple

from channels.layers import get_channel_layer

_GROUP = "changes"
_GATHER_SECONDS = 0.02
logger = logging.getLogger(__name__)


class Change(NamedTuple):
    team_id: int
    run_id: int  # 0: it is someone's access to the team that has changed
    stamp: float


_outbox = SimpleQueue[Change]()
_started = threading.Lock()


def send(change: Change) -> None:
    """From a thread of its own, so that no write waits for Redis, or opens a connection to it."""
    if _started.acquire(blocking=False):
        threading.Thread(target=_forward, name="relay", daemon=True).start()
    _outbox.put(change)


async def listen(hear: Callable[[Iterable[Change]], None]) -> None:
    layer = get_channel_layer()
    while True:
        try:
            channel = await layer.new_channel()
            await layer.group_add(_GROUP, channel)
            while True:
                hear(Change(*each) for each in (await layer.receive(channel))["changes"])
        except Exception as error:
            logger.warning("Cannot listen to Redis, so live pages lag a little: %s", error)
        finally:
            await layer.flush()
        await asyncio.sleep(1)


def _forward() -> None:
    loop = asyncio.new_event_loop()
    while True:
        first = _outbox.get()
        time.sleep(_GATHER_SECONDS)
        waiting = [first, *(_outbox.get() for _ in range(_outbox.qsize()))]
        latest = {(change.team_id, change.run_id): change for change in waiting}
        message = {"type": "changed", "changes": [list(change) for change in latest.values()]}
        for _attempt in range(2):  # After a restart, the first only finds the connection dead.
            try:
                loop.run_until_complete(get_channel_layer().group_send(_GROUP, message))
                break
            except Exception as error:
                logger.warning("Cannot send to Redis, so live pages lag a little: %s", error)
                time.sleep(0.5)
