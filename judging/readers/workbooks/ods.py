"""The sheets of an OpenDocument file, which stores each cell both as a value and as it is shown."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from judging.readers.documents.notation import mark_power
from judging.readers.guards import HAS_PASSWORD
from judging.readers.package import Package
from judging.readers.sheets import cells
from judging.readers.workbooks import dates, sheet
from judging.readers.workbooks.sheet import CellAllowance, Merge, Sheet
from rings.errors import BadInput

_OFFICE, _TABLE, _STYLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "table", "style", "text")
)
_TIME = re.compile(r"(-?)PT(\d{1,7})H(\d\d?)M(\d\d?(?:\.\d+)?)S")
_CODE = re.compile(r"0\d+|\d+(?:-\d+)+")


def read_sheets(package: Package, allowance: CellAllowance) -> Iterator[Sheet]:
    manifest = "META-INF/manifest.xml"
    if manifest in package and b"encryption-data" in package.read(manifest):
        raise BadInput(HAS_PASSWORD)
    hidden_styles, raised_styles = set(), set()
    found, row, column = Sheet("", allowance), 1, 0
    for name, element in package.stream("content.xml"):
        if name == "style":
            if any(each.get(f"{_TABLE}display") == "false" for each in element):
                hidden_styles.add(element.get(f"{_STYLE}name", ""))
            if any(re.match("super|[1-9]", e.get(f"{_STYLE}text-position", "")) for e in element):
                raised_styles.add(element.get(f"{_STYLE}name", ""))
        elif name == "span" and element.get(f"{_TEXT}style-name") in raised_styles:
            element.text = mark_power(element.text or "")
        elif name == "frame":
            _add_frame(found, element)
        elif name == "table-column":
            start, column = column, min(column + _count(element, "columns"), sheet.MAX_COLUMNS)
            if _is_hidden(element):
                allowance.spend(column - start)
                found.hidden_columns.update(range(start, column))
        elif name == "table-row":
            row = _add_rows(found, element, row)
            element.clear()
        elif name == "table":
            found.name = sheet.clean_text(element.get(f"{_TABLE}name", ""))
            found.hidden = element.get(f"{_TABLE}style-name") in hidden_styles
            yield found
            found, row, column = Sheet("", allowance), 1, 0
            element.clear()


def _count(element: Element, what: str, how: str = "repeated") -> int:
    return max(1, int(element.get(f"{_TABLE}number-{what}-{how}", 1)))


def _is_hidden(element: Element) -> bool:
    return element.get(f"{_TABLE}visibility", "visible") != "visible"


def _add_frame(found: Sheet, frame: Element) -> None:
    if (box := frame.find("{*}text-box")) is not None:
        found.boxes.append(_read_paragraphs(box))
    else:
        found.unread["pictures" if frame.find("{*}object") is None else "charts"] += 1


def _add_rows(found: Sheet, element: Element, number: int) -> int:
    """Add a row as often as it is repeated, and give the next row's number."""
    row: list[str] = []
    column = 0
    for child in element:
        times = _count(child, "columns")
        if cell := _read_cell(found, child, column):
            if column + times > sheet.MAX_COLUMNS:
                raise ValueError(f"row {number} is too long")
            row += [""] * (column - len(row)) + [cell] * times
        if column < sheet.MAX_COLUMNS:
            for comment in child.iterfind(f"{_OFFICE}annotation"):
                found.comments[number, column] = _read_paragraphs(comment)
        height, width = _count(child, "rows", "spanned"), _count(child, "columns", "spanned")
        if height * width > 1:
            found.merges.append(Merge(number, column, number + height - 1, column + width - 1))
        column += times
    end = number + _count(element, "rows")
    if not row:  # Empty rows are repeated by the million.
        return end
    for each in range(number, end):
        found.put(each, row)
        if _is_hidden(element):
            found.hidden_rows.add(each)
    return end


def _read_cell(found: Sheet, element: Element, column: int) -> str:
    shown, kind = _read_paragraphs(element), element.get(f"{_OFFICE}value-type")
    formula = element.get(f"{_TABLE}formula", "").partition("=")[2]
    formula = re.sub(r"\[\.|\]|(?<=:)\.", "", formula).replace(";", ",")
    if kind in ("float", "percentage", "currency") and not _CODE.fullmatch(shown):
        value = float(element.get(f"{_OFFICE}value", 0)) * (100 if kind == "percentage" else 1)
        if not math.isfinite(value):
            return "#NUM!"
        exact = f"{value:.15g}"
        unit = "%" if kind == "percentage" else element.get(f"{_OFFICE}currency", "")
        lost = re.sub(r"\D", "", exact).strip("0") not in re.sub(r"\D", "", shown or exact)
        found.rounded = found.rounded or lost
        role = cells.ROUNDED if lost else ""
        cell = cells.make_figure(shown or exact, cells.NUMBER, exact, sheet.clean_text(unit), role)
        return sheet.mark_if_total(cell, formula, column)
    if kind == "date":
        moment = sheet.clean_text(element.get(f"{_OFFICE}date-value", shown))
        return moment.replace("T", " ").removesuffix(" 00:00:00")
    if kind == "time" and (time := _TIME.fullmatch(element.get(f"{_OFFICE}time-value", ""))):
        days = (int(time[2]) * 3600 + int(time[3]) * 60 + float(time[4])) / 86_400
        code = "[h]:mm:ss" if time[1] or days >= 1 else "h:mm:ss"
        return dates.make_cell(-days if time[1] else days, code, False)
    if kind == "boolean":
        return "true" if element.get(f"{_OFFICE}boolean-value") == "true" else "false"
    if formula and not kind and element.find(f"{_TEXT}p") is None:
        return sheet.mark_if_total(found.formula(formula), formula, column)
    return shown


def _read_paragraphs(element: Element) -> str:
    return sheet.clean_text("\n".join(map(_read_words, element.iterfind(f"{_TEXT}p"))))


def _read_words(element: Element) -> str:
    if element.tag in (f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break"):
        return " "
    return (element.text or "") + "".join(
        _read_words(child) + (child.tail or "") for child in element
    )
