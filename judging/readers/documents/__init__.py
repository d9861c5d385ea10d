"""Readers of documents and pictures. Each gives the lines that a person sees on opening one."""

from __future__ import annotations

from collections.abc import Iterable
from importlib import import_module

from judging.readers.extras import Extras


def read_lines(format: str, content: bytes, extras: Extras) -> Iterable[str]:
    """Read a document with the module of its format's name, which is loaded only when needed."""
    found: Iterable[str] = import_module(f"{__name__}.{format}").read_lines(content, extras)
    return found
