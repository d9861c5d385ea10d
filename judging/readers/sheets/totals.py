"""Rows that add up other rows, and so would be counted twice.

A row is left out of the table only on two signs: its label and its arithmetic, or a label where a
number or date belongs. A formula that adds up its own column is enough. On one sign the row stays,
and is pointed out.
"""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from judging.readers.sheets import cells, spellings
from judging.readers.sheets.cells import Row
from tournaments.text.lists import listed

_MEAN = "average|mean|durchschnitt|moyenne"
_WORDS = (
    r"(?:grand|sub)?[ -]?total[es]?|totaux|totaal|totalt|sum|summe|summa|suma|somme|soma|subtotaal"
    r"|(?:zwischen|gesamt|end)summe|gesamt(?:betrag)?|insgesamt|razem|celkem|toplam|yhteensä|итого|всего"
    rf"|overall|{_MEAN}|合計|小計|総計|合计|小计|总计|總計|합계|소계"
)
_LABEL = re.compile(rf"(?<!\w)(?:{_WORDS})(?!\w)|^(?:all\b|計$)|[合小総总][計计]$", re.IGNORECASE)
_BARE_LABEL = re.compile(rf"\W*(?:{_WORDS})\W*", re.IGNORECASE)
# Below a total, these are worked out from the rows above.
_DERIVED = re.compile(
    r"(?:net|gross|operating)\b.*|(?:amount|balance) due|(?:sales )?tax\b.*"
    r"|(?:vat|gst|mwst|tva)\b.*|median|min(?:imum)?|max(?:imum)?|count|sd|st(?:andar)?d?\.? ?dev.*",
    re.IGNORECASE,
)
_NO_FIGURES = str.maketrans("0123456789", " " * 10)
_FORMULA = f"\0{cells.TOTAL}"
_LABEL_COLUMNS, _MOST_SUSPECTS, _MOST_COLUMNS, _REACH, _SMALL = 3, 5_000, 30, 40, 5_000
Batches = Callable[[], Iterable[list[Row]]]


@dataclass
class _Sums:
    """These are the sums of a stretch of rows that are not under suspicion."""

    rows: int = 0
    columns: defaultdict[int, float] = field(default_factory=lambda: defaultdict(float))

    def add(self, numbers: dict[int, float], rows: int = 1) -> None:
        self.rows += rows
        for n, number in numbers.items():
            self.columns[n] += number


@dataclass
class _Suspect:
    line: int
    numbers: dict[int, float]
    label: str
    evident: bool


def find(batches: Batches, values: set[int], english: bool, notes: list[str]) -> set[int]:
    """Find the lines to leave out. `values` has the columns of numbers and dates."""
    suspects: dict[int, _Suspect] = {}
    count = 0
    ends: list[Row] = []  # the first row and the last
    for batch in batches():
        count += len(batch)
        ends = [(ends or batch)[0], batch[-1]]
        suspects |= {each.line: each for each in _find_suspects(batch, values, english)}
        if len(suspects) > _MOST_SUSPECTS:
            notes.append("Too many rows look like totals to check them. All are in the table.")
            return set()
    if not suspects and count > _SMALL:
        return set()
    stretches = [_Sums()]
    for line, row in chain.from_iterable(batches()):
        if line in suspects:
            stretches.append(_Sums())
        else:
            stretches[-1].add(_read_numbers(row, english))
    sure, unsure = _check(list(suspects.values()), stretches)
    whole = _join(stretches)
    if count <= _SMALL:
        unsure += _find_unlabelled(chain.from_iterable(batches()), {*sure, *unsure}, english)
    if not sure:
        others = (row for row in ends if row[0] not in suspects)
        unsure += [line for line, row in others if _is_half(_read_numbers(row, english), whole)]
    if sure:
        notes.append(
            f"Totals are left out of the table, so that sums are right: {_list_lines(sure)}."
        )
    if unsure:
        notes.append(
            f"These may be totals, but are in the table, so check before you add up: "
            f"{_list_lines(sorted(set(unsure)))}."
        )
    # A pivot table puts each group's sum above its rows, and calls it only by the group's name.
    if doubled := [n for n in unsure if n in suspects and _is_sum(suspects[n].numbers, whole, 3)]:
        notes.append(f"The other rows add up to twice line {doubled[0]}, so some are subtotals.")
    return set(sure)


def _list_lines(lines: list[int]) -> str:
    return f"{'lines' if len(lines) > 1 else 'line'} {listed(lines)}"


def _find_suspects(batch: list[Row], values: set[int], english: bool) -> Iterator[_Suspect]:
    opening = {cell for _, row in batch for cell in row[:_LABEL_COLUMNS]}
    # A large table has few different words, and so they are searched first.
    words = set(" ".join(opening).translate(_NO_FIGURES).split())
    labels = set()
    if any(map(_LABEL.search, words)):
        labels = set(filter(_is_label, opening))
    labelled = False  # the row before
    for line, row in batch:
        by_formula = "\0" in (joined := "\n".join(row)) and f"{_FORMULA}\n" in f"{joined}\n"
        label = ""
        if labels and not labels.isdisjoint(row):
            label = next(cell for cell in row if cell in labels)
        elif not row[0]:
            first = next(filter(None, row))
            label = first if _is_label(first) else ""
        bare = labelled and not row[0] and not any(map(spellings.is_word, row))
        labelled = bool(row[0])
        if label or by_formula or bare:
            # Before the label stand a row's number or its year, which are not added up.
            start = row.index(label) if label else 0
            numbers = {n: x for n, x in _read_numbers(row, english).items() if n >= start}
            if numbers or by_formula:
                misplaced = start in values and bool(_BARE_LABEL.fullmatch(label))
                yield _Suspect(line, numbers, label, by_formula or misplaced)


