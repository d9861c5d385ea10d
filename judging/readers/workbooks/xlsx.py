"""The sheets of an xlsx file, read as a stream.

No library gives a sheet's formats, merged cells, hidden rows and comments without holding the whole
workbook in memory, with an object for every cell that a merged range claims.
"""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from xml.etree.ElementTree import Element

from judging.readers.package import Package
from judging.readers.sheets import cells
from judging.readers.workbooks import sheet, xlsx_parts
from judging.readers.workbooks.sheet import CellAllowance, Merge, Sheet
from judging.readers.workbooks.xlsx_parts import Style, is_on, parse_cell_name
from rings.errors import BadInput

_PLAIN = Style()
_COPIED = " (copied from "


def read_sheets(package: Package, allowance: CellAllowance) -> Iterator[Sheet]:
    if "xl/workbook.bin" in package:
        raise BadInput("This is a binary workbook (xlsb). Save it as xlsx.")
    path = dict(package.find_links("").values()).get("officeDocument", "xl/workbook.xml")
    root, links = package.parse(path), package.find_links(path)
    if not root.tag.endswith("workbook"):
        raise ValueError("it holds no workbook")
    book = _Book(package, root, {kind: to for kind, to in links.values() if to in package})
    for listed in root.iterfind("{*}sheets/{*}sheet"):
        name = xlsx_parts.unescape(listed.get("name", ""))
        found = Sheet(name, allowance, hidden=listed.get("state", "visible") != "visible")
        if not found.hidden:
            link = next((value for key, value in listed.items() if key.endswith("}id")), "")
            if link not in links:
                raise ValueError(f"the sheet “{name[:40]}” is missing")
            _Cells(book, found).read(package.stream(links[link][1]))
            xlsx_parts.add_surroundings(package, links[link][1], found)
        yield found


class _Book:
    def __init__(self, package: Package, root: Element, parts: dict[str, str]) -> None:
        strings, styles = parts.get("sharedStrings"), parts.get("styles")
        self.strings = xlsx_parts.read_strings(package, strings) if strings else []
        listed = xlsx_parts.read_styles(package, styles) if styles else []
        self.styles = {str(n): style for n, style in enumerate(listed)}
        self.from_1904 = any(is_on(e.get("date1904")) for e in root.iterfind("{*}workbookPr"))
        # Programs that cannot calculate save a 0 for each formula, and ask Excel to put it right.
        self.stale = any(is_on(e.get("fullCalcOnLoad")) for e in root.iterfind("{*}calcPr"))


class _Cells:
    def __init__(self, book: _Book, found: Sheet) -> None:
        self.book, self.sheet = book, found
        self._number = 0
        self._shared: dict[str, tuple[str, str, int]] = {}  # a formula, its cell and its column

    def read(self, elements: Iterator[tuple[str, Element]]) -> None:
        for name, element in elements:
            if name == "row":
                self._read_row(element)
                element.clear()
            elif name == "mergeCell":
                first, _, last = element.get("ref", "").partition(":")
                if last:
                    self.sheet.merges.append(Merge(*parse_cell_name(first), *parse_cell_name(last)))
                element.clear()
            elif name == "col" and (is_on(element.get("hidden")) or element.get("width") == "0"):
                start = max(0, int(element.get("min", 1)) - 1)
                columns = range(start, min(int(element.get("max", 0)), sheet.MAX_COLUMNS))
                self.sheet.allowance.spend(len(columns))
                self.sheet.hidden_columns.update(columns)

    def _read_row(self, element: Element) -> None:
        self._number = int(float(element.get("r", self._number + 1)))
        if is_on(element.get("hidden")):
            self.sheet.hidden_rows.add(self._number)
        row: list[str] = []
        column = -1
        for child in element:
            name = child.get("r")
            column = _parse_column(name.rstrip("0123456789")) if name else column + 1
            if not len(child) or not (cell := self._read_cell(child, column)):
                continue
            if column >= len(row):
                row += [""] * (column + 1 - len(row))
            row[column] = cell
        self.sheet.put(self._number, row)

    def _read_cell(self, element: Element, column: int) -> str:
        value, formula, cell = "", None, ""
        for child in element:
            if child.tag.endswith("}v"):
                value = child.text or ""
            elif child.tag.endswith("}f"):
                formula = child
            elif child.tag.endswith("}is"):
                cell = xlsx_parts.read_string(child)
        kind, style = element.get("t", "n"), self.book.styles.get(element.get("s", "0"), _PLAIN)
        if value and not cell:
            cell = self._read_value(value, kind, style)
        if formula is not None:
            written, own_column = self._read_formula(formula, column)
            unsaved = not value and not cell and (kind != "str" or self.book.stale)
            if unsaved or (self.book.stale and value == "0" and kind == "n"):
                cell = self.sheet.formula(written)
            cell = sheet.mark_if_total(cell, written.partition(_COPIED)[0], own_column)
        if kind == "e" and element.get("vm"):
            self.sheet.unread["pictures"] += 1
            return ""
        if style.struck and cell:
            self.sheet.struck.append(cells.name_cell(self._number, column))
        return cell

    def _read_value(self, value: str, kind: str, style: Style) -> str:
        if kind == "s":
            return self.book.strings[int(value)]
        if kind == "b":
            return "true" if is_on(value) else "false"
        if kind == "d" and "-" in value[:5]:
            since = datetime.fromisoformat(value).replace(tzinfo=None) - datetime(1899, 12, 30)
            code = "yyyy-mm-dd" if style.code == "General" else style.code
            return self.sheet.number(since.total_seconds() / 86_400, code, False)
        if kind != "n" or (len(value) > 15 and value.isdigit() and style.code in ("General", "0")):
            return xlsx_parts.unescape(value)
        return self.sheet.number(float(value), style.code, self.book.from_1904)

    def _read_formula(self, element: Element, column: int) -> tuple[str, int]:
        """Read a formula and the column that it was written for. Copies store only the first."""
        if element.get("t") != "shared":
            return element.text or "", column
        key = element.get("si", "")
        if element.text:
            self._shared[key] = element.text, cells.name_cell(self._number, column), column
            return element.text, column
        written, origin, own_column = self._shared.get(key, ("?", "?", column))
        return f"{written[:200]}{_COPIED}{origin})", own_column


@lru_cache(maxsize=1024)
def _parse_column(letters: str) -> int:
    return parse_cell_name(f"{letters}1")[1]
