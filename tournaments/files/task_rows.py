"""The rows of a batch, a calibration or an evaluation, each of which is a task."""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from rings.errors import BadInput
from rings.text import storable
from tournaments.depths import depth_named
from tournaments.files.contents import EXPECTED_SHOWN, UNCALCULATED, Record
from tournaments.models import Task
from tournaments.protocol import RULES
from tournaments.protocol.engines import Engine, engine_for
from tournaments.protocol.replies import MAX_NOTE
from tournaments.text.lists import listed

_OPTIONAL: tuple[str, ...] = ("ref", "criteria", "answer_form", "expected", "tolerance")
_OPTIONAL += ("check", "hide_check", "expected_check")
_YES, _NO = ("true", "yes", "y", "1", "x"), ("false", "no", "n", "0", "-", "")
# A `ref` comes back as it was given, and code means what it spells.
_EXACT = ("ref", "check", "expected_check")
_HIDDEN = "(hidden)"
_MOST_EXPECTED = 250
_OPTION = re.compile(r"options|option_?(?:\d{1,2})?|option_[a-l]")
_TOTAL = re.compile(r"(?:grand )?totals?:?", re.IGNORECASE)
_ACCOUNTANTS = re.compile(r"\([$€£]?[\d.,]+\)|[\d.,]+-")
_ERROR = re.compile(r"#(?:N/A|[A-Z/0]+[!?])")
_DECIMAL_COMMA = re.compile(r"-?(?:0,\d+|\d[\d. ]*,(?:\d\d?|\d{4,}))")
_POINTED = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


@dataclass(frozen=True, slots=True)
class TaskRow:
    line: int
    task: str = ""
    ref: str = ""
    criteria: str = ""
    answer_form: str = ""
    expected: str = ""
    expected_shown: str = ""  # what a workbook shows for `expected`, if that is rounded
    a: str = ""
    b: str = ""
    better: str = ""
    options: Sequence[str] = ()
    depth: str = ""
    check: str = ""
    hide_check: bool = False
    expected_check: str = ""
    tolerance: str = ""
    expected_findings: Sequence[str] | None = None  # Empty means that nothing is to be found.

    @property
    def is_scored(self) -> bool:
        is_review = self.expected_findings is not None
        return bool(self.expected.strip() or self.expected_check or is_review)

    def as_task(self, engine: Engine | None = None) -> Task:
        """An expected answer can only be compared with one that stands alone."""
        form = unicodedata.normalize("NFKC", self.answer_form).strip().lower().removesuffix(".")
        if not form and self.expected_findings is not None:
            form = "findings"
        elif not form:
            form = (
                "number" if self.tolerance else (engine or engine_for(RULES)).form_of(self.expected)
            )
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
        cells = {name: value for name, value in asdict(self).items() if value}
        return cells if self.expected_findings is None else {"expected_findings": []} | cells


def exported(cells: dict[str, Any]) -> dict[str, Any]:
    """A row's cells, less the checks that are hidden."""
    hidden = ("expected_check", "check") if cells.get("hide_check") else ("expected_check",)
    return cells | {name: _HIDDEN for name in hidden if name in cells}


def make_rows(
    records: Iterable[Record], needed: Sequence[str], most: int, noun: str, notes: list[str]
) -> list[TaskRow]:
    """Check what was read in a file, and add what is uncertain about it to `notes`."""
    rows = [_row(line, pairs, needed) for line, pairs in records]
    if len(rows) > most:
        raise BadInput(f"The file may have up to {most:,} {noun}s.")
    if not rows:
        raise BadInput(f"The file has no {noun}s.")
    if len(rows) > 1 and _TOTAL.fullmatch(rows[-1].task.strip() or rows[-1].ref):
        raise BadInput(f"Line {rows[-1].line} is a total, and not a {noun}. Delete it.")
    _refuse_mixed_separators(rows)
    notes += _describe_doubtful_answers(rows)
    return _with_depths(rows, notes)


def _refuse_mixed_separators(rows: list[TaskRow]) -> None:
    pointed = [row for row in rows if _POINTED.fullmatch(row.expected)]
    cells = (cell for row in rows for cell in (row.expected, row.tolerance))
    if pointed and any(map(_DECIMAL_COMMA.fullmatch, cells)):
        said = pointed[0].expected
        raise BadInput(
            f"The file has decimal commas, so an “expected” such as {said} could mean two numbers. "
            f"Write {said.replace('.', '')} or {said}0. "
            f"Lines: {listed([row.line for row in pointed])}."
        )


