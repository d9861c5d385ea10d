"""Files with a task on each row: JSON Lines, CSV or xlsx."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any

from rings.errors import BadInput
from rings.text import storable
from tournaments.files import delimited, workbooks
from tournaments.models import Task
from tournaments.protocol import RULES
from tournaments.protocol.answers import form_of

MAX_BYTES = 100_000_000
_OPTIONAL = ("ref", "criteria", "answer_form", "expected")
_OPTION = re.compile(r"options|option_?(?:\d{1,2})?|option_[a-l]")
_LINES_ABOVE_HEADER = 50

Cells = Iterator[tuple[int, list[tuple[str, object]]]]


@dataclass(frozen=True, slots=True)
class TaskRow:
    line: int
    task: str = ""
    ref: str = ""
    criteria: str = ""
    answer_form: str = ""
    expected: str = ""
    a: str = ""
    b: str = ""
    better: str = ""
    options: Sequence[str] = ()

    def as_task(self, rules: int = RULES) -> Task:
        """An expected answer can only be compared with one that stands alone."""
        form = self.answer_form.strip().lower() or form_of(self.expected, rules)
        given = {"criteria": self.criteria, "options": list(self.options)}
        return Task(text=self.task, answer_form=form, **given)

    def cells(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value}


def read(content: bytes, needed: Sequence[str], most: int, noun: str) -> list[TaskRow]:
    cells = _workbook(content, needed) if workbooks.is_one(content) else _text(content, needed)
    rows = [_row(line, pairs, needed) for line, pairs in islice(cells, most + 1)]
    if len(rows) > most:
        raise BadInput(f"The file may have up to {most:,} {noun}s.")
    if not rows:
        raise BadInput(f"The file has no {noun}s.")
    return rows


def _text(content: bytes, needed: Sequence[str]) -> Cells:
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        raise BadInput(f"Byte {error.start} is not UTF-8. Save the file as UTF-8.") from None
    if re.match(r"\s*\[\s*\{", text):
        raise BadInput("This is one JSON list. Put each task's object on a line of its own.")
    lines = io.StringIO(text, newline=None)
    return _json_lines(lines) if text.lstrip().startswith("{") else _csv(lines, needed)


def _json_lines(lines: io.StringIO) -> Cells:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            # Numbers stay as they were written, so that a `ref` of 1.10 comes back as 1.10.
            found = json.loads(line, parse_int=str, parse_float=str, object_pairs_hook=tuple)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "nested too deeply")
            raise BadInput(f"Line {number} is not one JSON object: {cause}.") from None
        if not isinstance(found, tuple):
            raise BadInput(f"Line {number} is not a JSON object.")
        yield number, [(n, json.dumps(v) if isinstance(v, bool) else v) for n, v in found]


def _csv(lines: io.StringIO, needed: Sequence[str]) -> Cells:
    above, header, separator = _header(lines, needed)
    try:
        for number, cells in delimited.rows(lines, separator, first=above + 1):
            if any(cell.strip() for cell in cells[len(header) :]):
                raise BadInput(
                    f"Line {number} has more cells than the header. "
                    f"Put quotes around text that holds {separator!r}."
                )
            yield from _under(header, [(number, cells)])
    except delimited.StrayQuote as stray:
        raise BadInput(
            f"Line {stray.line} has a quote out of place. "
            "Put quotes around the whole cell, and double those inside it."
        ) from None


def _header(lines: io.StringIO, needed: Sequence[str]) -> tuple[int, list[str], str]:
    """The first line with the needed cells, which also shows the separator."""
    for number, line in enumerate(islice(lines, _LINES_ABOVE_HEADER), 1):
        for separator in delimited.SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            if _heads(cells, needed):
                # With one column nothing is separated, and a comma is part of the task.
                return number, cells, separator if len(cells) > 1 else "\x1f"
    raise BadInput(f"{_no_header(needed)} JSON Lines must start with {{.")


def _workbook(content: bytes, needed: Sequence[str]) -> Cells:
    found = {}
    for name, rows in workbooks.sheets(content):
        headers = (cells for _, cells in islice(rows, _LINES_ABOVE_HEADER) if _heads(cells, needed))
        if header := next(headers, None):
            found[name] = _under(header, rows)
    if len(found) > 1:
        raise BadInput(f"Several sheets have such a table: {', '.join(found)}. Keep one of them.")
    if not found:
        raise BadInput(_no_header(needed))
    return found.popitem()[1]


def _heads(cells: Sequence[str], needed: Sequence[str]) -> bool:
    return set(map(_column, cells)).issuperset(needed)


def _no_header(needed: Sequence[str]) -> str:
    names = ", ".join(f"“{name}”" for name in needed)
    wanted = f"the columns {names}" if needed[1:] else f"a {names} column"
    return f"No header with {wanted} was found."


def _under(header: Sequence[str], rows: Iterable[tuple[int, list[str]]]) -> Cells:
    for number, cells in rows:
        if any(cell.strip() for cell in cells) and cells != header:
            pairs = zip(map(_column, header), cells, strict=False)
            yield number, [(n, cell if n == "task" else cell.strip()) for n, cell in pairs]


def _column(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().lower())


def _row(line: int, pairs: list[tuple[str, object]], needed: Sequence[str]) -> TaskRow:
    found: dict[str, str] = {}
    for name, value in pairs:
        if (column := _column(name)) in (*needed, *_OPTIONAL) and value is not None:
            if column in found:
                raise BadInput(f"Line {line} has “{column}” twice.")
            if not isinstance(value, str):
                raise BadInput(f"Line {line}: “{column}” must be text.")
            if value == workbooks.UNCALCULATED:
                raise BadInput(f"Line {line}: “{column}” is {value}. Open the file, and save it.")
            found[column] = storable(value)
    if lacking := [name for name in needed if name not in found]:
        raise BadInput(f"Line {line} has no “{lacking[0]}”.")
    return TaskRow(line, **found, options=_options(line, pairs))


def _options(line: int, pairs: list[tuple[str, object]]) -> list[str]:
    """A list in JSON. In a table, a column each, or one cell with a JSON list or a line each."""
    options: list[object] = []
    for name, value in pairs:
        if _column(name) == "options" and isinstance(value, str):
            options += _listed(line, value)
        elif _column(name) == "options" and isinstance(value, list):
            options += value
        elif _OPTION.fullmatch(_column(name)) and value:
            options.append(value)
    if workbooks.UNCALCULATED in options:
        raise BadInput(
            f"Line {line}: an option is {workbooks.UNCALCULATED}. Open and save the file."
        )
    texts = [storable(option) for option in options if isinstance(option, str)]
    if len(texts) < len(options):
        raise BadInput(f"Line {line}: each of the “options” must be text.")
    return texts


def _listed(line: int, cell: str) -> list[object]:
    if not re.match(r'\s*\[\s*["\]]', cell):
        return [each for each in cell.splitlines() if each.strip()]
    try:
        return list(json.loads(cell, parse_int=str, parse_float=str))
    except (ValueError, RecursionError):
        raise BadInput(f"Line {line}: “options” starts as a JSON list, but is not one.") from None
