"""Files with a task on each row: JSON, CSV or a workbook."""

from __future__ import annotations

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import islice
from typing import Any

from rings.errors import BadInput
from rings.text import storable
from tournaments.depths import depth_named
from tournaments.files import plain_text
from tournaments.files.sheets import cells, delimited
from tournaments.models import Task
from tournaments.protocol import RULES
from tournaments.protocol.answers import form_of
from tournaments.text.lists import listed

MAX_BYTES = 100_000_000
_OPTIONAL: tuple[str, ...] = ("ref", "criteria", "answer_form", "expected", "tolerance")
_OPTIONAL += ("check", "hide_check", "expected_check")
_YES, _NO = ("true", "yes", "y", "1", "x"), ("false", "no", "n", "0", "-", "")
# A `ref` comes back as it was given, and code means what it spells.
_EXACT = ("ref", "check", "expected_check")
_HIDDEN = "(hidden)"
_OPTION = re.compile(r"options|option_?(?:\d{1,2})?|option_[a-l]")
_LINES_ABOVE_HEADER = 50
_UNCALCULATED = "a formula that was never calculated"
_TOTAL = re.compile(r"(?:grand )?totals?:?", re.IGNORECASE)
_ACCOUNTANTS = re.compile(r"\([$€£]?[\d.,]+\)|[\d.,]+-")
_BETWEEN_OBJECTS = re.compile(r"(?:[\s,]|//.*)*+")
_JSON = re.compile(r"(?:\s|//.*)*+(?:\[\s*)?\{")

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
    depth: str = ""
    check: str = ""
    hide_check: bool = False
    expected_check: str = ""
    tolerance: str = ""

    @property
    def is_scored(self) -> bool:
        return bool(self.expected.strip() or self.expected_check)

    def as_task(self, rules: int = RULES) -> Task:
        """An expected answer can only be compared with one that stands alone."""
        form = unicodedata.normalize("NFKC", self.answer_form).strip().lower().removesuffix(".")
        if not form:
            form = "number" if self.tolerance else form_of(self.expected, rules)
        return Task(
            text=self.task,
            criteria=self.criteria,
            answer_form=form,
            options=list(self.options),
            check_source=self.check,
            hide_check=self.hide_check,
            expected_check=self.expected_check,
            tolerance=self.tolerance,
        )

    def cells(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value}


def exported(cells: dict[str, Any]) -> dict[str, Any]:
    """A row's cells, less the checks that are hidden."""
    hidden = ("expected_check", "check") if cells.get("hide_check") else ("expected_check",)
    return cells | {name: _HIDDEN for name in hidden if name in cells}


def read(
    content: bytes, needed: Sequence[str], most: int, noun: str, notes: list[str] | None = None
) -> list[TaskRow]:
    """`notes` gets what is uncertain, to be told to whoever gave the file."""
    from tournaments.files.workbooks import book  # Slow to load, and seldom needed.

    notes = [] if notes is None else notes
    source = _workbook if book.is_one(content) else _text
    found = islice(source(content, needed, notes), most + 1)
    rows = [_row(line, pairs, needed) for line, pairs in found]
    if len(rows) > most:
        raise BadInput(f"The file may have up to {most:,} {noun}s.")
    if not rows:
        raise BadInput(f"The file has no {noun}s.")
    if len(rows) > 1 and _TOTAL.fullmatch(rows[-1].task.strip() or rows[-1].ref):
        raise BadInput(f"Line {rows[-1].line} is a total, and not a {noun}. Delete it.")
    if odd := [row.line for row in rows if _ACCOUNTANTS.fullmatch(row.expected)]:
        notes.append(
            "An “expected” such as (7) or 7- is not read as a negative number. "
            f"If it is one, write -7. Lines: {listed(odd)}."
        )
    return _with_depths(rows, notes)


def _with_depths(rows: list[TaskRow], notes: list[str]) -> list[TaskRow]:
    """A column of that name that holds no depth at all is the user's own, as any other is."""
    depths, faults = {}, []
    for row in rows:
        if not row.depth:
            continue
        try:
            depths[row.depth] = depth_named(row.depth)
        except BadInput as error:
            faults.append(f"Line {row.line}: {error}")
    if faults and depths:
        raise BadInput(faults[0])
    if faults:
        notes.append(f"The column “depth” is left out. {faults[0]}")
    return [replace(row, depth=depths.get(row.depth, "")) if row.depth else row for row in rows]


