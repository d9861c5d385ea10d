"""A table's header: below any title, and of one row or several."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, islice, pairwise

from judging.readers.sheets import cells, spellings
from judging.readers.sheets.cells import Row
from tournaments.text.lists import listed

SAMPLE = 50
Spans = Mapping[int, Mapping[int, int]]  # line -> first column of a merged cell -> its last
_UNIT = re.compile(rf"(?:in )?(?:{spellings.UNIT})|[(\[].{{1,20}}[)\]]")
_UNITS_LABEL = re.compile(r"\W*units?\W*", re.IGNORECASE)
_USUAL_TITLE = re.compile(
    r"(?:\w+ )?(?:name|title|type|category|description|status|owner|role|team|department|city"
    r"|country|region|address|e-?mail|contact|item|product|task|code|id|note|comment|remark)s?",
    re.IGNORECASE,
)
# Words that stand in for a number, and so do not make a header of their row.
_EXCUSE = re.compile(
    r"pending|unknown|missing|closed|absent|cancell?ed|broken|error|failed|free|nil|tb[acd]"
    r"|no .*|not .*|n\.?[ad]\.?|[<>~≈].*|[x.*]+",
    re.IGNORECASE,
)


@dataclass
class Header:
    titles: list[str]
    line: int  # its last
    rows: list[list[str]]  # as written, since an export may repeat them on each page


def find(sample: list[Row], spans: Spans, notes: list[str]) -> Header:
    """Find the header in a sample of the first rows that are not empty."""
    first = last = _find_first_wide(sample)
    line, row = sample[first]
    if re.fullmatch(r"\d[\d.,:/TZ+ -]*", cells.get_shown(row[0])) and not has_years(row):
        _name_what_is_above(sample, first, notes)
        notes.append("It seems to have no header, so its columns are numbered.")
        return Header([], line - 1, [])
    while last - first < 2 and _is_continued(sample, first, last, spans):
        last += 1
    while first and last - first < 3 and _names_groups(sample[first - 1], sample[first], spans):
        first -= 1
    _name_what_is_above(sample, first, notes)
    rows = sample[first : last + 1]
    titles = _make_titles(rows, spans, notes)
    following = sample[last + 1 : last + 2]
    if following and _has_units(following[0][1], sample[last + 2 :]):
        rows += following
        pairs = zip(titles, following[0][1], strict=False)
        units = [f"“{title}” {unit}" for title, unit in pairs if unit not in spellings.EMPTY]
        notes.append(f"Line {rows[-1][0]} gives units, and is in no row: {listed(units)}.")
    return Header(titles, rows[-1][0], [row for _, row in rows])


def has_years(row: Sequence[str]) -> bool:
    """Say whether a row's only numbers are years that follow each other."""
    values = [cells.get_shown(cell) for cell in row if spellings.is_value(cell)]
    if len(values) < 2 or not all(map(spellings.YEAR.fullmatch, values)):
        return False
    years = [int(year) for year in dict.fromkeys(values)]
    return len(years) > 1 and all(abs(a - b) == 1 for a, b in pairwise(years))


def could_be_one(row: Sequence[str]) -> bool:
    if any(map(spellings.is_value, row)):
        return has_years(row) or _has_months(row)
    return any(map(spellings.is_word, row)) and not any(map(_EXCUSE.fullmatch, row))


def has_usual_titles(row: Sequence[str]) -> bool:
    usual = sum(bool(_USUAL_TITLE.fullmatch(cell)) for cell in row)
    return usual > 0 and 2 * usual >= cells.count_filled(row)


def find_value_columns(rows: Sequence[Row]) -> set[int]:
    """Find the columns that hold more numbers and dates than words."""
    balance: Counter[int] = Counter()
    for _, row in rows[:8]:
        for n, cell in enumerate(row):
            if cell:
                balance[n] += spellings.is_value(cell) - spellings.is_word(cell)
    return {n for n, lead in balance.items() if lead > 0}


def _has_months(row: Sequence[str]) -> bool:
    values = [cells.split_figure(cell) for cell in row if spellings.is_value(cell)]
    dates = [each for each in values if each.kind == cells.TEXT and each.shown != each.value]
    return len(dates) == len(values) > 2


def _find_first_wide(sample: list[Row]) -> int:
    """A title above the header is narrower than the rows below."""

    def width(row: list[str]) -> int:
        filled = cells.find_filled(row)
        return filled[-1] + 1 if len(filled) > 1 else 1

    widths = [width(row) for _, row in sample]
    # Remarks can outnumber the rows of a short table.
    counted = Counter(reversed(widths))
    if counted.total() - counted[1] > 1 and 4 * counted[1] < 3 * counted.total():
        del counted[1]
    ((usual, _),) = counted.most_common(1)
    least = usual if usual < 4 else usual - 1
    # The first cell of a two-column header can be empty too.
    return next(
        n
        for n, (_, row) in enumerate(sample)
        if widths[n] >= least or (usual == 2 and any(row[1:]))
    )


def _name_what_is_above(sample: list[Row], first: int, notes: list[str]) -> None:
    if any(cells.count_filled(row) > 1 for _, row in sample[:first]):
        notes.append(describe_start(sample[first][0]))


def describe_start(line: int) -> str:
    return f"Its table is taken to start at line {line}, and what is above that is in no row."


