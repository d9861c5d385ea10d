"""End a wait from outside: at its deadline, or when its call is no longer wanted."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from judging.failures import Failure

_LOOK_SECONDS = 0.05
# Of the call that this thread is making, if a run asked for it.
unwanted = ContextVar[threading.Event | None]("unwanted", default=None)


class CalledOff(Failure):
    def __init__(self) -> None:
        super().__init__("The run stopped waiting for this call.")


@dataclass(eq=False)
class Watch:
    until: float
    unwanted: threading.Event | None
    stop: Callable[[], None]
    late: bool = False
    called_off: bool = False


_watches = set[Watch]()
_lock, _started = threading.Lock(), threading.Lock()


@contextmanager
def watched(seconds: float, stop: Callable[[], None]) -> Iterator[Watch]:
    """`stop` is called again and again until the block is left, and never after."""
    if _started.acquire(blocking=False):
        threading.Thread(target=_look_forever, name="watchdog", daemon=True).start()
    watch = Watch(time.monotonic() + seconds, unwanted.get(), stop)
    with _lock:
        _watches.add(watch)
    try:
        yield watch
    finally:
        with _lock:
            _watches.remove(watch)


def _look_forever() -> None:
    while True:
        time.sleep(_LOOK_SECONDS)
        with _lock:
            for watch in _watches:
                watch.late |= time.monotonic() > watch.until
                watch.called_off = watch.unwanted is not None and watch.unwanted.is_set()
                if watch.late or watch.called_off:
                    watch.stop()
