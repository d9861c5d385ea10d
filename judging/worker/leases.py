"""Keep the leases of this process's calls alive for as long as the calls last."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.db import close_old_connections
from django.utils import timezone

from tournaments.models import Assignment
from tournaments.scheduler import queue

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


def held() -> list[Assignment]:
    return list(_held.copy().values())


def _renew_forever() -> None:
    while True:
        time.sleep(settings.LEASE_SECONDS / 6)
        # Most calls end long before their first lease does.
        soon = timezone.now() + timedelta(seconds=settings.LEASE_SECONDS * 0.75)
        for assignment in (each for each in held() if each.due_at < soon):
            try:
                queue.renew(assignment)
            except Exception as error:
                run = {"run": assignment.run.code}
                logger.warning(
                    "A lease may run out, and its call be made twice: %s", error, extra=run
                )
                break
            finally:
                close_old_connections()
