"""Rows that add up other rows, and so would be counted twice.

A row is left out of the table only on proof: a formula that adds up its own column, or a label that
is nothing but the word, on a row that adds up. Any other row that may be a total stays, marked.
"""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import chain

from judging.readers.sheets import cells, spellings
from judging.readers.sheets.cells import Row
from tournaments.text.lists import listed

MARK = "may_be_total"
_MEAN = "average|mean|durchschnitt|moyenne"
_WORDS = (
    r"(?:grand|sub)?[ -]?total[es]?|totaux|totaal|totalt|sum|summe|summa|somme|subtotaal"
    r"|(?:zwischen|gesamt|end)summe|gesamt(?:betrag)?|insgesamt|razem|celkem|toplam|yhteensä|итого|всего"
    rf"|overall|{_MEAN}|合計|小計|総計|合计|小计|总计|總計|합계|소계"
)
# Suma and Soma are also people's names, so they are never proof.
_LABEL = re.compile(rf"(?<!\w)(?:{_WORDS}|s[uo]ma)(?!\w)|[合小総总][計计]$", re.IGNORECASE)
_BARE_LABEL = re.compile(rf"\W*(?:{_WORDS})\W*", re.IGNORECASE)
_NO_FIGURES = str.maketrans("0123456789", " " * 10)
_FORMULA = f"\0{cells.TOTAL}\n"
_LABEL_COLUMNS, _MOST_COLUMNS, _SMALL = 3, 30, 5_000
Batches = Callable[[], Iterable[list[Row]]]
Numbers = dict[int, float]  # by column


@dataclass
class Totals:
    proven: set[int] = field(default_factory=set)  # lines
    possible: set[int] = field(default_factory=set)


@dataclass
class _Sums:
    rows: int = 0
    columns: defaultdict[int, float] = field(default_factory=lambda: defaultdict(float))

    def add(self, numbers: Numbers) -> None:
        self.rows += 1
        for n, number in numbers.items():
            self.columns[n] += number

    def bear_out(self, label: str, numbers: Numbers) -> bool:
        """Shares and prices are not added up, so one column is enough. The rows may be rounded."""
        parts = self.rows if re.search(_MEAN, label, re.IGNORECASE) else 1
        found = ((x, self.columns.get(n, 0) / (parts or 1)) for n, x in numbers.items() if x)
        return any(math.isclose(*pair, rel_tol=0.002) for pair in found)

    def equal(self, numbers: Numbers, times: int = 1) -> bool:
        # Few and small numbers add up by chance.
        telling = (
            self.rows > 1 and self.rows + len(numbers) > 3 and max(map(abs, numbers.values())) >= 10
        )
        return telling and all(
            math.isclose(times * x, self.columns.get(n, 0)) for n, x in numbers.items()
        )


def find(batches: Batches, values: set[int], english: bool, notes: list[str]) -> Totals:
    """Find the totals among a table's rows. `values` has the columns of numbers and dates."""
    labels: dict[int, str] = {}
    count = 0
    for batch in batches():
        count += len(batch)
        labels |= _find_labels(batch)
    if not labels and count > _SMALL:
        return Totals()
    found = _add_up(chain.from_iterable(batches()), labels, values, english)
    if found.proven:
        notes.append(f"Totals are left out of the table: {_list_lines(found.proven)}.")
    if found.possible:
        notes.append(
            f"These may be totals, but are in the table, with “true” under {MARK}, so check "
            f"before you add up: {_list_lines(found.possible)}."
        )
    return found


def _list_lines(lines: set[int]) -> str:
    return f"{'lines' if len(lines) > 1 else 'line'} {listed(sorted(lines))}"


def _find_labels(batch: list[Row]) -> dict[int, str]:
    """Give each row's label that speaks of a total. A row with a sum's formula gets `_FORMULA`."""
    opening = {cell for _, row in batch for cell in row[:_LABEL_COLUMNS]}
    # A large table has few different words, and so they are searched first.
    words = set(" ".join(opening).translate(_NO_FIGURES).split())
    known = set(filter(_is_label, opening)) if any(map(_LABEL.search, words)) else set()
    labels = {}
    for line, row in batch:
        if "\0" in (joined := "\n".join(row)) and _FORMULA in f"{joined}\n":
            labels[line] = _FORMULA
        elif known and not known.isdisjoint(row):
            labels[line] = next(cell for cell in row if cell in known)
        elif not row[0] and _is_label(first := next(filter(None, row))):
            labels[line] = first
    return labels


def _is_label(cell: str) -> bool:
    return len(cell) < 60 and bool(_LABEL.search(cell))


def _add_up(rows: Iterable[Row], labels: dict[int, str], values: set[int], english: bool) -> Totals:
    found = Totals()
    # The rows since the last total, all that are plainly data, and those with the doubtful too.
    section, plain, kept = _Sums(), _Sums(), _Sums()
    first: tuple[int, str, Numbers] | None = None  # A total may stand above its rows.
    for line, row in rows:
        label = labels.get(line, "")
        # Before the label stand a row's number or its year, which are not added up.
        start = row.index(label) if label and label in row else 0
        numbers = _read_numbers(row, start, english)
        if not numbers and label != _FORMULA:
            continue
        first = first or (line, label, numbers)
        fits = (sums.bear_out(label, numbers) for sums in (section, plain, kept))
        if label == _FORMULA or (_BARE_LABEL.fullmatch(label) and (start in values or any(fits))):
            found.proven.add(line)
        elif label or section.equal(numbers) or plain.equal(numbers):
            found.possible.add(line)
            kept.add(numbers)
        else:
            for sums in (section, plain, kept):
                sums.add(numbers)
            continue
        section = _Sums()
    if first and _BARE_LABEL.fullmatch(first[1]) and plain.bear_out(*first[1:]):
        found.proven.add(first[0])
    elif first and not first[1] and plain.equal(first[2], times=2):
        found.possible.add(first[0])
    found.possible -= found.proven
    return found


def _read_numbers(row: list[str], start: int, english: bool) -> Numbers:
    numbers: Numbers = {}
    for n, cell in enumerate(row[start:], start):
        if not cell or (found := cells.split_figure(cell)).role == cells.REPEAT:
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
