"""The transaction that write functions run in."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

# SQLite has one writer, and makes the others sleep and poll. Queueing here is many times faster.
_writer = threading.RLock()
_depth = 0


@contextmanager
def writing() -> Iterator[None]:
    """Nested ones stand or fall with the outermost, which saves a savepoint on each."""
    global _depth
    with _writer, transaction.atomic(savepoint=not _depth):
        _depth += 1
        try:
            yield
        finally:
            _depth -= 1


def stop_writing() -> None:
    """From now on only this thread writes. For a process that is about to exit."""
    _writer.acquire()
