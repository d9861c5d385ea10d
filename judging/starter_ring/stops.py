"""Finds the list of stops in a task, or says exactly why it cannot."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from judging.failures import Unsuitable
from judging.starter_ring import lines
from judging.starter_ring.lines import BadLine, Header, Row
from judging.starter_ring.tours import Stop, name_key
from tournaments.protocol.replies import clip

MIN_STOPS, MAX_STOPS = 3, 200
MAX_NAME = 80
MAX_COORDINATE = 1e9

_FORM = "Write one stop a line as name, x, y, like “Bakery, 3, 4.5”."
_SCOPE = "This Ring only puts stops in order. Other questions need a Ring of models."
_IF_A_TITLE = "If it is a title or a remark, end it with a colon or delete it."

# Blank lines, empty rows, table rules, code fences and a spreadsheet's "sep=;".
_FILLER = re.compile(r"[\s,;|:=_*+\"—─-]*|```\w*|sep=.")
_COORDINATES = re.compile(
    r"[,;|\t][\s\"(]*[+-]?\.?\d[\w.]*[\s\")]*(?:[,;|\t]|$)"  # a cell that is a number
    r"|(?<![\w.:/-])[+-]?\d[\d.]*(?:[,;] ?| )[+-]?\.?\d"  # or two numbers in a row
)
_GROUPED = re.compile(r"[+-]?(?!0)\d{1,3}[.,]\d{3}")
_YEAR = re.compile(r"(?:19|20)\d\d")
_DATE = re.compile(rf"(?<=[^\W\d] )\d\d?(?:st|nd|rd|th)?,? {_YEAR.pattern}\b")
_DEGREES = re.compile(r"(?<![^\W_])lat(?:itude)?(?![^\W_])", re.I)
_SENTENCE_END = re.compile(r"[\w)][?!.。？！؟]+$")


class _Line(NamedTuple):
    number: int
    text: str

    def refuse(self, cause: str, advice: str = _FORM) -> Unsuitable:
        shown = clip(" ".join(self.text.split()), 60)
        return Unsuitable(f"Line {self.number} (“{shown}”) {cause}. {advice}".strip())


def read_stops(text: str) -> list[Stop]:
    """The task's stops, in the order given. Raises `Unsuitable` sooner than guess or drop one."""
    rows, unread, header_at = _sort_lines(text)
    if len(rows) < MIN_STOPS:
        raise _too_few(rows, unread)
    _leave_nothing_out(rows, unread, header_at)
    _doubt_loose_names(rows)
    stops = _stops(rows)
    if len(stops) < MIN_STOPS:
        raise _count_too_low(len(stops))
    if len(stops) > MAX_STOPS:
        raise Unsuitable(
            f"This Ring orders up to {MAX_STOPS} stops, and the task has {len(stops)}."
        )
    _refuse_wishes(stops, unread)
    return stops


def _refuse_wishes(stops: Sequence[Stop], unread: Iterable[_Line]) -> None:
    """Words about a stop would go unheeded. The first may be named, since every trip starts there.

    A name such as "A" or "12" is also an ordinary word, so it shows nothing.
    """
    start, *others = (name_key(stop.name) for stop in stops)
    telling = {name for name in others if len(name) > 2 and not name.isdigit()}
    longest_first = sorted({start, *telling}, key=len, reverse=True)
    names = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)")
    for line in unread:
        if telling.intersection(names.findall(name_key(line.text))):
            raise line.refuse(
                "speaks of a stop, and this Ring reads only names and coordinates",
                "Delete the line, and put the starting point first.",
            )


def _too_few(rows: dict[_Line, Row], unread: dict[_Line, str]) -> Unsuitable:
    suspects = [line for line in unread if _has_coordinates(line.text) and len(line.text) < 100]
    if len(rows) + len(suspects) >= MIN_STOPS:
        return suspects[0].refuse(unread[suspects[0]], _FORM if rows else f"{_FORM} {_SCOPE}")
    # One stray pair of numbers, as in "What happened on May 8, 1945", does not make a list.
    if len(rows) > 1 or any(row.gap for row in rows.values()):
        return _count_too_low(len(rows))
    return Unsuitable(f"The task has no list of stops. {_FORM} {_SCOPE}")


def _count_too_low(count: int) -> Unsuitable:
    return Unsuitable(
        f"A round trip needs at least {MIN_STOPS} stops, and the task has {count}. {_FORM} {_SCOPE}"
    )


def _sort_lines(text: str) -> tuple[dict[_Line, Row], dict[_Line, str], int]:
    """The lines that are stops, those that are not (with the cause), and the header's number."""
    rows: dict[_Line, Row] = {}
    unread: dict[_Line, str] = {}
    header: Header | None = None
    header_at = 0
    for number, written in enumerate(text.splitlines(), 1):
        line = _Line(number, lines.tidy(written))
        if _FILLER.fullmatch(line.text):
            # The row above a table's rule is its header, in whatever language.
            if not rows and "|" in line.text and "-" in line.text:
                unread = {k: v for k, v in unread.items() if k.number != number - 1}
            continue
        if found := lines.read_header(line.text):
            if _DEGREES.search(line.text):
                raise line.refuse(
                    "has latitude, and this Ring measures on a flat grid",
                    "Give x and y in one unit of length, such as kilometres.",
                )
            if not rows:
                header, header_at = found, number
            if found == header:
                continue
        try:
            rows[line] = lines.read_row(line.text, header)
        except BadLine as cause:
            unread[line] = str(cause)
    return rows, unread, header_at


