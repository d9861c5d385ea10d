"""Batch files: one task a row, as JSON Lines or CSV."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from rings.errors import BadInput
from tournaments.models import Task

MAX_BYTES = 100_000_000
MAX_ROWS = 100_000
COLUMNS = ("task", "ref", "criteria", "answer_form")
_SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 50

Cells = Iterator[tuple[int, list[tuple[str, object]]]]


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    task: str = ""
    ref: str = ""
    criteria: str = ""
    answer_form: str = ""

    def as_task(self) -> Task:
        form = self.answer_form.strip().lower() or "open"
        return Task(text=self.task, criteria=self.criteria, answer_form=form)


def read(content: bytes) -> list[Row]:
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        raise BadInput(f"Byte {error.start} is not UTF-8. Save the file as UTF-8.") from None
    if re.match(r"\s*\[\s*\{", text):
        raise BadInput("This is one JSON list. Put each task's object on a line of its own.")
    lines = io.StringIO(text, newline=None)
    cells = _json_lines(lines) if text.lstrip().startswith("{") else _csv(lines)
    rows = [_row(line, pairs) for line, pairs in islice(cells, MAX_ROWS + 1)]
    if len(rows) > MAX_ROWS:
        raise BadInput(f"A batch may have up to {MAX_ROWS:,} tasks.")
    if not rows:
        raise BadInput("The file has no tasks.")
    return rows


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
        yield number, list(found)


def _csv(lines: io.StringIO) -> Cells:
    csv.field_size_limit(MAX_BYTES)
    above, header, separator = _header(lines)
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)
    number = above + 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise BadInput(
                    f"Line {number} has more cells than the header. "
                    f"Put quotes around text that holds {separator!r}."
                )
            if any(cell.strip() for cell in cells):
                pairs = zip(map(_column, header), cells, strict=False)
                yield number, [(n, cell if n == "task" else cell.strip()) for n, cell in pairs]
            number = above + reader.line_num + 1
    except csv.Error:
        raise BadInput(
            f"Line {number} has a quote out of place. "
            "Put quotes around the whole cell, and double those inside it."
        ) from None


def _header(lines: io.StringIO) -> tuple[int, list[str], str]:
    """The first line with a `task` cell, which also shows the separator."""
    for number, line in enumerate(islice(lines, _LINES_ABOVE_HEADER), 1):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            if "task" in map(_column, cells):
                # With one column nothing is separated, and a comma is part of the task.
                return number, cells, separator if len(cells) > 1 else "\x1f"
    raise BadInput("No header with a “task” column was found. JSON Lines must start with {.")


def _column(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().lower())


def _row(line: int, pairs: list[tuple[str, object]]) -> Row:
    found: dict[str, str] = {}
    for name, value in pairs:
        if (column := _column(name)) in COLUMNS and value is not None:
            if column in found:
                raise BadInput(f"Line {line} has “{column}” twice.")
            if not isinstance(value, str):
                raise BadInput(f"Line {line}: “{column}” must be text.")
            found[column] = value
    if "task" not in found:
        raise BadInput(f"Line {line} has no “task”.")
    return Row(line, **found)
