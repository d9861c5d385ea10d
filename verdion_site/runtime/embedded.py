"""The embedded set-up: a Celery worker and the sweep, as threads of this process."""

from __future__ import annotations

import logging
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from django.db import Error, close_old_connections

from judging import tasks
from tournaments.scheduler import drivers
from tournaments.sweep import nudge_openings
from verdion_site.runtime.worker_process import start_worker

_TURN_SECONDS = 0.05
logger = logging.getLogger(__name__)


def drive() -> None:
    """For a command. With Redis the workers drive its runs, and it only watches."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if not settings.REDIS_URL:
        _start(tasks.sweep)


def serve() -> None:
    _start(tasks.tend, tasks.sweep)


def _start(*chores: Callable[[], object]) -> None:
    start_worker(settings.CELERY_TASK_DEFAULT_QUEUE, settings.SCHEDULING_QUEUE)
    threading.Thread(target=_beat, args=chores, name="beat", daemon=True).start()
    threading.Thread(target=_take_turns, name="turns", daemon=True).start()


def _take_turns() -> None:
    """Another process leaves slots free for this one's calls, and has no way to say so."""
    while True:
        shared = False
        with suppress(Error):  # The sweep tells of it.
            if shared := bool(drivers.others_awake()):
                nudge_openings()
        close_old_connections()
        time.sleep(_TURN_SECONDS if shared else settings.SWEEP_SECONDS)


def _beat(*chores: Callable[[], object]) -> None:
    while True:
        for chore in chores:
            try:
                chore()
            except Exception:
                logger.exception("A sweep failed. The next one will try again.")
            close_old_connections()
        time.sleep(settings.SWEEP_SECONDS)
