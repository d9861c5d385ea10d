"""Which process drives a run, when a server and commands share one database.

A driver holds a file lock for as long as it lives. The system frees it on any kind of death.
With Redis the workers together are the one driver, and leases alone say who has a call.
"""

from __future__ import annotations

import os
import secrets
import threading
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout

from rings.db import rows, sql

_NAME = "workers" if settings.REDIS_URL else secrets.token_hex(8)
_AWAKE_SECONDS = 3
_first_use = threading.Lock()


def current() -> str:
    if not settings.REDIS_URL:
        with _first_use:
            _own_lock()
    return _NAME


def is_alive(name: str) -> bool:
    if name == _NAME or settings.REDIS_URL:
        return name == _NAME
    if _is_held(_path(name)):
        return True
    _forget(name)
    return False


def stay_awake() -> None:
    if not settings.REDIS_URL:
        with suppress(OSError):
            os.utime(_path(current()))


def others_awake() -> list[str]:
    """Those with runs under way. One that is suspended still holds its lock, but takes no turn."""
    others = [] if settings.REDIS_URL else rows.select(sql.OTHER_DRIVERS, current())
    return [name for (name,) in others if _is_awake(name)]


def _is_awake(name: str) -> bool:
    try:
        return _path(name).stat().st_mtime > time.time() - _AWAKE_SECONDS
    except OSError:
        return False


def any_alive(home: Path) -> bool:
    return any(map(_is_held, home.glob("drivers/*.lock")))


def retire() -> None:
    _own_lock().release(force=True)
    _forget(_NAME)


@cache
def _own_lock() -> FileLock:
    lock = FileLock(_path(_NAME), thread_local=False)
    lock.acquire(timeout=5)
    return lock


def _is_held(path: Path) -> bool:
    try:
        with FileLock(path, blocking=False):
            return False
    except Timeout:
        return True


def _path(name: str) -> Path:
    return Path(settings.HOME, "drivers", f"{name}.lock")


def _forget(name: str) -> None:
    with suppress(OSError):
        _path(name).unlink()
