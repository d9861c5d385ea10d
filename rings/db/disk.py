"""SQLite's files: whether they have room, what is surely in them, and what is surely gone."""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.db import connection

from rings.db import rows

_LEAST_FREE = 5_000_000
_QUIET_SECONDS = 2


@contextmanager
def syncing() -> Iterator[None]:
    """Make each commit in the block wait for the disk, so that a power cut cannot undo it.

    Workers do without, for speed: a neuron can be asked again, but what a person typed cannot.
    """
    if settings.POSTGRES or connection.in_atomic_block:
        yield
        return
    rows.execute("PRAGMA synchronous=FULL")
    try:
        yield
    finally:
        rows.execute("PRAGMA synchronous=NORMAL")


def empty_log() -> None:
    """Empty the write-ahead log once writing has paused, since it still holds what was deleted."""
    database = connection.settings_dict["NAME"]
    if settings.POSTGRES or not (log := Path(f"{database}-wal")).exists():
        return
    if (found := log.stat()).st_size and time.time() - found.st_mtime > _QUIET_SECONDS:
        # With no timeout it gives way to a reader, where waiting would hold up every writer.
        with (
            suppress(sqlite3.OperationalError),
            closing(sqlite3.connect(database, timeout=0)) as impatient,
        ):
            impatient.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def fault() -> str | None:
    """Say so if the disk is full, for which SQLite has only "disk I/O error"."""
    if settings.POSTGRES or shutil.disk_usage(settings.HOME).free >= _LEAST_FREE:
        return None
    return (
        "The disk that holds Verdion's data is full, so nothing can be stored. "
        "Runs go on once there is room."
    )
