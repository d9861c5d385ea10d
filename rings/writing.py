"""The transaction that write functions run in."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

# SQLite has one writer, and makes the others sleep and poll. Queueing here is many times faster.
_writer = threading.RLock()


@contextmanager
def writing() -> Iterator[None]:
    with _writer, transaction.atomic(savepoint=False):
        yield


def stop_writing() -> None:
    """From now on only this thread writes. For a process that is about to exit."""
    _writer.acquire()