def _is_continued(sample: list[Row], first: int, last: int, spans: Spans) -> bool:
    if last + 1 >= len(sample):
        return False
    (line, upper), (next_line, lower) = sample[last], sample[last + 1]
    if next_line != line + 1 or lower == upper or cells.count_filled(lower) < 2:
        return False
    merged = spans.get(line, {})
    if any(all(lower[a : b + 1]) and lower[a + 1 : b + 1] for a, b in merged.items()):
        return could_be_one(lower) and (
            len(merged) > 1
            or _tops_values(lower, sample[last + 2 :])
            or _shares_a_title(upper, lower)
        )
    if not could_be_one(lower) or not _tops_values(lower, sample[last + 2 :]):
        return False
    if _has_units(lower, sample[last + 2 :]) and all(upper[1:]):
        return False
    padded = upper + [""] * (len(lower) - len(upper))
    named = [cell for cell in upper if cell]
    gaps = any(b and not a for a, b in zip(padded[1:], lower[1:], strict=False))
    return gaps or len(set(named)) < len(named) or (not lower[0] and bool(upper[0]))


def _shares_a_title(upper: list[str], lower: list[str]) -> bool:
    """Say whether the lower row repeats a title of the upper, or is empty under one."""
    return any(a and b in ("", a) for a, b in zip(upper, lower, strict=False))


def _tops_values(row: list[str], below: list[Row]) -> bool:
    return any(row[n] for n in find_value_columns(below) if n < len(row))


def _names_groups(upper: Row, lower: Row, spans: Spans) -> bool:
    """Say whether the row above a header names groups of its columns, and is not a title."""
    filled = cells.find_filled(upper[1])
    if upper[0] + 1 != lower[0] or not could_be_one(lower[1]):
        return False
    if any(
        spellings.is_value(c) and not spellings.YEAR.fullmatch(cells.get_shown(c)) for c in upper[1]
    ):
        return False
    start = cells.find_filled(lower[1])[0]
    if len(filled) == 1:
        return filled[0] > start and filled[0] in spans.get(upper[0], {})
    # "Source: ledger" is a detail of the export.
    return filled != [start, start + 1] or upper[1][start] == lower[1][start] or start > 0


def _has_units(row: list[str], below: list[Row]) -> bool:
    """Say whether a row has no values, and has words where the rows below have numbers."""
    over_values = [row[n] for n in find_value_columns(below) if row[n : n + 1]]
    if not any(over_values) or any(map(spellings.is_value, row)):
        return False
    if _UNITS_LABEL.fullmatch(row[0]) or (
        row[0].lower() in spellings.EMPTY and any(map(spellings.is_word, over_values))
    ):
        return True
    filled = [cell for cell in row if cell not in spellings.EMPTY]
    return any(map(_UNIT.fullmatch, over_values)) and len(filled) <= 2 * len(
        [*filter(_UNIT.fullmatch, row)]
    )


def _make_titles(rows: list[Row], spans: Spans, notes: list[str]) -> list[str]:
    """Take the lowest row's titles, after their groups' names if they are not enough alone."""
    width = max(len(row) for _, row in rows)
    padded = [
        [cells.get_shown(c).removesuffix(cells.MERGED) for c in row] + [""] * (width - len(row))
        for _, row in rows
    ]
    *upper, lowest = padded
    if not upper:
        return _spread(lowest, spans.get(rows[0][0], {}))
    used = [any(column) for column in zip(*padded, strict=True)]
    repeated = [n for n, title in enumerate(lowest) if title and lowest.count(title) > 1]
    # CSV has lost its merged cells, so a group's start is known only if a heading stands over it.
    anchored = bool(repeated) and all(row[repeated[0]] for row in upper)
    levels = [
        _spread(
            titles, spans.get(line) or (_reach(titles) if anchored and titles is not lowest else {})
        )
        for (line, _), titles in zip(rows, padded, strict=True)
    ]
    paths = [
        [*dict.fromkeys(filter(None, each))] * used[n]
        for n, each in enumerate(zip(*levels, strict=True))
    ]
    lines = f"Lines {rows[0][0]} to {rows[-1][0]} are its header"
    if not (anchored or any(line in spans for line, _ in rows)):
        notes.append(
            f"{lines}. Which columns the upper headings cover is not known: see the lines."
        )
    elif repeated:
        notes.append(f"{lines}, and each column is named after all that stands over it.")
    else:
        groups = (
            f"“{' '.join(group)}” is over {listed([path[-1] for path in members])}"
            for group, members in groupby(paths, key=lambda path: path[:-1])
            if group
        )
        notes.append("; ".join([lines, *islice(groups, 20)]) + ".")
    return [" ".join(path if repeated else path[-1:]) for path in paths]


def _reach(titles: list[str]) -> dict[int, int]:
    return {start: end - 1 for start, end in pairwise([*cells.find_filled(titles), len(titles)])}


def _spread(titles: list[str], merged: Mapping[int, int]) -> list[str]:
    """Repeat each title over the columns that it is merged across."""
    wide = list(titles)
    for first, last in merged.items():
        for n in range(first + 1, min(last + 1, len(titles))) if first >= 0 else ():
            wide[n] = wide[n] or titles[first]
    return wide
