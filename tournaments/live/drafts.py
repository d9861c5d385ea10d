"""Put what models are writing where the pages of any process can find it.

A call only notes its latest text in memory. One thread stores all of them together, once a second,
so a quick call costs nothing and a slow database holds up no call.
"""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import close_old_connections
from django.utils import timezone

from rings.db import locks
from rings.db.transactions import writing
from rings.text import storable
from tournaments.models import Assignment, LiveDraft

SECONDS = 1
SHOWN = 8_000  # characters
logger = logging.getLogger(__name__)

_unstored: dict[tuple[int, int], LiveDraft] = {}
_started = threading.Lock()


@contextmanager
def shown(assignment: Assignment) -> Iterator[Callable[[str], None] | None]:
    """Gives the function that hears one call's text so far. Nobody watches the rows of a file."""
    key = assignment.pk, assignment.attempt

    def hear(text: str) -> None:
        if _started.acquire(blocking=False):
            threading.Thread(target=_store_forever, name="live drafts", daemon=True).start()
        _unstored[key] = LiveDraft(
            assignment_id=assignment.pk,
            attempt=assignment.attempt,
            family=assignment.family,
            text=storable(tail(text)),
            at=timezone.now(),
        )

    try:
        yield None if assignment.run.bulk else hear
    finally:
        _unstored.pop(key, None)


def tail(text: str) -> str:
    return text if len(text) <= SHOWN else f"…{text[-SHOWN:]}"


def _store_forever() -> None:
    any_left = False
    while True:
        time.sleep(SECONDS)
        if not (_unstored or any_left):
            continue
        try:
            any_left = _store()
        except Exception as error:
            logger.warning("Cannot show drafts as they are written: %s", error)
        finally:
            close_old_connections()


def _store() -> bool:
    """Also clears away what ended calls left, in any process. False if nothing remains."""
    news = [draft for key in _unstored.copy() if (draft := _unstored.pop(key, None))]
    with writing(locks.leaf("live drafts")):
        LiveDraft.objects.bulk_create(
            news,
            update_conflicts=True,
            unique_fields=["assignment", "attempt"],
            update_fields=["text", "at"],
        )
        LiveDraft.objects.exclude(pk__in=LiveDraft.under_way()).delete()
        return LiveDraft.objects.exists()
