"""The sockets that watch one thing wait for its changes together, and are drawn for in one go.

On its own, each would read the thing at a moment of its own, and so have it drawn again.
"""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from tournaments.live import changes

Push = Callable[[list[Any]], Awaitable[None]]


class _Audience:
    def __init__(self, topics: Sequence[str], pace: float, push: Push) -> None:
        self.sockets: list[Any] = []
        self.ending = ExitStack()
        stale = self.ending.enter_context(changes.watching(topics))
        self.ending.callback(asyncio.create_task(self._follow(stale, pace, push)).cancel)

    async def _follow(self, stale: asyncio.Event, pace: float, push: Push) -> None:
        while True:
            await stale.wait()
            await asyncio.sleep(pace)
            stale.clear()
            await push([*self.sockets])


@contextmanager
def attending(
    socket: Any, watched: Hashable, topics: Sequence[str], pace: float, push: Push
) -> Iterator[None]:
    """`push` gets all the sockets that watch the same, `pace` seconds after a change to it."""
    key = asyncio.get_running_loop(), watched
    audience = _audiences[key] = _audiences.get(key) or _Audience(topics, pace, push)
    audience.sockets.append(socket)
    try:
        yield
    finally:
        audience.sockets.remove(socket)
        if not audience.sockets:
            _audiences.pop(key).ending.close()


_audiences: dict[Hashable, _Audience] = {}
