"""Whether copied lines are in the output of a step that gives text, and not a table."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from judging.evidence import copies
from judging.evidence.index import BadQuery
from judging.evidence.outputs import COUNT, ReadOutput
from tournaments.protocol.quotes import Place, Quotable
from tournaments.protocol.replies import Evidence, EvidenceRow, clip

_SHOWN, _BEFORE = 600, 100  # characters of a long line, and of those before the copied words
# What parts cells, in any notation. Between two digits, a comma or a colon may belong to a number.
_MARKS = re.compile(r"""[|;=\t"'`*()\[\]{}]|(?<!\d)[,:]|[,:](?!\d)""")
_CELLS = re.compile(r"\s*\|\s*|\t|\s{2,}")
_PLACE = re.compile(r"(?:[^:\n]{1,255}:)?\d{1,9}: ")
_BARE_NUMBER = re.compile(r"[\d,.]+")


class _Match(NamedTuple):
    place: Place
    is_alone: bool  # No different line holds the copied words.


def find_lines(copy: str, output: ReadOutput) -> Evidence:
    """Raise `BadQuery` with the first copied line that is not in the output."""
    text, lines = _Text(output), copies.lines_of(copy)
    if len(lines) > 1 and (whole := text.find("\n".join(lines))):
        matches = [whole]
    else:
        matches = [match for line in lines for match in text.match(line)]
        _refuse_scraps(output, lines, matches)
    if not matches:
        return Evidence(mark="uncopied")
    rows = {n: row for match in matches for n, row in _rows(output, match.place)}
    return Evidence(
        mark="lines" if any(match.is_alone for match in matches) else "several",
        rows=tuple(rows[n] for n in sorted(rows) if rows[n].cells[0].strip()),
        total=len(output.rows),
    )


def _refuse_scraps(output: ReadOutput, lines: list[str], matches: list[_Match]) -> None:
    """Refuse single words from different lines, which could be read as one row."""
    scraps = {
        place.line
        for place, _ in matches
        if len(place.words.split()) == 1 and len(output.lines[place.line].split()) > 1
    }
    if len(scraps) > 1:
        raise BadQuery(f"“{clip(' '.join(lines), 80)}” is not one line. Copy whole lines.")


class _Text:
    def __init__(self, output: ReadOutput) -> None:
        self._lines, self._rows = output.lines, output.rows
        shown = "\n".join(output.lines)
        self._as_shown, self._unmarked = Quotable(shown), Quotable(_MARKS.sub(" ", shown))
        self._is_search = shown.startswith(COUNT)

    def match(self, line: str, may_split: bool = True) -> list[_Match]:
        if not any(sign.isalnum() for sign in line):
            return []
        spellings = copies.spellings(line)
        # A line of a file is true under a wrong number, and is shown with its real one.
        if any(row.file for row in self._rows) and (place := _PLACE.match(spellings[-1])):
            spellings += copies.spellings(spellings[-1][place.end() :])
        if found := next(filter(None, map(self.find, spellings)), None) or self._by_cells(line):
            return [found]
        if isinstance(line, copies.Heading):
            return []
        if may_split and (parts := copies.parts(copies.literal(line) or line)):
            return [match for part in parts for match in self.match(_written(part), False)]
        raise BadQuery(f"“{clip(line, 80)}” is not in the output.")

    def find(self, words: str) -> _Match | None:
        if self._is_search and _BARE_NUMBER.fullmatch(words):
            # Any number could be found among the hits and their line numbers.
            is_count = self._lines[0] == COUNT + words.replace(",", "")
            return _Match(Place(0, 0, self._lines[0]), True) if is_count else None
        squeezed = words.split()
        for number, line in enumerate(self._lines):
            if line.split() == squeezed:
                return _Match(Place(number, 0, line), True)
        for text, sought in (self._as_shown, words), (self._unmarked, _MARKS.sub(" ", words)):
            places = (each for each in text.places(sought) if self._keeps_lines(each, words))
            if found := list(islice(places, 50)):
                return _Match(found[0], len({self._rows[each.line].cells for each in found}) == 1)
        return None

    def _keeps_lines(self, place: Place, words: str) -> bool:
        """Refuse the end of one line, run together with the start of the next."""
        before = _MARKS.sub("", self._lines[place.line][: place.column]).strip()
        return "\n" not in place.words or "\n" in words or not before

    def _by_cells(self, line: str) -> _Match | None:
        """Find some of the columns of a table that code has printed."""
        copied = [copies.unwrapped(cell) for cell in _CELLS.split(line) if cell]
        found = []
        for number, row in enumerate(self._rows):
            cells = iter(_CELLS.split(row.cells[0]))
            if len(copied) > 1 and all(cell in cells for cell in copied):
                found.append(Place(number, 0, row.cells[0]))
        return _Match(found[0], len(found) == 1) if found else None


def _written(part: copies.Entry) -> str:
    if isinstance(part, dict):
        part = [each for pair in part.items() for each in pair]
    return part if isinstance(part, str) else " | ".join(map(str, part))


def _rows(output: ReadOutput, place: Place) -> Iterator[tuple[int, EvidenceRow]]:
    """Give the lines that a match spans. Of a long one, the part with the copied words is kept."""
    for number, words in enumerate(place.words.split("\n"), place.line):
        row = output.rows[number]
        text, start = row.cells[0], 0
        if len(text) > _SHOWN and number == place.line:
            start = max(0, place.column - (len(output.lines[number]) - len(text)) - _BEFORE)
        shown = clip(text[start:], max(_SHOWN, len(words) + 2 * _BEFORE))
        yield number, row.model_copy(update={"cells": (f"…{shown}" if start else shown,)})
