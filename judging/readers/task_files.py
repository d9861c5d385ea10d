"""Files with a task on each row: JSON, CSV or a workbook."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from judging.readers import isolation
from judging.readers.decoding import read_text
from judging.readers.formats import may_be_workbook
from judging.readers.sheets import cells, delimited
from rings.errors import BadInput
from tournaments.files.contents import EXPECTED_SHOWN, UNCALCULATED, Record

_LINES_ABOVE_HEADER = 50
_BETWEEN_OBJECTS = re.compile(r"(?:[\s,]|//.*)*+")
_JSON = re.compile(r"(?:\s|//.*)*+(?:\[\s*)?\{")


def read_records(
    content: bytes, needed: Sequence[str], most: int, notes: list[str]
) -> Iterable[Record]:
    """Read up to `most` rows that have the needed columns, and add what is uncertain to `notes`."""
    if not may_be_workbook(content):
        return islice(_read_text_rows(content, needed, notes), most)
    records, remarks = isolation.run_isolated(_read_workbook, content, needed, most)
    notes += remarks
    return records


def _read_workbook(
    content: bytes, needed: Sequence[str], most: int
) -> tuple[list[Record], list[str]]:
    notes: list[str] = []
    return list(islice(_read_sheet_rows(content, needed, notes), most)), notes


def _read_text_rows(content: bytes, needed: Sequence[str], notes: list[str]) -> Iterator[Record]:
    text = read_text(content, notes).replace("\r\n", "\n").replace("\r", "\n")
    if fence := re.match(r"\s*```\w*\n", text):  # as copied from a chat
        text = "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix("```")
    return _read_json(text) if _JSON.match(text) else _read_csv(io.StringIO(text), needed, notes)


def _read_json(text: str) -> Iterator[Record]:
    """Read an object on each line, or one list of them."""
    # Numbers stay as they were written, so that a `ref` of 1.10 comes back as 1.10.
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, object_pairs_hook=tuple)
    in_list = text.startswith("[", at := _skip(text, 0))
    at, number, counted = at + 1 if in_list else at, 1, 0
    while (at := _skip(text, at)) < len(text):
        number, counted = number + text.count("\n", counted, at), at
        if in_list and text[at] == "]":
            in_list, at = False, at + 1
            continue
        try:
            found, at = decoder.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "nested too deeply")
            raise BadInput(f"Line {number} is not one JSON object: {cause}.") from None
        if not isinstance(found, tuple):
            raise BadInput(f"Line {number} is not a JSON object.")
        values = [(_name_column(n), json.dumps(v) if isinstance(v, bool) else v) for n, v in found]
        yield Record(number, values)
    if in_list:
        raise BadInput("The JSON list has no closing ], so the file may be cut short.")


def _skip(text: str, at: int) -> int:
    between = _BETWEEN_OBJECTS.match(text, at)
    return between.end() if between else at


def _read_csv(lines: io.StringIO, needed: Sequence[str], notes: list[str]) -> Iterator[Record]:
    above, header, separator = _find_header(lines, needed)
    joined: list[int] = []
    try:
        for number, row in delimited.read_rows(lines, separator, first=above + 1, joined=joined):
            if any(cell.strip() for cell in row[len(header) :]):
                raise BadInput(
                    f"Line {number} has more cells than the header. "
                    f"Put quotes around text that holds {separator!r}."
                )
            yield from _pair_with_header(header, [(number, row)])
        notes += delimited.describe_joined(joined)
    except delimited.StrayQuote as stray:
        raise BadInput(
            f"Line {stray.line} has a quote out of place. "
            "Put quotes around the whole cell, and double those inside it."
        ) from None


def _find_header(lines: io.StringIO, needed: Sequence[str]) -> tuple[int, list[str], str]:
    """Find the first line with the needed cells, which also shows the separator."""
    for number, line in enumerate(islice(lines, _LINES_ABOVE_HEADER), 1):
        for separator in delimited.SEPARATORS:
            row = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            if _heads(row, needed):
                # With one column nothing is separated, and a comma is part of the task.
                return number, row, separator if len(row) > 1 else "\x1f"
    raise BadInput(f"{_describe_missing_header(needed)} JSON Lines must start with {{.")


def _read_sheet_rows(content: bytes, needed: Sequence[str], notes: list[str]) -> Iterator[Record]:
    from judging.readers.workbooks import book  # Slow to load, and seldom needed.

    found = []
    for sheet in book.read_sheets(content):
        if sheet.hidden:
            notes.append(f"The hidden sheet “{sheet.name}” is left out.")
            continue
        rows = sheet.rows()
        headers = (row for _, row in islice(rows, _LINES_ABOVE_HEADER) if _heads(row, needed))
        if header := next(headers, None):
            found.append((sheet, header, rows))
    if len(found) > 1:
        names = ", ".join(sheet.name for sheet, _, _ in found)
        raise BadInput(f"Several sheets have such a table: {names}. Keep one of them.")
    if not found:
        raise BadInput(_describe_missing_header(needed))
    sheet, header, rows = found[0]
    if sheet.hidden_rows:
        notes.append("The sheet has hidden rows, which are read like the others.")
    answers = {n for n, title in enumerate(header) if _name_column(title) == "expected"}
    for number, row in rows:
        texts = [_read_cell(cell, n in answers) for n, cell in enumerate(row)]
        figures = (cells.split_figure(cell) for n, cell in enumerate(row) if n in answers)
        shown = [(EXPECTED_SHOWN, _show(each)) for each in figures if each.role == cells.ROUNDED]
        for line, pairs in _pair_with_header(header, [(number, texts)]):
            yield Record(line, [*pairs, *shown])


def _show(figure: cells.Figure) -> str:
    """Give a number as its cell shows it, with a minus sign in place of an accountant's marks."""
    shown = figure.shown.strip()
    return f"-{shown.strip('()-− ')}" if figure.value.startswith("-") else shown


def _read_cell(cell: str, answer: bool) -> str:
    """Read a cell as it is shown, but never rounded. An answer is the number alone."""
    found = cells.split_figure(cell)
    if found.kind == cells.FORMULA:
        return UNCALCULATED
    if found.kind == cells.NUMBER and found.unit == "%":
        return f"{found.value}%"
    if found.kind == cells.NUMBER and answer and ":" not in found.shown:
        return found.value
    if found.role == cells.ROUNDED:
        return f"{found.value} {found.unit}".strip()
    return found.shown.removesuffix(cells.MERGED) if found.role == cells.REPEAT else found.shown


def _heads(row: Sequence[str], needed: Sequence[str]) -> bool:
    return set(map(_name_column, row)).issuperset(needed)


def _describe_missing_header(needed: Sequence[str]) -> str:
    names = ", ".join(f"“{name}”" for name in needed)
    wanted = f"the columns {names}" if len(needed) > 1 else f"a {names} column"
    return f"No header with {wanted} was found."


def _pair_with_header(
    header: Sequence[str], rows: Iterable[tuple[int, list[str]]]
) -> Iterator[Record]:
    for number, row in rows:
        if any(cell.strip() not in ("", "-") for cell in row) and row != header:
            pairs = zip(map(_name_column, header), row, strict=False)
            yield Record(number, [(n, cell if n == "task" else cell.strip()) for n, cell in pairs])


def _name_column(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().lower())
