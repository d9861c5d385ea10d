"""The rows of a table that are data: no titles, headers, totals or remarks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain, islice

from judging.readers.sheets import cells, headers, spellings, totals
from judging.readers.sheets.cells import Row
from judging.readers.sheets.layout import Area
from tournaments.text.lists import listed

_REMARK = re.compile(r"(?:sources?|notes?|quelle)\b ?:|[*#†©]\D|\(\d+ rows?\b", re.IGNORECASE)
_MOST_REMARKS = 30


class Body:
    def __init__(self, area: Area, spans: headers.Spans, english: bool) -> None:
        self.english = english
        self.notes: list[str] = []
        self._rows = area.rows
        sample = list(islice((row for row in area.rows if row[1]), headers.SAMPLE))
        own_spans = {
            line: {a - area.column: b - area.column for a, b in spans[line].items()}
            for line, _ in sample
            if line in spans
        }
        self.header = headers.find(sample, own_spans, self.notes)
        self.corner = f"line {sample[0][0]}"
        if area.column:
            self.corner += f" (column {cells.name_column(area.column)})"
        self._left_out: set[int] = set()
        self.possible_totals: set[int] = set()
        self._wide: dict[int, list[str]] = {}  # by line
        if cells.count_filled(self.header.titles) != 1:
            opening = [row for row in sample if row[0] > self.header.line]
            values = headers.find_value_columns(opening)
            found = totals.find(self.batches, values, english, self.notes)
            self._left_out, self.possible_totals = found.proven, found.possible
            if any(cells.count_filled(row) > 1 for _, row in opening):
                self._leave_out_remarks(values)
        if spans:
            self._spread_words(spans, area.column)

    def batches(self) -> Iterator[list[Row]]:
        above, repeated, left_out = self.header.line, self.header.rows, self._left_out
        for batch in self._rows.batches():
            if data := [
                (line, self._wide.get(line, row))
                for line, row in batch
                if row and line > above and row not in repeated and line not in left_out
            ]:
                yield data

    def _spread_words(self, spans: headers.Spans, column: int) -> None:
        """“Leave”, merged from Monday to Friday, holds for each day. A lone one is a heading."""
        titles = self.header.titles
        for line, row in chain.from_iterable(self.batches()):
            if line not in spans or cells.count_filled(row) < 2:
                continue
            wide = row + [""] * (len(titles) - len(row))
            for first, last in spans[line].items():
                start = first - column
                if 0 < start < len(row) and spellings.is_word(row[start]):
                    for n in range(start + 1, min(last - column + 1, len(titles))):
                        if titles[n] not in ("", titles[start]):
                            wide[n], self._wide[line] = row[start], wide
        if lines := listed(list(self._wide)):
            self.notes.append(f"Lines with text merged across columns, and so in each: {lines}.")

    def _leave_out_remarks(self, values: set[int]) -> None:
        """Leave out lone cells at the end, but only if something sets them apart from the data."""
        remarks: list[Row] = []
        lone: list[Row] = []
        for line, row in reversed(self._rows.latest[-_MOST_REMARKS:]):
            filled = [(n, cell) for n, cell in enumerate(row) if cell]
            if line <= self.header.line:
                break
            if not row or line in self._left_out:
                remarks, lone = remarks + lone, []
                continue
            if len(filled) > 1 or not spellings.is_word(filled[0][1]):
                break
            lone.append((line, row))
            if filled[0][0] in values or _REMARK.match(filled[0][1]) or row[0] == "```":
                remarks, lone = remarks + lone, []
        self._left_out.update(line for line, _ in remarks)
        if named := [line for line, row in reversed(remarks) if row[0] != "```"]:
            self.notes.append(f"Lines taken as remarks, and in no row: {listed(named)}.")
