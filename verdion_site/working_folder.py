"""Celery puts the working folder first on `sys.path`, and it may hold files that others sent."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import FileFinder


@contextmanager
def never_imported() -> Iterator[None]:
    """For the block that makes the Celery app. A folder that was put there on purpose stays."""
    here, before = os.getcwd(), list(sys.path)

    def find_nothing(entry: str) -> FileFinder:
        if entry != here:
            raise ImportError
        return FileFinder(entry)

    if here not in map(os.path.realpath, before):
        # Celery also puts it back for a moment at each of its own imports.
        sys.path_hooks.insert(0, find_nothing)
    yield
    sys.path[:] = before
