"""A Celery worker inside one of Verdion's own processes: its start, its life and its end."""

from __future__ import annotations

import gc
import logging
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from django.conf import settings
from django.core.management.base import CommandParser
from django.db import Error
from django.urls import reverse

from judging.worker import leases
from rings.errors import BadInput
from tournaments.scheduler import queue
from tournaments.sweep import hand_back
from verdion_site.celery import app

_OPEN_FILES = 10_000
logger = logging.getLogger(__name__)


def settle_in() -> None:
    """Load what a first request would, and spare the collector from ever walking through it."""
    _allow_open_files()
    reverse("home")
    gc.freeze()


def start_worker(*queues: str, threads: int | None = None) -> tuple[Any, threading.Thread]:
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    _allow_open_files()
    app.conf.worker_concurrency = threads or app.conf.worker_concurrency
    worker = app.WorkController(
        pool="threads",
        queues=queues,
        concurrency=app.conf.worker_concurrency,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
    )
    thread = threading.Thread(target=worker.start, name="worker", daemon=True)
    thread.start()
    return worker, thread


def _allow_open_files() -> None:
    """Each open page keeps one and each call several, and some systems start with room for 256."""
    if sys.platform != "win32":
        import resource

        now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= now < _OPEN_FILES:
            wanted = _OPEN_FILES if most == resource.RLIM_INFINITY else min(_OPEN_FILES, most)
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))


def add_alive(parser: CommandParser) -> None:
    parser.add_argument(
        "--alive", type=Path, metavar="FILE", help="touch this file every second while all is well"
    )


def needs_redis(what: str) -> None:
    if not settings.REDIS_URL:
        raise BadInput(f"{what} needs REDIS_URL. Without it, `verdion serve` is the whole app.")


def stay(worker: Any, *threads: threading.Thread, alive: Path | None, grace: float = 0) -> NoReturn:
    """Until a signal. Calls in flight are paid for, so they get `grace` seconds to finish."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    settle_in()
    with suppress(KeyboardInterrupt):
        while all(thread.is_alive() for thread in threads):
            # Celery's own loop does it, and that stands still while Redis is out of reach.
            if alive:
                worker.consumer.call_soon(alive.touch)
            time.sleep(1)
        logger.error("Celery has stopped.")
        leave(1)
    with suppress(KeyboardInterrupt):
        queue.closed.set()
        worker.consumer.call_soon(lambda: worker.consumer.task_consumer.cancel())
        logger.info("Stopping, with %d calls in flight.", len(leases.held()))
        until = time.monotonic() + grace
        while leases.held() and time.monotonic() < until:
            time.sleep(0.1)
    leave(0)


def leave(status: int) -> NoReturn:
    """Exit at once. Python would wait for calls in flight, which can take minutes."""
    try:
        with suppress(Error):  # Then the leases run out by themselves.
            hand_back(leases.held())
        sys.stderr.flush()
    finally:
        os._exit(status)
