"""Readers of documents and pictures. Each gives the lines that a person sees on opening one."""

from __future__ import annotations

from collections.abc import Iterable
from importlib import import_module

from judging.readers.reading import Reading


def lines(format: str, content: bytes, reading: Reading) -> Iterable[str]:
    """Each format has the module of its name, which waits until needed, as it is slow to load."""
    found: Iterable[str] = import_module(f"{__name__}.{format}").lines(content, reading)
    return found
