"""Keep this process's calls leased while they last, and end those that nobody waits for."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.db import Error, close_old_connections
from django.utils import timezone

from judging import watchdog
from tournaments.models import Assignment
from tournaments.scheduler import queue

logger = logging.getLogger(__name__)


class _Hold(NamedTuple):
    assignment: Assignment
    began: float
    unwanted: threading.Event


_held: dict[int, _Hold] = {}
_started = threading.Lock()


@contextmanager
def holding(assignment: Assignment) -> Iterator[None]:
    if _started.acquire(blocking=False):
        threading.Thread(target=_renew_forever, name="leases", daemon=True).start()
        threading.Thread(target=_call_off_forever, name="call-offs", daemon=True).start()
    hold = _held[id(assignment)] = _Hold(assignment, time.monotonic(), threading.Event())
    before = watchdog.unwanted.set(hold.unwanted)
    try:
        yield
    finally:
        watchdog.unwanted.reset(before)
        del _held[id(assignment)]


def held() -> list[Assignment]:
    return [hold.assignment for hold in _held.copy().values()]


def _call_off_forever() -> None:
    while True:
        time.sleep(settings.SWEEP_SECONDS)
        # A quick call ends by itself, and needs no query.
        lasting = [hold for hold in _held.copy().values() if hold.began < time.monotonic() - 1]
        if not lasting:
            continue
        try:
            wanted = queue.still_wanted([hold.assignment for hold in lasting])
        except Error:
            continue
        finally:
            close_old_connections()
        for hold in lasting:
            if (hold.assignment.pk, hold.assignment.attempt) not in wanted:
                hold.unwanted.set()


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