def _leave_nothing_out(rows: dict[_Line, Row], unread: dict[_Line, str], header_at: int) -> None:
    """Words may stand around the list, but none that could be a mistyped stop."""
    first, last = min(rows), max(rows)
    spacing = min(below.number - above.number for above, below in pairwise(rows))
    for line, cause in unread.items():
        text = line.text.rstrip("*_ \t")
        if _has_coordinates(text):
            raise line.refuse(cause)
        if text.endswith(":") or text.startswith("#") or line.number < header_at:
            continue
        touches = line.number in (first.number - spacing, last.number + spacing)
        if first < line < last or _may_be_a_stop(line, first, touches, header_at > 0):
            raise line.refuse(cause, f"{_FORM} {_IF_A_TITLE}")


def _may_be_a_stop(line: _Line, first: _Line, touches: bool, under_header: bool) -> bool:
    """For a line without coordinates, above or below the list."""
    # A request may describe its columns in brackets.
    text = re.sub(r" \([^(]*\)$", "", line.text)
    words = text.split()
    if touches and lines.has_bullet(text) and lines.has_bullet(first.text):
        return True
    separator, cells = lines.cells(text[: lines.MAX_LINE])
    if separator != " " and len(cells) >= 3 and all(" " not in cell for cell in cells[1:]):
        return touches or all(cells)
    if len(words) > 5 or _SENTENCE_END.search(text):
        return False
    return touches and (line > first or under_header or (len(words) == 2 and text[-1].isdigit()))


def _has_coordinates(text: str) -> bool:
    return bool(_COORDINATES.search(_DATE.sub("date", text[: lines.MAX_LINE])))


def _doubt_loose_names(rows: dict[_Line, Row]) -> None:
    """Where only a space follows a name, its own last word may have passed for x."""
    loose = {line: row for line, row in rows.items() if not row.gap}
    regular = sum(bool(row.gap) and row.gap == row.mid for row in rows.values())
    years = sum(bool(_YEAR.fullmatch(value)) for row in rows.values() for value in (row.x, row.y))
    ends = min(rows), max(rows)
    for line, row in rows.items():
        if re.match(r"#+ |//", line.text):
            raise line.refuse("could be a stop or a comment", "Delete the line, or the mark.")
        if line in loose and line in ends:
            dated = years == 1 and _YEAR.fullmatch(row.y)
            if dated or (len(loose) == 1 and len(row.name.split()) > 2):
                raise line.refuse(
                    "could be a stop or a title",
                    "If it is a stop, put a comma after its name. If not, delete it.",
                )
        if (line in loose and row.mid and 3 * regular >= 2 * len(rows)) or (
            row.mid == "," and row.gap in (";", "|", "\t") and 2 * regular > len(rows)
        ):
            raise line.refuse("lacks a number, or is not separated like the other lines")
    stems = [re.fullmatch(rf"(.+) {lines.NUMBER}", row.name) for row in loose.values()]
    # "Gate 1", "Gate 2" are names. "Depot 0", "Bakery 3" on every line are a third column.
    if len(loose) == len(rows) == len({stem[1] for stem in stems if stem}):
        raise min(rows).refuse("has more than two numbers")


def _stops(rows: dict[_Line, Row]) -> list[Stop]:
    decimal_commas = _uses_decimal_commas(list(rows.values()))
    ends = min(rows), max(rows)
    seen: dict[str, tuple[_Line, Stop]] = {}
    for line, row in rows.items():
        if len(row.name) > MAX_NAME:
            raise line.refuse(f"has a name of more than {MAX_NAME} characters", "Shorten it.")
        if not decimal_commas and not row.gap and row.mid == "," and "," in row.y:
            raise line.refuse("has more than two numbers")
        x, y = (_number(line, value, decimal_commas) for value in (row.x, row.y))
        stop = Stop(row.name, x, y)
        if _is_total(stop, [other for _, other in seen.values()]):
            raise line.refuse("is the sum of the lines above", "Delete it, or rename the stop.")
        earlier, twin = seen.setdefault(name_key(row.name), (line, stop))
        # People often close the list with the way home.
        way_home = twin[1:] == stop[1:] and (earlier, line) == ends
        if earlier != line and not way_home:
            raise line.refuse(
                f"repeats the name on line {earlier.number}", "Give each stop a name of its own."
            )
    return [stop for _, stop in seen.values()]


def _is_total(stop: Stop, above: Sequence[Stop]) -> bool:
    return (
        name_key(stop.name) in ("total", "totals", "sum", "grand total")
        and len(above) > 1
        and math.isclose(stop.x + stop.y, sum(other.x + other.y for other in above), abs_tol=0.01)
    )


def _uses_decimal_commas(rows: Sequence[Row]) -> bool:
    return any(
        value.rfind(",") > value.rfind(".") and not _GROUPED.fullmatch(value)
        for row in rows
        for value in ((row.x, row.y) if row.gap or row.mid != "," else (row.x,))
    )


def _number(line: _Line, written: str, decimal_commas: bool) -> float:
    # 1,200 is a decimal only beside clear decimal commas, and there 1.200 may be twelve hundred.
    if _GROUPED.fullmatch(written) and ("," in written) != decimal_commas:
        whole, part = re.split("[.,]", written)
        raise line.refuse(
            f"has {written}, whose mark could be for thousands or for decimals",
            f"Write {whole}{part} or {whole}.{part}0.",
        )
    thousands = "." if written.rfind(",") > written.rfind(".") else ","
    value = float(written.replace(thousands, "").replace(",", ".").replace("∞", "inf"))
    if math.isnan(value) or abs(value) > MAX_COORDINATE:
        raise line.refuse(
            f"has {clip(written, 20)} as a coordinate",
            "Use numbers between minus and plus one billion.",
        )
    return value