def _is_label(cell: str) -> bool:
    return len(cell) < 60 and bool(_LABEL.search(cell))


def _find_unlabelled(rows: Iterable[Row], known: set[int], english: bool) -> Iterator[int]:
    """Find sums such as “Q1” below its months, other than the `known` or suspected totals."""
    section, whole, below_total = _Sums(), _Sums(), False
    for line, row in rows:
        numbers = _read_numbers(row, english)
        if numbers and line not in known:
            derived = below_total and _DERIVED.fullmatch(next(filter(None, row))[:60])
            # Few and small numbers add up by chance.
            telling = max(map(abs, numbers.values())) >= 10
            adding = (
                sums.rows + len(numbers) > 3 and _is_sum(numbers, sums) for sums in (section, whole)
            )
            if not (derived or (telling and any(adding))):
                section.add(numbers)
                whole.add(numbers)
                continue
            yield line
        section, below_total = _Sums(), below_total or bool(numbers)


def _read_numbers(row: list[str], english: bool) -> dict[int, float]:
    numbers: dict[int, float] = {}
    for n, cell in enumerate(row):
        if not cell:
            continue
        found = cells.split_figure(cell)
        if found.role == cells.REPEAT:
            continue
        if found.kind == cells.NUMBER:
            numbers[n] = float(found.value)
        elif (number := _read_either_way(found.value, english)) is not None:
            numbers[n] = number
        if len(numbers) == _MOST_COLUMNS:
            break
    return numbers


def _read_either_way(text: str, english: bool) -> float | None:
    if text[:2].isalpha() and text[3:5].isalpha():
        return None
    number = spellings.read_number(text, comma=not english)
    return spellings.read_number(text, comma=english) if number is None else number


def _check(suspects: list[_Suspect], stretches: list[_Sums]) -> tuple[list[int], list[int]]:
    """A stretch stands before each suspect, and one after the last."""
    sure: list[int] = []
    unsure: list[int] = []
    before, after = _Sums(), _join(stretches)
    for n, suspect in enumerate(suspects):
        before.add(stretches[n].columns, stretches[n].rows)
        after.add({k: -x for k, x in stretches[n].columns.items()}, -stretches[n].rows)
        if suspect.label:
            above = _accumulate(reversed(stretches[max(0, n - _REACH) : n + 1]))
            below = _accumulate(stretches[n + 1 : n + 1 + _REACH])
            # One row that equals another proves little, unless it is plainly called a total.
            least = 1 if sure or len(suspects) > 1 or _BARE_LABEL.fullmatch(suspect.label) else 2
            fits = any(
                sums.rows >= least and _adds_up(suspect, sums)
                for group in ((before, after), above, below)
                for sums in group
            )
            certain, likely = fits, not suspect.label.lower().startswith("all")
        else:
            likely = any(_is_sum(suspect.numbers, sums) for sums in (before, stretches[n]))
            certain = likely and (len(suspect.numbers) > 1 or not after.rows)
        if certain or suspect.evident:
            sure.append(suspect.line)
            continue
        if likely:
            unsure.append(suspect.line)
        before.add(suspect.numbers)
        stretches[n].add(suspect.numbers)
    return sure, unsure


def _join(stretches: list[_Sums]) -> _Sums:
    whole = _Sums()
    for stretch in stretches:
        whole.add(stretch.columns, stretch.rows)
    return whole


def _accumulate(stretches: Iterable[_Sums]) -> Iterator[_Sums]:
    sums = _Sums()
    for stretch in stretches:
        sums.add(stretch.columns, stretch.rows)
        yield sums


def _adds_up(suspect: _Suspect, sums: _Sums) -> bool:
    """Shares and prices are not added up, so not every column need fit. The rows may be rounded."""
    mean = re.search(_MEAN, suspect.label, re.IGNORECASE)
    numbers = {n: x for n, x in suspect.numbers.items() if x}
    fitting = sum(
        math.isclose(x, sums.columns.get(n, 0) / (sums.rows if mean else 1), rel_tol=0.002)
        for n, x in numbers.items()
    )
    if _BARE_LABEL.fullmatch(suspect.label) and sums.rows > 1:
        return fitting > 0
    return fitting > 0 and 2 * fitting >= len(numbers) + (sums.rows == 1)


def _is_sum(numbers: dict[int, float], sums: _Sums, times: int = 1) -> bool:
    exact = (math.isclose(times * x, sums.columns.get(n, 0)) for n, x in numbers.items())
    return sums.rows > 1 and any(numbers.values()) and all(exact)


def _is_half(numbers: dict[int, float], whole: _Sums) -> bool:
    """Whatever it is called, a first or last row that is half of the whole adds up the rest."""
    return whole.rows + len(numbers) > 4 and whole.rows > 2 and _is_sum(numbers, whole, times=2)
