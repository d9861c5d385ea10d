"""The lines of a text file."""

from __future__ import annotations

import io
import json
import re
from collections.abc import Iterator

from rings.errors import BadInput
from rings.text import storable


def lines(content: bytes, notes: list[str]) -> Iterator[str]:
    # By its byte-order mark alone: a guess from NULs would take a film for UTF-16.
    encoding = json.detect_encoding(content[:3].replace(b"\0", b" "))
    start = content[:8192].decode(encoding, "replace")
    if 5 * len(re.findall("[\0-\x08\ufffd]", start)) > len(start):
        raise BadInput("It has no readable text. If it is text, save it as UTF-8.")
    damaged = 0
    for line in io.TextIOWrapper(io.BytesIO(content), encoding, "replace"):
        line = storable(line.removesuffix("\n"))
        damaged += "\ufffd" in line
        yield line
    if damaged:
        notes.append(f"Lines with bytes that are not UTF-8, shown as \ufffd: {damaged:,}.")
