"""Which process drives a run, when a server and commands share one database.

A driver holds a file lock for as long as it lives. The system frees it on any kind of death.
"""

from __future__ import annotations

import secrets
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout

_NAME = secrets.token_hex(8)
_first_use = threading.Lock()


def current() -> str:
    with _first_use:
        _own_lock()
    return _NAME


def is_alive(name: str) -> bool:
    if name == _NAME:
        return True
    try:
        with FileLock(_path(name), blocking=False):
            pass
    except Timeout:
        return True
    _forget(name)
    return False


def retire() -> None:
    _own_lock().release(force=True)
    _forget(_NAME)


@cache
def _own_lock() -> FileLock:
    lock = FileLock(_path(_NAME), thread_local=False)
    lock.acquire(timeout=5)
    return lock


def _path(name: str) -> Path:
    return Path(settings.HOME, "drivers", f"{name}.lock")


def _forget(name: str) -> None:
    with suppress(OSError):
        _path(name).unlink()
