"""A workbook (xlsx, xls or ods), as its visible sheets show it."""

from __future__ import annotations

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice, repeat

from judging.readers import tables
from judging.readers.formats import OLD_OFFICE
from judging.readers.guards import describe_limit, refuse_if_damaged
from judging.readers.package import Package
from judging.readers.sheets import cells
from judging.readers.sheets.cells import Row
from judging.readers.sheets.spool import Spool
from judging.readers.workbooks.sheet import CellAllowance, Sheet
from rings.errors import BadInput
from tournaments.files.contents import MAX_BYTES, Table
from tournaments.text.lists import from_to, listed, stretches

MAX_UNPACKED = 500_000_000


def read_sheets(content: bytes, most: int = MAX_UNPACKED) -> Iterator[Sheet]:
    """Read each sheet of a workbook that unpacks to no more than `most` bytes."""
    from judging.readers.workbooks import ods, xls, xlsx  # Slow to load, and seldom needed.

    allowance = CellAllowance(characters=2 * most)
    if content.startswith(OLD_OFFICE):
        kind, found = "xls", xls.read_sheets(content, allowance)
    else:
        with refuse_if_damaged("xlsx"):
            package = Package(content)
        if package.unpacked_size > most:
            raise BadInput(describe_limit(most))
        if "mimetype" in package and "[Content_Types].xml" not in package:
            kind, found = "ods", ods.read_sheets(package, allowance)
        else:
            kind, found = "xlsx", xlsx.read_sheets(package, allowance)
    while True:
        with refuse_if_damaged(kind):
            sheet = next(found, None)
        if sheet is None:
            return
        yield sheet


def read_lines(stem: str, content: bytes, found: list[Table], notes: list[str]) -> Iterator[str]:
    """Each sheet gives tables, and also lines with tabs between the cells, to be quoted from."""
    line, hidden = 0, []
    for sheet in read_sheets(content, MAX_BYTES):
        name = _flatten(sheet.name)
        if sheet.hidden:
            hidden.append(f"“{name}”")
        elif not name and not sheet.width:
            notes += _name_unread(sheet)
        else:
            yield f"[Sheet {name}]"
            above = line = line + 1
            rows = Spool(_read_visible(sheet, above))
            for text in _write_lines(sheet, rows, above):
                line += 1
                yield text
            own = list(_write_notes(sheet))
            found += tables.read_sheet(f"{stem} {name}", rows, _find_spans(sheet, above), own)
            notes += [f"Sheet “{name}”: {note}" for note in own]
    if hidden:
        notes.append(f"Hidden sheets are left out: {listed(hidden)}.")


def _read_visible(sheet: Sheet, above: int) -> Iterator[Row]:
    """Read the visible rows, with an empty one or two for each gap. Hidden rows leave no gap."""
    last = 0
    for number, row in sheet.rows():
        empty = (n for n in range(last + 1, number) if n not in sheet.hidden_rows)
        yield from ((above + n, []) for n in islice(empty, 2))
        last = number
        if number in sheet.hidden_rows:
            continue
        if sheet.hidden_columns:
            row = [cell for n, cell in enumerate(row) if n not in sheet.hidden_columns]
        yield above + number, [cell if "\0" in cell else _flatten(cell) for cell in row]


def _find_spans(sheet: Sheet, above: int) -> dict[int, dict[int, int]]:
    """Find the cells that are merged sideways, by line and by visible column."""
    hidden = sorted(sheet.hidden_columns)
    found: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for top, left, _, right in sheet.merges:
        if right > left and left not in sheet.hidden_columns:
            found[above + top][left - bisect(hidden, left)] = right - bisect(hidden, right)
    return dict(found)


def _write_lines(sheet: Sheet, rows: Spool, above: int) -> Iterator[str]:
    """Write a line for each row, even an empty one. Comments stand beside their cells."""
    comments: defaultdict[int, list[str]] = defaultdict(list)
    for (number, column), said in sorted(sheet.comments.items()):
        if number not in sheet.hidden_rows and column not in sheet.hidden_columns:
            place = cells.name_cell(number, column)
            comments[above + number].append(f"[Comment on {place}: {_flatten(said)}]")
    last = above
    for line, row in rows:
        yield from repeat("", line - last - 1)
        last = line
        shown = "\t".join(
            _flatten(cells.get_shown(c)) if "\n" in c else cells.get_shown(c) for c in row
        )
        yield "\t".join([shown.rstrip("\t"), *comments.pop(line, ())])
    yield from chain.from_iterable(comments.values())
    yield from (f"[Text box: {_flatten(said)}]" for said in sheet.boxes)


def _write_notes(sheet: Sheet) -> Iterator[str]:
    if rows := [from_to(each) for each in stretches(sorted(sheet.hidden_rows & sheet.used()))]:
        yield f"Hidden rows are left out, though its totals may count them: {listed(rows)}."
    if columns := sorted(sheet.hidden_columns.intersection(range(sheet.width))):
        yield f"Hidden columns are left out: {listed([cells.name_column(n) for n in columns])}."
    yield from _name_unread(sheet)
    if sheet.struck:
        yield f"Cells that are struck through are read like the rest: {listed(sheet.struck)}."
    if sheet.stretched:
        yield f"Numbers merged across columns are in the first: {listed(sheet.stretched)}."
    if sheet.uncalculated:
        yield (
            f"Formulas that were never calculated are given as written: {sheet.uncalculated:,}. "
            "To get their results, open the file and save it."
        )
    if sheet.rounded:
        yield "Its lines show some numbers rounded, as the sheet does. Tables hold them in full."


def _name_unread(sheet: Sheet) -> Iterator[str]:
    for what, count in sheet.unread.items():
        if count:
            yield f"{what.capitalize()} are left out: {count:,}."


def _flatten(text: str) -> str:
    return " ".join(text.split())
