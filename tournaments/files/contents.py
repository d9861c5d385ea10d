"""What was read in a file, as the readers at the edge hand it over. It needs no Django."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import chain
from typing import Any, NamedTuple

from rings.text import free_name
from tournaments.files.chunks import Packed, unpack
from tournaments.protocol.replies import clip

MAX_BYTES = 100_000_000
LONGEST_LINE = 20_000  # characters. A longer one is broken.
# A file of up to this many characters goes to the neuron whole.
SMALL = 8_000
NO_RECOGNITION = "To read pictures, install text recognition (OCR): pip install 'verdion[ocr]'"
# A file of tasks has this in place of such a cell's value.
UNCALCULATED = "a formula that was never calculated"
# What a workbook shows for a rounded answer. No column has this name, since it holds a space.
EXPECTED_SHOWN = "expected shown"
_OPENING = 8


class Record(NamedTuple):
    """One row or object in a file of tasks, with each value under its column's name."""

    line: int
    cells: list[tuple[str, object]]


class Picture(NamedTuple):
    page: int | None
    type: str
    data: bytes


@dataclass
class Table:
    name: str
    columns: dict[str, str]  # name -> type. The first is the row's line in the file
    rows: int
    pieces: list[Packed]  # a JSON list a line

    def about(self) -> dict[str, Any]:
        return {"name": self.name, "columns": [*map(list, self.columns.items())], "rows": self.rows}


@dataclass
class Contents:
    name: str
    upload: bytes = b""
    size: int = 0
    text: list[Packed] = field(default_factory=list)
    lines: int = 0
    breaks: list[int] = field(default_factory=list)  # the file's own line, for each break put in
    tables: list[Table] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    needs_sight: bool = False  # It has pictures, and no text beside them.

    def unpack_lines(self) -> Iterator[str]:
        return chain.from_iterable(unpack(piece.data) for piece in self.text)

    def about(self) -> dict[str, Any]:
        start = unpack(self.text[0].data)
        whole = "\n".join(start) if len(self.text) == 1 else None
        return {
            "name": self.name,
            "sha256": sha256(self.upload).hexdigest(),
            "bytes": len(self.upload),
            "size": self.size,  # of its text
            "lines": self.lines,
            "opening": [clip(line, 200) for line in start[:_OPENING]],
            "text": whole if whole and len(whole) <= SMALL else None,
            "tables": [table.about() for table in self.tables],
            "notes": self.notes,
            "pictures": [{"page": each.page, "type": each.type} for each in self.pictures],
            "needs_sight": self.needs_sight,
        }


def sql_name(text: str, taken: Iterable[str] = ()) -> str:
    name = re.sub(r"\W+", "_", text.lower())[:60].strip("_") or "column"
    return free_name(f"_{name}" if re.match(r"\d|sqlite_", name) else name, set(taken), "_")
