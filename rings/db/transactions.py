"""The transaction that write functions run in.

A write has the database to itself, so what it has checked still holds when it commits. The steps
of a call are too many for that. They name the part that they write to, and PostgreSQL lets writes
to different parts go side by side.
"""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from django.conf import settings
from django.db import transaction

from rings.db import rows

# Advisory locks. A pair of numbers never clashes with a part's hash.
_WHOLE = "pg_advisory_xact_lock(1, 0)"
_BESIDE_OTHERS = "pg_advisory_xact_lock_shared(1, 0)"
_PART = "pg_advisory_xact_lock(hashtextextended(%s, 0))"

# SQLite has one writer, and makes the others sleep and poll. Queueing here is many times faster.
_writer = threading.RLock()
_thread = threading.local()


@contextmanager
def writing(part: str = "") -> Iterator[None]:
    """Nested ones stand or fall with the outermost, whose lock has to cover them."""
    if getattr(_thread, "writing", False):
        with transaction.atomic(savepoint=False):
            yield
        return
    with nullcontext() if settings.POSTGRES else _writer, transaction.atomic():
        if settings.POSTGRES and part:
            rows.select(f"SELECT {_BESIDE_OTHERS}, {_PART}", part)
        elif settings.POSTGRES:
            rows.select(f"SELECT {_WHOLE}")
        _thread.writing = True
        try:
            yield
        finally:
            _thread.writing = False


def together() -> AbstractContextManager[None]:
    """For writes to different parts. With its one writer, SQLite does them far faster as one."""
    return nullcontext() if settings.POSTGRES else writing()


def also_write(part: str) -> None:
    """A second part. Only a claim takes one, a run after its lane, so no two wait on each other."""
    if settings.POSTGRES:
        rows.select(f"SELECT {_PART}", part)
