"""Keep the leases of this process's calls alive for as long as the calls last."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from tournaments import queue
from tournaments.models import Assignment

logger = logging.getLogger(__name__)
_held: dict[int, Assignment] = {}
_started = threading.Lock()


@contextmanager
def holding(assignment: Assignment) -> Iterator[None]:
    if _started.acquire(blocking=False):
        threading.Thread(target=_renew_forever, name="leases", daemon=True).start()
    _held[id(assignment)] = assignment
    try:
        yield
    finally:
        del _held[id(assignment)]


def _renew_forever() -> None:
    while True:
        time.sleep(queue.LEASE.total_seconds() / 3)
        try:
            for assignment in _held.copy().values():
                queue.renew(assignment)
        except Exception:
            logger.exception("Could not renew leases. Their calls may be made twice.")
