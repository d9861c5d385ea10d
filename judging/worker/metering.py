"""Keep the database told what this process's calls have cost so far, in case it dies."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.db import close_old_connections

from judging.neurons.call_state import Asking
from judging.watchdog import CalledOff
from rings.db.transactions import together
from tournaments.models import Assignment
from tournaments.scheduler import billing
from tournaments.scheduler.usage import Spend

SECONDS = 1
# A long reply is written down ever more seldom, and its estimate is never further behind than this.
_GROWTH = 1.1
logger = logging.getLogger(__name__)


@dataclass
class _Meter:
    assignment: Assignment
    asking: Asking
    noted_tokens: int = 0


_running: dict[int, _Meter] = {}
_started = threading.Lock()


@contextmanager
def metered(assignment: Assignment, asking: Asking) -> Iterator[Callable[[Spend], None]]:
    """Gives the function to call before a request is sent."""

    def open_call(spend: Spend) -> None:
        if not spend.cost:
            return
        if not billing.open_call(assignment, spend):
            raise CalledOff
        if _started.acquire(blocking=False):
            threading.Thread(target=_note_forever, name="metering", daemon=True).start()
        _running[id(asking)] = _Meter(assignment, asking)

    try:
        yield open_call
    finally:
        _running.pop(id(asking), None)


def _note_forever() -> None:
    while True:
        time.sleep(SECONDS)
        if not _running:
            continue
        try:
            _note()
        except Exception as error:
            logger.warning("Cannot note what the calls under way have cost: %s", error)
        finally:
            close_old_connections()


def _note() -> None:
    spends = [(meter, meter.asking.spend()) for meter in _running.copy().values()]
    grown = [(m, spend) for m, spend in spends if spend.output_tokens > _GROWTH * m.noted_tokens]
    if grown:
        with together():
            for meter, spend in grown:
                billing.raise_estimate(meter.assignment, spend)
                meter.noted_tokens = spend.output_tokens
