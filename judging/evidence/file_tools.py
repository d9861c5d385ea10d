"""List, search, read and SQL. Output that is cut says so."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import regex

from judging.contract import ToolCall
from judging.evidence.index import MAX_ROWS, BadQuery, Rows
from judging.evidence.index_cache import index_of
from judging.readers import expand_ligatures
from tournaments.files import attachments
from tournaments.files.attachments import File
from tournaments.protocol.passages import cut
from tournaments.reports.sentences import count

NAMES = ("list", "search", "read", "sql")
ROOM = 4_000
_LINE, _HITS, _MOST_LINES = 500, 20, 200


@dataclass
class Output:
    text: str
    lines_read: int = 0
    failed: bool = False
    reads_no_file: bool = False

    @property
    def flags(self) -> dict[str, bool]:
        """These are stored with the step, for the citation check."""
        return {name: True for name in ("failed", "reads_no_file") if getattr(self, name)}


def use(files: Sequence[File], call: ToolCall, room: int = ROOM) -> Output:
    """`room` is the most characters of output. The other limits grow with it."""
    try:
        if call.tool == "search":
            return search(files, call, room)
        if call.tool == "read":
            return _read(files, call, room)
        if call.tool == "sql":
            return table(index_of(files).query(call.query), room)
    except BadQuery as error:
        return Output(str(error), failed=True)
    return Output(cut("\n".join(map(describe, files)), 4 * ROOM) if call.tool == "list" else "")


def describe(file: File) -> str:
    tables = (
        f" Its table {t['name']} has {count(t['rows'], 'row')}: "
        + ", ".join(f"{name} ({kind})" for name, kind in t["columns"])
        + "."
        for t in file["tables"]
    )
    size = f"{file['name']}: {count(file['lines'], 'line')}."
    return " ".join([size + "".join(tables), *file["notes"]])


def table(found: Rows, room: int = ROOM) -> Output:
    rows = [_row(row) for row in found.rows]
    shown = _fitting(rows, _LINE, room)
    more = []
    if found.more or len(shown) < len(rows):
        more = [f"[Cut here: only the first {len(shown)} rows are shown.]"]
    elif not rows:
        more = ["[No rows.]"]
    text = "\n".join([cut(_row(found.columns), _LINE), *shown, *more])
    return Output(text, len(shown), reads_no_file=not found.read_files)


def _row(values: Sequence[object]) -> str:
    """Write a row as one line, which `outputs.read_output` can split into the same cells."""
    cells = ["NULL" if value is None else str(value).replace("\n", " ") for value in values]
    return " | ".join(cell.replace("|", r"\|") if len(cells) > 1 else cell for cell in cells)


def matches(files: Sequence[File], query: str, name: str = "") -> tuple[int, list[tuple[Any, ...]]]:
    """How many lines hold every word, or "quoted phrase", in any letter case; and the first few."""
    found = regex.findall(r'"([^"]+)"|(\S+)', expand_ligatures(query))
    words = [phrase or word for phrase, word in found[:20]]
    if not words:
        raise BadQuery("Give the words to search for as `query`.")
    # LIKE is the quickest, but knows the letter case of ASCII alone. GLOB settles the rest.
    tests = ["text LIKE ? ESCAPE '\\'"] * len(words)
    escaped = (regex.sub(r"[%_\\]", r"\\\g<0>", word) for word in words)
    values = ["%" + regex.sub(r"[^\0-\x7f]", "_", word) + "%" for word in escaped]
    for word in (word for word in words if not word.isascii()):
        tests.append("text GLOB ?")
        values.append(f"*{''.join(map(_either_case, word))}*")
    if name:
        tests, values = ["file = ?", *tests], [file_called(files, name)["name"], *values]
    index, hits = index_of(files), f"FROM lines WHERE {' AND '.join(tests)}"
    first = index.query(f"SELECT file, line, text {hits} LIMIT {MAX_ROWS}", *values).rows
    if len(first) < MAX_ROWS:
        return len(first), first
    return index.query(f"SELECT COUNT(*) {hits}", *values).rows[0][0], first


def _either_case(letter: str) -> str:
    cases = "".join(sorted(c for c in {letter, letter.lower(), letter.upper()} if len(c) == 1))
    return f"[{cases}]" if cases[1:] or letter in "*?[" else letter


def search(files: Sequence[File], call: ToolCall, room: int) -> Output:
    total, hits = matches(files, call.query, call.file)
    found = (f"{name}:{line}: {text}" for name, line, text in hits[: _HITS * room // ROOM])
    shown = _fitting(found, _LINE * room // ROOM, room)
    more = [f"[Cut here: only the first {len(shown)} are shown.]"] if len(shown) < total else []
    return Output("\n".join([f"Lines that match: {total}", *shown, *more]), len(shown))


def _read(files: Sequence[File], call: ToolCall, room: int) -> Output:
    file, start = file_called(files, call.file), max(1, call.line)
    most = min(max(1, call.lines or 30), _MOST_LINES * room // ROOM)
    # A paragraph is one line, and reading must not skip the end of it.
    wanted = (f"{n}: {text}" for n, text in islice(attachments.lines(file, start), most))
    shown = _fitting(wanted, room, room)
    end = start + len(shown) - 1
    last = f"[Cut here, at line {end} of {file['lines']}.]"
    last = last if end < file["lines"] else f"[The file ends at line {file['lines']}.]"
    return Output("\n".join([*shown, last]), len(shown))


def opening(page: File, room: int) -> Output:
    """What `fetch` shows of a snapshot."""
    lines = (f"{n}: {text}" for n, text in attachments.lines(page))
    shown = list(lines) if page["text"] else _fitting(lines, ROOM, room)
    more = [f"[Cut here, at line {len(shown)}.]"] if len(shown) < page["lines"] else []
    heading = f"Read on {page['read_at'][:10]}, as {describe(page)}"
    return Output("\n".join([heading, *shown, *more]), len(shown))


def file_called(files: Sequence[File], name: str) -> File:
    if file := attachments.find(files, name) or (
        files[0] if len(files) == 1 and not name else None
    ):
        return file
    raise BadQuery(
        f"There is no file “{name[:200]}”. There are: {', '.join(f['name'] for f in files)}."
    )


def _fitting(lines: Iterable[str], longest: int, room: int) -> list[str]:
    shown: list[str] = []
    for line in (cut(line, longest) for line in lines):
        if (room := room - len(line)) < 0 and shown:
            break
        shown.append(line)
    return shown
