"""How one part of a Word, PowerPoint or Excel file refers to others."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable
from typing import Any
from urllib.parse import unquote


def listing_of(path: str) -> str:
    folder, name = posixpath.split(path)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def read(path: str, listing: Iterable[Any]) -> dict[str, tuple[str, str]]:
    """The kind and the path of each part that the one at `path` refers to, by id."""
    found = {}
    for link in listing:
        target = unquote(link.get("Target", "")).replace("\\", "/")
        whole = posixpath.normpath(posixpath.join("/", posixpath.dirname(path), target))
        found[link.get("Id", "")] = link.get("Type", "").rpartition("/")[2], whole.lstrip("/")
    return found
