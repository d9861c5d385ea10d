"""From an uploaded file to lines of text, and to tables where it has any."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from operator import add

from judging.readers import archives, documents, isolation, plain_text, tables
from judging.readers.decoding import decode
from judging.readers.documents import articles
from judging.readers.documents.notation import expand_ligatures
from judging.readers.extras import (
    MAX_DEPTH,
    NOT_READ,
    Allowance,
    Extras,
    Member,
    OverLimit,
)
from judging.readers.formats import find_format
from judging.readers.guards import describe_limit
from rings.errors import BadInput
from rings.text import printable, storable
from tournaments.files.chunks import pack
from tournaments.files.contents import LONGEST_LINE, MAX_BYTES, Contents, Table
from tournaments.protocol.replies import clip

MAX_LINES = 5_000_000
# Every request lists a file's tables and notes, so an archive's have to end somewhere.
_MOST_TABLES, _MOST_NOTES = 100, 30
_TOO_DEEP = f"It is packed more than {MAX_DEPTH} levels deep."
_LINE = re.compile(r"\b[Ll]ines? \d")
_NO_TEXT = re.compile(rf"\s*|\[(?:File|Page|Slide) .*\]|{re.escape(NOT_READ)}")


def read_file(name: str, content: bytes) -> Contents:
    """Read a file of any format, or refuse it with the cause."""
    name = _flatten(re.split(r"[/\\]", name)[-1])
    if not 0 < len(name) <= 200:
        raise BadInput("A file's name has 1 to 200 characters.")
    try:
        if len(content) > MAX_BYTES:
            raise BadInput(describe_limit())
        inner, unpacked, format = _unwrap(
            name.lower(), content, Allowance(MAX_BYTES - len(content))
        )
        if format == "text":
            found = _read(inner, unpacked, format, Allowance())
        else:
            found = isolation.run_isolated(_read, inner, unpacked, format, Allowance())
    except BadInput as error:
        raise BadInput(f"{name}: {error}") from None
    needs_sight = bool(found.pictures) and all(map(_NO_TEXT.fullmatch, found.unpack_lines()))
    return replace(found, name=name, upload=content, needs_sight=needs_sight)


def read_download(name: str, content: bytes, charset: str | None) -> Contents:
    """Read a file from the web. Of a web page, only the main text is kept."""
    format = find_format(name.rpartition(".")[2], content)
    is_html = format == "web_pages"
    if is_html and (text := isolation.run_isolated(articles.extract_main_text, content, charset)):
        return replace(read_file("page.txt", text.encode()), name=name, upload=content)
    if charset and (is_html or format == "text"):
        text = "".join(decode(content, charset, []))
        return replace(read_file(name, text.encode(errors="replace")), upload=content)
    return read_file(name, content)


def _flatten(name: str) -> str:
    return " ".join(printable(storable(name)).split())


def _unwrap(name: str, content: bytes, allowance: Allowance) -> tuple[str, bytes, str]:
    """Take off any compression, and give the name, content and format of what is under it."""
    for _ in range(MAX_DEPTH):
        format = find_format(name.rpartition(".")[2], content)
        if format not in archives.COMPRESSIONS:
            return name, content, format
        content = archives.decompress(format, content, allowance)
        name = re.sub(r"\.(?:gz|bz2|xz)$", "", name)
    raise OverLimit(_TOO_DEEP)


def _read(name: str, content: bytes, format: str, allowance: Allowance, depth: int = 0) -> Contents:
    found, extras = Contents(name), Extras(allowance)
    stem, _, ending = name.rpartition("/")[2].rpartition(".")
    if format == "text":
        _keep(found, plain_text.read_lines(content, extras.notes))
        found.tables = _find_text_tables(stem or ending, ending, content, found, extras.notes)
    elif format == "workbook":
        from judging.readers.workbooks import book  # Slow to load, and seldom needed.

        _keep(found, book.read_lines(stem or ending, content, found.tables, extras.notes))
    elif format in ("zip", "tar"):
        members = archives.unpack_zip if format == "zip" else archives.unpack_tar
        _keep(found, _read_members(found, members(content, allowance), extras, depth))
    else:
        own = _tidy(documents.read_lines(format, content, extras))
        _keep(found, chain(own, _read_members(found, extras.attached, extras, depth)))
    found.notes, found.pictures = extras.all_notes() + found.notes, extras.pictures
    if found.breaks:
        for table in found.tables:
            tables.renumber(table, lambda line: line + bisect_left(found.breaks, line))
    return found


def _find_text_tables(
    stem: str, ending: str, content: bytes, found: Contents, notes: list[str]
) -> list[Table]:
    lines = partial(plain_text.read_lines, content, [])
    first = next(line for line in found.unpack_lines() if line.strip())
    # Many systems export delimited text under the name of a workbook.
    if ending in ("csv", "tsv", "xls") or (ending in ("txt", "tab") and _is_tabbed(found)):
        return tables.read_csv(stem, lines, notes, "," if ending == "csv" else "\t")
    if ending in ("jsonl", "ndjson") or re.fullmatch(r'\s*\{\s*".*\}\s*', first):
        return tables.read_json(stem, lines, notes)
    return []


def _is_tabbed(found: Contents) -> bool:
    """A spreadsheet saves text with the same number of tabs on each line."""
    start = list(islice(filter(None, found.unpack_lines()), 50))
    tabs = {line.count("\t") for line in start}
    return len(start) > 1 and len(tabs) == 1 and any("\t" in line.strip() for line in start)


def _tidy(lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        yield from expand_ligatures(storable(line)).splitlines() or [""]


def _read_members(
    found: Contents, members: Iterable[Member], extras: Extras, depth: int
) -> Iterator[str]:
    """Read each file under its name. One that cannot be read is named, and the rest go on."""
    notes = []
    for member in members:
        if depth >= MAX_DEPTH:
            raise OverLimit(_TOO_DEEP)
        name = clip(_flatten(member.name), 150)
        try:
            if member.fault:
                raise BadInput(member.fault)
            unwrapped = _unwrap(name.lower(), member.content, extras.allowance)
            inner = _read(*unwrapped, extras.allowance, depth + 1)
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
            extras.note(f"After {_MOST_TABLES} tables, the rest are given only as lines.")
        else:
            for table in inner.tables:
                tables.renumber(table, partial(add, above))
            found.tables += inner.tables
        extras.pictures += [picture._replace(page=None) for picture in inner.pictures]
        yield from inner.unpack_lines()
    if notes and not found.lines:
        raise BadInput(" ".join(["It holds no file that can be read.", *notes[:3]]))
    extras.notes += notes[:_MOST_NOTES]
    if more := notes[_MOST_NOTES:]:
        extras.note(f"Its last {len(more):,} lines are further notes on its files.")
        yield from (f"[Note] {note}" for note in more)


def _keep(found: Contents, lines: Iterable[str]) -> None:
    readable = False

    def counted() -> Iterator[str]:
        nonlocal readable
        for number, line in enumerate(lines, 1):
            found.size += len(line) + 1
            if found.size > MAX_BYTES + 1:
                raise OverLimit(describe_limit())
            readable = readable or not re.fullmatch(r"\s*|\[(?:Sheet|Slide) .*\]", line)
            if number > MAX_LINES:
                raise OverLimit(f"It has over {MAX_LINES:,} lines.")
            start = 0
            while len(line) - start > LONGEST_LINE:
                found.breaks.append(number)
                yield line[start : (start := start + LONGEST_LINE)]
            found.lines = number + len(found.breaks)
            yield line[start:]

    found.text = pack(counted())
    if not readable:
        raise BadInput("It has no readable text.")
    if broken := len(set(found.breaks)):
        found.notes.append(f"Lines broken after {LONGEST_LINE:,} characters: {broken:,}.")
