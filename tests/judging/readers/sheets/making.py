"""Workbooks made by other people's libraries, and what is read from them.

A cell is a value, or a value and its format. Text that starts with = is a formula.
"""

import csv as csv_module
import io
import json
import zipfile
from dataclasses import dataclass

import openpyxl
import xlwt
from openpyxl.utils import range_boundaries

from judging.readers import formats, plain_text, tables
from judging.readers.workbooks import book
from tournaments.files.chunks import unpack


@dataclass
class Found:
    lines: list
    tables: list  # each is a dict of columns, without `line`
    notes: str
    places: list  # each table's `line` column

    @property
    def table(self):
        (only,) = self.tables
        return only


def read(content):
    notes, found = [], []
    if isinstance(content, str):
        content = content.encode()
    if formats.may_be_workbook(content):
        lines = list(book.read_lines("book", content, found, notes))
    else:
        lines = list(plain_text.read_lines(content, notes))
        found = tables.read_csv("book", lambda: plain_text.read_lines(content, []), notes, ",")
    columns = []
    for table in found:
        rows = [json.loads(row) for piece in table.pieces for row in unpack(piece.data)]
        columns.append({name: [row[n] for row in rows] for n, name in enumerate(table.columns)})
    return Found(lines, columns, "\n".join(notes), [each.pop("line") for each in columns])


def csv(rows):
    csv_module.writer(saved := io.StringIO()).writerows(rows)
    return saved.getvalue().encode()


def xlsx(rows, merges=(), hidden_rows=(), hidden_columns="", hidden_sheet=False, edit=None):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Data"
    for r, c, value, code in _cells(rows):
        sheet.cell(r + 1, c + 1, value).number_format = code
    for merge in merges:
        sheet.merge_cells(merge)
    for row in hidden_rows:
        sheet.row_dimensions[row].hidden = True
    for letter in hidden_columns:
        sheet.column_dimensions[letter].hidden = True
    if hidden_sheet:
        other = book.create_sheet("Rebates")
        other["A1"], other.sheet_state = "secret", "hidden"
    if edit:
        edit(sheet)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def xls(rows, merges=(), hidden_rows=(), hidden_columns="", hidden_sheet=False):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for r, c, value, code in _cells(rows):
        formula = isinstance(value, str) and value.startswith("=")
        style = xlwt.easyxf(num_format_str=code)
        sheet.write(r, c, xlwt.Formula(value[1:]) if formula else value, style)
    for left, top, right, bottom in map(range_boundaries, merges):
        sheet.merged_ranges.append((top - 1, bottom - 1, left - 1, right - 1))
    for row in hidden_rows:
        sheet.row(row - 1).hidden = True
    for letter in hidden_columns:
        sheet.col(ord(letter) - ord("A")).hidden = True
    if hidden_sheet:
        other = book.add_sheet("Rebates")
        other.write(0, 0, "secret")
        other.visibility = 1
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def ods(body, styles="", manifest=""):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "style")
    )
    content = (
        f"<office:document-content {spaces}><office:automatic-styles>{styles}"
        f"</office:automatic-styles><office:body><office:spreadsheet>{body}"
        "</office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "content.xml": content, "META-INF/manifest.xml": manifest})


def zipped(parts):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return saved.getvalue()


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def replaced(content, old, new):
    parts = unzipped(content)
    assert any(old in part for part in parts.values())
    return zipped({name: part.replace(old, new) for name, part in parts.items()})


def _cells(rows):
    for r, row in enumerate(rows):
        for c, cell in enumerate(row):
            if cell is not None:
                yield r, c, *(cell if isinstance(cell, tuple) else (cell, "General"))
