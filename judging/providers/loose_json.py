"""Read JSON in which any member may be missing, null or of the wrong type."""

from __future__ import annotations

import json
from typing import Any


def parse(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def dig(data: Any, *path: str | int) -> Any:
    for step in path:
        if isinstance(data, dict):
            data = data.get(step)
        elif isinstance(data, list) and isinstance(step, int) and step < len(data):
            data = data[step]
        else:
            return None
    return data


def string(data: Any, *path: str | int) -> str:
    value = dig(data, *path)
    return value if isinstance(value, str) else ""


def items(data: Any, *path: str | int) -> list[Any]:
    value = dig(data, *path)
    return value if isinstance(value, list) else []


def count(data: Any, *path: str | int) -> int | None:
    """A token count. One that no database column could hold is as good as none."""
    value = dig(data, *path)
    return int(value) if type(value) in (int, float) and 0 <= value < 2**28 else None


def total(*counts: int | None) -> int | None:
    known = [each for each in counts if each is not None]
    return sum(known) if known else None


def text_blocks(blocks: list[Any]) -> str:
    """Join the blocks of type `text`, which leaves out thinking."""
    return "".join(string(block, "text") for block in blocks if string(block, "type") == "text")
