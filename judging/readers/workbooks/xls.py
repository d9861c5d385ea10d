"""The sheets of an xls file, as Excel saved them until 2007."""

from __future__ import annotations

import io
import re
import struct
from collections import Counter
from collections.abc import Iterator

import olefile
import xlrd

from judging.readers.documents.notation import mark_power
from judging.readers.guards import HAS_PASSWORD
from judging.readers.sheets import cells
from judging.readers.workbooks import number_formats, sheet
from judging.readers.workbooks.sheet import CellAllowance, Merge, Sheet
from rings.errors import BadInput

_BEGIN, _FILE_PASSWORD, _OBJECT, _FORMULA = 0x809, 0x2F, 0x5D, 0x06
_OBJECTS = {6: "text boxes", 8: "pictures"}
_EMPTY_RESULT = re.compile(rb"\x03.{5}\xff\xff", re.DOTALL)
_CHART = b"\x20\0"


def read_sheets(content: bytes, allowance: CellAllowance) -> Iterator[Sheet]:
    stream = _read_stream(content)
    unread = _survey(stream)
    book = xlrd.open_workbook(
        file_contents=stream,
        logfile=io.StringIO(),
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
    )
    for number in range(book.nsheets):
        source = book.sheet_by_index(number)
        allowance.spend(source.nrows + sum(map(source.row_len, range(source.nrows))))
        found = Sheet(sheet.clean_text(source.name), allowance, hidden=bool(source.visibility))
        if not found.hidden:
            _fill(found, source, book)
        book.unload_sheet(number)
        yield found
    # The library gives no drawings, so they are counted for the workbook as a whole.
    yield Sheet("", allowance, unread=unread)


def _read_stream(content: bytes) -> bytes:
    """Find the workbook's stream. xlrd would never return from sectors that form a circle."""
    sectors, short_sectors = struct.unpack_from("<HH", content, 30)
    tables = max(struct.unpack_from("<I", content, at)[0] for at in (44, 64, 72))
    if sectors not in (9, 12) or short_sectors != 6 or tables > len(content) // 512:
        raise ValueError("its header is damaged")
    with olefile.OleFileIO(io.BytesIO(content)) as packed:
        if packed.exists("EncryptedPackage"):
            raise BadInput(HAS_PASSWORD)
        for name in filter(packed.exists, ("Workbook", "Book")):
            if max(packed.get_size(name), getattr(packed.root, "size", 0)) > len(content):
                raise ValueError("it is cut short")
            return packed.openstream(name).read()
    raise BadInput("This old Office file is no workbook. Save it as DOCX, PPTX or PDF.")


def _survey(stream: bytes) -> Counter[str]:
    found: Counter[str] = Counter()
    at = 0
    while at + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, at)
        start, at = at + 4, at + 4 + size
        if kind == _FILE_PASSWORD:
            raise BadInput(HAS_PASSWORD)
        if kind == _BEGIN and stream[start + 2 : start + 4] == _CHART:
            found["charts"] += 1
        elif kind == _OBJECT and size > 5 and stream[start + 4] in _OBJECTS:
            found[_OBJECTS[stream[start + 4]]] += 1
        elif kind == _FORMULA and _EMPTY_RESULT.match(stream, start + 6):
            found["formulas whose saved result is empty"] += 1
    return found


def _fill(found: Sheet, source: xlrd.sheet.Sheet, book: xlrd.book.Book) -> None:
    found.merges = [Merge(a + 1, c, b, d - 1) for a, b, c, d in source.merged_cells]
    found.hidden_rows = {n + 1 for n, row in source.rowinfo_map.items() if row.hidden}
    found.hidden_columns = {n for n, column in source.colinfo_map.items() if column.hidden}
    for (row, column), note in source.cell_note_map.items():
        found.comments[row + 1, column] = sheet.clean_text(note.text)
    for number in range(source.nrows):
        columns = range(source.row_len(number))
        found.put(number + 1, [_read_cell(found, source, book, number, n) for n in columns])


def _read_cell(
    found: Sheet, source: xlrd.sheet.Sheet, book: xlrd.book.Book, row: int, n: int
) -> str:
    kind = source.cell_type(row, n)
    if kind in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
        return ""
    value, style = source.cell_value(row, n), book.xf_list[source.cell_xf_index(row, n)]
    if style.font_index < len(book.font_list) and book.font_list[style.font_index].struck_out:
        found.struck.append(cells.name_cell(row + 1, n))
    if kind == xlrd.XL_CELL_TEXT:
        return _read_string(str(value), source.rich_text_runlist_map.get((row, n), []), book)
    if kind == xlrd.XL_CELL_BOOLEAN:
        return "true" if value else "false"
    if kind == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(int(value), "#VALUE!")
    key = style.format_key
    code = book.format_map[key].format_str if key in book.format_map else ""
    code = sheet.clean_text(code or number_formats.BUILT_IN.get(key, "General"))
    return found.number(float(value), code, bool(book.datemode))


def _read_string(value: str, runs: list[tuple[int, int]], book: xlrd.book.Book) -> str:
    """Mark the superscripts in a string. `runs` says where each font starts."""
    for start, font in sorted(runs, reverse=True)[:100]:
        if font < len(book.font_list) and book.font_list[font].escapement == 1:
            end = min((at for at, _ in runs if at > start), default=len(value))
            value = value[:start] + mark_power(value[start:end]) + value[end:]
    return sheet.clean_text(value)
