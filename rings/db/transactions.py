"""The transaction that write functions run in.

A write names the locks of what it changes, so what it has checked there still holds when it
commits. PostgreSQL lets writes under different locks go side by side. SQLite has one writer.
"""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext

from django.conf import settings
from django.db import InterfaceError, InternalError, OperationalError, transaction

from rings.db import locks, rows, sql
from rings.db.locks import Lock, Rank

# What waiting can mend. Any other error would only come again.
DATABASE_AWAY = (OperationalError, InterfaceError, InternalError)

# SQLite makes other writers sleep and poll. Queueing here is many times faster.
_writer = threading.RLock()
_thread = threading.local()


@contextmanager
def writing(*wanted: Lock) -> Iterator[None]:
    """Nested ones stand or fall with the outermost, and their locks last until it ends."""
    outer: list[Lock] | None = getattr(_thread, "held", None)
    held = list(outer or [])
    queue = _writer if outer is None and not settings.POSTGRES else nullcontext()
    with queue, transaction.atomic(savepoint=outer is None):
        for lock in sorted(wanted):
            if lock not in held and locks.INSTALLATION not in held:
                _check_order(lock, held)
                take(lock)
                held.append(lock)
        _thread.held = held
        try:
            yield
        finally:
            _thread.held = outer


def together() -> AbstractContextManager[None]:
    """For writes under different locks. With its one writer, SQLite does them far faster as one."""
    return nullcontext() if settings.POSTGRES else writing()


def take(lock: Lock) -> None:
    if not settings.POSTGRES:
        return
    if lock == locks.INSTALLATION:
        rows.select(sql.LOCK_INSTALLATION)
    else:
        rows.select(sql.LOCK_NAME, lock.name)


def _check_order(lock: Lock, held: Sequence[Lock]) -> None:
    """On SQLite too, so that every test would show a write that could deadlock PostgreSQL."""
    ranks = [each.rank for each in held]
    another_run = lock.rank == Rank.RUN and Rank.TEAM in ranks and Rank.LEAF not in ranks
    if ranks and lock.rank <= max(ranks) and not another_run:
        raise RuntimeError(f"The lock {lock.name} may not be taken after {held[-1].name}.")
