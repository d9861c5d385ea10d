"""From an uploaded file to lines of text, and to tables where it has any."""

from __future__ import annotations

import gzip
import io
import re
import zlib
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import chain
from typing import Any

from rings.errors import BadInput
from rings.text import storable
from tournaments.files import documents, plain_text, tables, workbooks
from tournaments.files.chunks import Packed, pack, unpack
from tournaments.files.guards import MAX_BYTES, TOO_LARGE
from tournaments.protocol.replies import clip

MAX_LINES = 5_000_000
# A file of up to this many characters goes to the neuron whole.
SMALL = 8_000
_LONGEST_LINE = 20_000
_OPENING = 8


@dataclass
class Read:
    name: str
    upload: bytes
    size: int = 0
    text: list[Packed] = field(default_factory=list)
    lines: int = 0
    breaks: list[int] = field(default_factory=list)  # the file's own line, for each break put in
    tables: list[tables.Table] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def about(self) -> dict[str, Any]:
        start = unpack(self.text[0].data)
        whole = "\n".join(start) if len(self.text) == 1 else None
        return {
            "name": self.name,
            "sha256": sha256(self.upload).hexdigest(),
            "size": self.size,
            "lines": self.lines,
            "opening": [clip(line, 200) for line in start[:_OPENING]],
            "text": whole if whole and len(whole) <= SMALL else None,
            "tables": [table.about() for table in self.tables],
            "notes": self.notes,
        }


def read(name: str, content: bytes) -> Read:
    name = " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", re.split(r"[/\\]", storable(name))[-1]).split())
    if not 0 < len(name) <= 200:
        raise BadInput("A file's name has 1 to 200 characters.")
    try:
        return _read(Read(name, content))
    except BadInput as error:
        raise BadInput(f"{name}: {error}") from None


def _read(found: Read) -> Read:
    content, name = found.upload, found.name.lower()
    if content.startswith(b"\x1f\x8b") and len(content) <= MAX_BYTES:
        content, name = _gunzip(content), name.removesuffix(".gz")
    if len(content) > MAX_BYTES:
        raise BadInput(TOO_LARGE)
    if content[257:262] == b"ustar":
        raise BadInput("This is an archive. Attach the files that are in it.")
    stem, _, ending = name.rpartition(".")
    if content.startswith(b"%PDF-"):
        _keep(found, documents.pdf_lines(content, found.notes))
    elif not workbooks.is_one(content):
        _keep(found, plain_text.lines(content, found.notes))
        first = next(line for line in _lines(found) if line.strip())
        if ending in ("csv", "tsv"):
            likely = "\t" if ending == "tsv" else ","
            found.tables = tables.of_csv(
                stem, lambda: plain_text.lines(content, []), found.notes, likely
            )
        elif ending in ("jsonl", "ndjson") or re.fullmatch(r'\s*\{\s*".*\}\s*', first):
            found.tables = tables.of_json(
                stem or name, lambda: plain_text.lines(content, []), found.notes
            )
    elif documents.is_docx(content, MAX_BYTES):
        _keep(found, documents.docx_lines(content, found.notes))
    else:
        _keep(found, workbooks.lines(stem or name, content, found.tables, found.notes))
    for table in found.tables if found.breaks else ():
        tables.renumber(table, lambda line: line + bisect_left(found.breaks, line))
    return found


def _gunzip(content: bytes) -> bytes:
    try:
        with gzip.open(io.BytesIO(content)) as unpacked:
            return unpacked.read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise BadInput(f"This gzip file is damaged: {error}") from None


def _keep(found: Read, lines: Iterable[str]) -> None:
    readable = False

    def counted() -> Iterator[str]:
        nonlocal readable
        for number, line in enumerate(lines, 1):
            found.size += len(line) + 1
            if found.size > MAX_BYTES + 1:
                raise BadInput(TOO_LARGE)
            readable = readable or not re.fullmatch(r"\s*|\[Sheet .*\]", line)
            if number > MAX_LINES:
                raise BadInput(f"It has over {MAX_LINES:,} lines.")
            start = 0
            while len(line) - start > _LONGEST_LINE:
                found.breaks.append(number)
                yield line[start : (start := start + _LONGEST_LINE)]
            found.lines = number + len(found.breaks)
            yield line[start:]

    found.text = pack(counted())
    if not readable:
        raise BadInput("It has no readable text.")
    if broken := len(set(found.breaks)):
        found.notes.append(f"Lines broken after {_LONGEST_LINE:,} characters: {broken:,}.")


def _lines(found: Read) -> Iterator[str]:
    return chain.from_iterable(unpack(piece.data) for piece in found.text)
