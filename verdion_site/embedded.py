"""The embedded set-up: a Celery worker and the sweep, as threads of this process."""

from __future__ import annotations

import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from typing import NoReturn

from judging import tasks
from rings.writing import stop_writing
from tournaments.sweep import hand_back
from verdion_site.celery import app

SWEEP_SECONDS = 0.5
logger = logging.getLogger(__name__)


def start(*chores: Callable[[], object]) -> None:
    """`chores` are done along with each sweep."""
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    worker = app.WorkController(
        pool="threads", without_mingle=True, without_gossip=True, without_heartbeat=True
    )
    threading.Thread(target=worker.start, name="worker", daemon=True).start()
    sweeps = (*chores, tasks.sweep.apply)
    threading.Thread(target=_beat, args=sweeps, name="beat", daemon=True).start()


def leave(status: int) -> NoReturn:
    """Exit at once. Python would wait for calls in flight, which can take minutes."""
    try:
        stop_writing()
        hand_back()
        sys.stderr.flush()
    finally:
        os._exit(status)


def _beat(*chores: Callable[[], object]) -> None:
    while True:
        for chore in chores:
            try:
                chore()
            except Exception:
                logger.exception("A sweep failed. The next one will try again.")
        time.sleep(SWEEP_SECONDS)
