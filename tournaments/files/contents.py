"""From an uploaded file to lines of text, and to tables where it has any."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from hashlib import sha256
from itertools import chain, islice
from operator import add
from typing import Any

from rings.errors import BadInput
from rings.text import storable
from tournaments.files import archives, documents, isolation, plain_text, tables
from tournaments.files.chunks import Packed, pack, unpack
from tournaments.files.documents.notation import without_ligatures
from tournaments.files.formats import format_of
from tournaments.files.guards import MAX_BYTES, too_large
from tournaments.files.reading import (
    MAX_DEPTH,
    NOT_READ,
    Allowance,
    Member,
    OverLimit,
    Picture,
    Reading,
)
from tournaments.protocol.replies import clip

MAX_LINES = 5_000_000
# A file of up to this many characters goes to the neuron whole.
SMALL = 8_000
_LONGEST_LINE = 20_000
_OPENING = 8
# Every request lists a file's tables and notes, so an archive's have to end somewhere.
_MOST_TABLES, _MOST_NOTES = 100, 30
_TOO_DEEP = f"It is packed more than {MAX_DEPTH} levels deep."
_LINE = re.compile(r"\b[Ll]ines? \d")
_NO_TEXT = re.compile(rf"\s*|\[(?:File|Page|Slide) .*\]|{re.escape(NOT_READ)}")


@dataclass
class Read:
    name: str
    upload: bytes = b""
    size: int = 0
    text: list[Packed] = field(default_factory=list)
    lines: int = 0
    breaks: list[int] = field(default_factory=list)  # the file's own line, for each break put in
    tables: list[tables.Table] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)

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
            "pictures": [{"page": each.page, "type": each.type} for each in self.pictures],
            "needs_sight": bool(self.pictures) and all(map(_NO_TEXT.fullmatch, _lines(self))),
        }


def read(name: str, content: bytes) -> Read:
    name = _one_line(re.split(r"[/\\]", name)[-1])
    if not 0 < len(name) <= 200:
        raise BadInput("A file's name has 1 to 200 characters.")
    try:
        if len(content) > MAX_BYTES:
            raise BadInput(too_large())
        inner, unpacked, format = _unwrapped(
            name.lower(), content, Allowance(MAX_BYTES - len(content))
        )
        if format == "text":
            found = _read(inner, unpacked, format, Allowance())
        else:
            found = isolation.apart(_read, inner, unpacked, format, Allowance())
    except BadInput as error:
        raise BadInput(f"{name}: {error}") from None
    return replace(found, name=name, upload=content)


def _one_line(name: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", storable(name)).split())


def _unwrapped(name: str, content: bytes, allowance: Allowance) -> tuple[str, bytes, str]:
    """The name, content and format of what is under any compression."""
    for _ in range(MAX_DEPTH):
        format = format_of(name.rpartition(".")[2], content)
        if format not in archives.COMPRESSIONS:
            return name, content, format
        content = archives.decompressed(format, content, allowance)
        name = re.sub(r"\.(?:gz|bz2|xz)$", "", name)
    raise OverLimit(_TOO_DEEP)


def _read(name: str, content: bytes, format: str, allowance: Allowance, depth: int = 0) -> Read:
    found, reading = Read(name), Reading(allowance)
    stem, _, ending = name.rpartition("/")[2].rpartition(".")
    if format == "text":
        _keep(found, plain_text.lines(content, reading.notes))
        found.tables = _text_tables(stem or ending, ending, content, found, reading.notes)
    elif format == "workbook":
        from tournaments.files.workbooks import book  # Slow to load, and seldom needed.

        _keep(found, book.lines(stem or ending, content, found.tables, reading.notes))
    elif format in ("zip", "tar"):
        members = archives.zip_members if format == "zip" else archives.tar_members
        _keep(found, _members(found, members(content, allowance), reading, depth))
    else:
        own = _tidied(documents.lines(format, content, reading))
        _keep(found, chain(own, _members(found, reading.attached, reading, depth)))
    found.notes, found.pictures = reading.all_notes() + found.notes, reading.pictures
    if found.breaks:
        for table in found.tables:
            tables.renumber(table, lambda line: line + bisect_left(found.breaks, line))
    return found


def _text_tables(
    stem: str, ending: str, content: bytes, found: Read, notes: list[str]
) -> list[tables.Table]:
    lines = partial(plain_text.lines, content, [])
    first = next(line for line in _lines(found) if line.strip())
    # Many systems export delimited text under the name of a workbook.
    if ending in ("csv", "tsv", "xls") or (ending in ("txt", "tab") and _is_tabbed(found)):
        return tables.of_csv(stem, lines, notes, "," if ending == "csv" else "\t")
    if ending in ("jsonl", "ndjson") or re.fullmatch(r'\s*\{\s*".*\}\s*', first):
        return tables.of_json(stem, lines, notes)
    return []


def _is_tabbed(found: Read) -> bool:
    """As a spreadsheet saves text: with as many tabs on each line."""
    start = list(islice(filter(None, _lines(found)), 50))
    tabs = {line.count("\t") for line in start}
    return len(start) > 1 and len(tabs) == 1 and any("\t" in line.strip() for line in start)


def _tidied(lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        yield from without_ligatures(storable(line)).splitlines() or [""]


def _members(found: Read, members: Iterable[Member], reading: Reading, depth: int) -> Iterator[str]:
    """Each file under its name. One that cannot be read is named, and the rest are still read."""
    notes = []
    for member in members:
        if depth >= MAX_DEPTH:
            raise OverLimit(_TOO_DEEP)
        name = clip(_one_line(member.name), 150)
        try:
            if member.fault:
                raise BadInput(member.fault)
            unwrapped = _unwrapped(name.lower(), member.content, reading.allowance)
            inner = _read(*unwrapped, reading.allowance, depth + 1)
        except OverLimit:
            raise
        except BadInput as fault:
            notes.append(f"{name} is left out. {fault}")
            continue
        yield f"[File {name}]"
        above = found.lines - len(found.breaks)
        for note in inner.notes:
            counted = f" (add {found.lines} to its line numbers)" if _LINE.search(note) else ""
            notes.append(f"{name}{counted}: {note}")
        if len(found.tables) + len(inner.tables) > _MOST_TABLES and found.tables:
            reading.note(f"After {_MOST_TABLES} tables, the rest are given only as lines.")
        else:
            for table in inner.tables:
                tables.renumber(table, partial(add, above))
            found.tables += inner.tables
        reading.pictures += [picture._replace(page=None) for picture in inner.pictures]
        yield from _lines(inner)
    if notes and not found.lines:
        raise BadInput(" ".join(["It holds no file that can be read.", *notes[:3]]))
    reading.notes += notes[:_MOST_NOTES]
    if more := notes[_MOST_NOTES:]:
        reading.note(f"Its last {len(more):,} lines are further notes on its files.")
        yield from (f"[Note] {note}" for note in more)


def _keep(found: Read, lines: Iterable[str]) -> None:
    readable = False

    def counted() -> Iterator[str]:
        nonlocal readable
        for number, line in enumerate(lines, 1):
            found.size += len(line) + 1
            if found.size > MAX_BYTES + 1:
                raise OverLimit(too_large())
            readable = readable or not re.fullmatch(r"\s*|\[(?:Sheet|Slide) .*\]", line)
            if number > MAX_LINES:
                raise OverLimit(f"It has over {MAX_LINES:,} lines.")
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