def _describe_doubtful_answers(rows: list[TaskRow]) -> Iterator[str]:
    doubts = {
        _ACCOUNTANTS: "such as (7) or 7- is not read as a negative number. If it is one, write -7",
        _ERROR: "such as #DIV/0! is a spreadsheet's error, and is taken as the right answer",
    }
    for pattern, doubt in doubts.items():
        if lines := [row.line for row in rows if pattern.fullmatch(row.expected)]:
            yield f"An “expected” {doubt}. Lines: {listed(lines)}."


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


def _row(line: int, pairs: list[tuple[str, object]], needed: Sequence[str]) -> TaskRow:
    if slip := _find_misspelling(tuple(column for column, _ in pairs if column != EXPECTED_SHOWN)):
        raise BadInput(
            f"Line {line} has “{slip[0]}”, which would be ignored. "
            f"Call it “{slip[1]}”, or if it is your own column, something less alike."
        )
    found: dict[str, str] = {}
    for column, value in pairs:
        if column in (*needed, *_OPTIONAL) and value is not None:
            if column in found:
                raise BadInput(f"Line {line} has “{column}” twice.")
            if not isinstance(value, str):
                raise BadInput(f"Line {line}: “{column}” must be text.")
            if value == UNCALCULATED:
                raise BadInput(f"Line {line}: “{column}” is {value}. Open the file, and save it.")
            found[column] = storable(value) if column in _EXACT else _composed(value)
    if lacking := [name for name in needed if name not in found]:
        raise BadInput(f"Line {line} has no “{lacking[0]}”.")
    found["expected_shown"] = storable(str(dict(pairs).get(EXPECTED_SHOWN, "")))
    depths = (str(value).strip() for name, value in pairs if name == "depth" and value)
    found["depth"] = storable(next(depths, ""))
    if (hide := found.pop("hide_check", "").strip().lower()) not in (*_YES, *_NO):
        raise BadInput(f"Line {line}: “hide_check” is yes or no.")
    options, expected = _options(line, pairs), _read_expected_findings(line, pairs)
    return TaskRow(
        line, **found, options=options, hide_check=hide in _YES, expected_findings=expected
    )


@lru_cache(maxsize=16)
def _find_misspelling(columns: tuple[str, ...]) -> tuple[str, str] | None:
    """Find a column that is nearly one that the row lacks. Short names resemble too many words."""
    known = (*_OPTIONAL, "expected_findings")
    lacking = [name for name in known if len(name) > 5 and name not in columns]
    for column in columns:
        if column not in known and (meant := get_close_matches(column, lacking, 1, 0.8)):
            return column, meant[0]
    return None


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", storable(text))


def _options(line: int, pairs: list[tuple[str, object]]) -> list[str]:
    """A list in JSON. In a table, a column each, or one cell with a JSON list or a line each."""
    options: list[object] = []
    for name, value in pairs:
        if name == "options" and isinstance(value, str):
            options += _list_in(line, "options", value)
        elif name == "options" and isinstance(value, list):
            options += value
        elif _OPTION.fullmatch(name) and value:
            options.append(value)
    if UNCALCULATED in options:
        raise BadInput(f"Line {line}: an option is {UNCALCULATED}. Open and save the file.")
    texts = [_composed(option) for option in options if isinstance(option, str)]
    if len(texts) < len(options):
        raise BadInput(f"Line {line}: each of the “options” must be text.")
    return texts


def _read_expected_findings(line: int, pairs: list[tuple[str, object]]) -> list[str] | None:
    if (given := dict(pairs).get("expected_findings")) is None or not str(given).strip():
        return None
    if given == UNCALCULATED:
        raise BadInput(f"Line {line}: “expected_findings” is {given}. Open the file, and save it.")
    each = _list_in(line, "expected_findings", given) if isinstance(given, str) else given
    if not (isinstance(each, list) and all(isinstance(one, str) and one.strip() for one in each)):
        raise BadInput(f"Line {line}: “expected_findings” is a list of sentences.")
    if len(each) > _MOST_EXPECTED or any(len(one) > MAX_NOTE for one in each):
        raise BadInput(
            f"Line {line} may have up to {_MOST_EXPECTED} “expected_findings”, "
            f"of up to {MAX_NOTE:,} characters each."
        )
    return [*dict.fromkeys(_composed(one).strip() for one in each)]


def _list_in(line: int, column: str, cell: str) -> list[object]:
    if not re.match(r'\s*\[\s*["\]]', cell):
        return [each for each in cell.splitlines() if each.strip()]
    try:
        return list(json.loads(cell, parse_int=str, parse_float=str))
    except (ValueError, RecursionError):
        raise BadInput(f"Line {line}: “{column}” starts as a JSON list, but is not one.") from None