def _text(content: bytes, needed: Sequence[str], notes: list[str]) -> Cells:
    encoding = plain_text.encoding(content, notes)
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content[: error.start].decode(encoding, "replace").count("\n") + 1
        raise BadInput(
            f"Line {line} has a damaged character. Mend it, and save the file as UTF-8."
        ) from None
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if fence := re.match(r"\s*```\w*\n", text):  # as copied from a chat
        text = "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix("```")
    return _json(text) if _JSON.match(text) else _csv(io.StringIO(text), needed)


def _json(text: str) -> Cells:
    """An object on each line, or one list of them."""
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
        yield number, [(n, json.dumps(v) if isinstance(v, bool) else v) for n, v in found]
    if in_list:
        raise BadInput("The JSON list has no closing ], so the file may be cut short.")


def _skip(text: str, at: int) -> int:
    between = _BETWEEN_OBJECTS.match(text, at)
    return between.end() if between else at


def _csv(lines: io.StringIO, needed: Sequence[str]) -> Cells:
    above, header, separator = _header(lines, needed)
    try:
        for number, row in delimited.rows(lines, separator, first=above + 1):
            if any(cell.strip() for cell in row[len(header) :]):
                raise BadInput(
                    f"Line {number} has more cells than the header. "
                    f"Put quotes around text that holds {separator!r}."
                )
            yield from _under(header, [(number, row)])
    except delimited.StrayQuote as stray:
        raise BadInput(
            f"Line {stray.line} has a quote out of place. "
            "Put quotes around the whole cell, and double those inside it."
        ) from None


def _header(lines: io.StringIO, needed: Sequence[str]) -> tuple[int, list[str], str]:
    """The first line with the needed cells, which also shows the separator."""
    for number, line in enumerate(islice(lines, _LINES_ABOVE_HEADER), 1):
        for separator in delimited.SEPARATORS:
            row = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            if _heads(row, needed):
                # With one column nothing is separated, and a comma is part of the task.
                return number, row, separator if len(row) > 1 else "\x1f"
    raise BadInput(f"{_no_header(needed)} JSON Lines must start with {{.")


def _workbook(content: bytes, needed: Sequence[str], notes: list[str]) -> Cells:
    from tournaments.files.workbooks import book

    found = []
    for sheet in book.sheets(content):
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
        raise BadInput(_no_header(needed))
    sheet, header, rows = found[0]
    if sheet.hidden_rows:
        notes.append("The sheet has hidden rows, which are read like the others.")
    answers = {n for n, title in enumerate(header) if _column(title) == "expected"}
    texts = (
        (number, [_cell(cell, n in answers) for n, cell in enumerate(row)]) for number, row in rows
    )
    return _under(header, texts)


def _cell(cell: str, answer: bool) -> str:
    """As it is shown, but never rounded. An answer is the number alone, to be compared."""
    found = cells.parts(cell)
    if found.kind == cells.FORMULA:
        return _UNCALCULATED
    if found.kind == cells.NUMBER and found.unit == "%":
        return f"{found.value}%"
    if found.kind == cells.NUMBER and answer and ":" not in found.shown:
        return found.value
    if found.role == cells.ROUNDED:
        return f"{found.value} {found.unit}".strip()
    return found.shown.removesuffix(cells.MERGED) if found.role == cells.REPEAT else found.shown


def _heads(row: Sequence[str], needed: Sequence[str]) -> bool:
    return set(map(_column, row)).issuperset(needed)


def _no_header(needed: Sequence[str]) -> str:
    names = ", ".join(f"“{name}”" for name in needed)
    wanted = f"the columns {names}" if len(needed) > 1 else f"a {names} column"
    return f"No header with {wanted} was found."


def _under(header: Sequence[str], rows: Iterable[tuple[int, list[str]]]) -> Cells:
    for number, row in rows:
        if any(cell.strip() not in ("", "-") for cell in row) and row != header:
            pairs = zip(map(_column, header), row, strict=False)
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
            if value == _UNCALCULATED:
                raise BadInput(f"Line {line}: “{column}” is {value}. Open the file, and save it.")
            found[column] = storable(value) if column in _EXACT else _composed(value)
    if lacking := [name for name in needed if name not in found]:
        raise BadInput(f"Line {line} has no “{lacking[0]}”.")
    depths = (str(value).strip() for name, value in pairs if _column(name) == "depth" and value)
    found["depth"] = storable(next(depths, ""))
    if (hide := found.pop("hide_check", "").strip().lower()) not in (*_YES, *_NO):
        raise BadInput(f"Line {line}: “hide_check” is yes or no.")
    return TaskRow(line, **found, options=_options(line, pairs), hide_check=hide in _YES)


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", storable(text))


def _options(line: int, pairs: list[tuple[str, object]]) -> list[str]:
    """A list in JSON. In a table, a column each, or one cell with a JSON list or a line each."""
    options: list[object] = []
    for name, value in pairs:
        if _column(name) == "options" and isinstance(value, str):
            options += _options_in(line, value)
        elif _column(name) == "options" and isinstance(value, list):
            options += value
        elif _OPTION.fullmatch(_column(name)) and value:
            options.append(value)
    if _UNCALCULATED in options:
        raise BadInput(f"Line {line}: an option is {_UNCALCULATED}. Open and save the file.")
    texts = [_composed(option) for option in options if isinstance(option, str)]
    if len(texts) < len(options):
        raise BadInput(f"Line {line}: each of the “options” must be text.")
    return texts


def _options_in(line: int, cell: str) -> list[object]:
    if not re.match(r'\s*\[\s*["\]]', cell):
        return [each for each in cell.splitlines() if each.strip()]
    try:
        return list(json.loads(cell, parse_int=str, parse_float=str))
    except (ValueError, RecursionError):
        raise BadInput(f"Line {line}: “options” starts as a JSON list, but is not one.") from None
