import io
import struct

import pytest
import xlsxwriter
from PIL import Image

from judging.readers import read_file
from rings.errors import BadInput
from tests.judging.readers.sheets.making import ods, read, replaced, xls, xlsx, zipped

either = pytest.mark.parametrize("save", [xlsx, xls])
ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'
FORMATS = [
    (12.5, '0.0"%"', "12.5%", 12.5),
    (12.5, "0.0\\%", "12.5%", 12.5),
    (0.045, "0.0%", "4.5%", 4.5),
    (480, '"£"#,##0.00', "£480.00", 480),
    (1510, "#,##0.00\\ [$€-407]", "1,510.00 €", 1510),
    (5, "[$-409]0.0", "5.0", 5),
    (-1234.5, ACCOUNTING, "$(1,234.50)", -1234.5),
    (0, ACCOUNTING, "$-", 0),
    (-5, "0;[Red]0", "-5", -5),
    (-5, '"£"0', "-£5", -5),
    (2.675, "0.00", "2.68", 2.675),
    (2.5, "#.##", "2.5", 2.5),
    (1234567, '0.0,,"M"', "1.2M", 1234567),
    (1500, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', "1.5K", 1500),
    (1234567, "#\\ ###\\ ##0", "1 234 567", 1234567),
    (5, 'General" kg"', "5 kg", 5),
    (12345, "0.00E+00", "1.23E+04", 12345),
    (1.5, "# ?/?", "1 1/2", 1.5),
    (0.3, "?/10", "3/10", 0.3),
    (1e-7, "General", "1e-07", 1e-7),
    (1.234, "General", "1.234", 1.234),
    (501, "00000", "00501", "00501"),
    (12, '"INV-"0000', "INV-0012", "INV-0012"),
    (21391234, "00000\\-0000", "02139-1234", "02139-1234"),
    (5551234567, "[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", *["(555) 123-4567"] * 2),
    (1, '"Yes";;"No"', "Yes", "Yes"),
    (0, '"Yes";;"No"', "No", "No"),
    (46082, "dd/mm/yyyy", "2026-03-01", "2026-03-01"),
    (46082.5, "m/d/yy h:mm AM/PM", *["2026-03-01 12:00:00"] * 2),
    (46082, "mmm-yy", "Mar 2026", "2026-03-01"),
    (0.385416666666667, "h:mm", "09:15:00", "09:15:00"),
    (0.385648148148148, "h:mm", "09:15", "09:15:20"),
    (36.5 / 24, "[h]:mm", "36:30", 36.5),
    (90.5 / 86400, "mm:ss.0", "1:30.5", pytest.approx(90.5 / 60)),
]


@either
@pytest.mark.parametrize(("value", "code", "shown", "held"), FORMATS)
def test_a_line_shows_what_the_sheet_shows_and_the_table_holds_the_value(
    save, value, code, shown, held
):
    found = read(save([["Name", "Figure"], ["One", (value, code)]]))
    assert (found.lines[2], found.table["figure"]) == (f"One\t{shown}", [held])


@either
def test_currencies_rounding_and_hidden_numbers_are_named(save):
    rows = [["Who", "Price"], ["A", (480.4, '"£"0')], ["B", (510, "0 [$€-407]")], ["C", (9, ";;;")]]
    found = read(save(rows))
    assert found.table["price"] == [480.4, 510, None]
    assert found.table["price_unit"] == ["£", "€", None]
    for note in "mixes £, €", "rounded", "Numbers that their format hides are left out: 1":
        assert note in found.notes


@either
def test_merged_text_is_in_each_row_and_a_merged_amount_counts_once(save):
    rows = [
        ["Orders in March"],
        [],
        ["Order", "Region", "Item", "Postage", "Remark"],
        [1001, "North", "Rakes", 12, "flooded"],
        [None, None, "Hoes"],
        [1002, "South", "Forks", 5],
    ]
    found = read(save(rows, merges=["A1:E2", "A4:A5", "B4:B5", "D4:D5"]))
    assert found.table == {
        "order": [1001, 1001, 1002],
        "region": ["North", "North", "South"],
        "item": ["Rakes", "Hoes", "Forks"],
        "postage": [12, None, 5],
        "remark": ["flooded", None, None],
    }
    assert found.lines[1:3] == ["Orders in March", ""]
    assert found.lines[5] == "1001 (merged)\tNorth\tHoes\t12 (merged)"
    assert "“Postage” has merged cells. Their numbers count once" in found.notes


@either
def test_a_header_of_merged_cells_names_each_column(save):
    rows = [
        ["Shop", 2025, None, 2026, None, "Remark"],
        [None, "Units", "Cost", "Units", "Cost"],
        ["Inn", 1, 2, 3, 4, "new"],
    ]
    found = read(save(rows, merges=["A1:A2", "B1:C1", "D1:E1", "F1:F2"]))
    names = ["shop", "_2025_units", "_2025_cost", "_2026_units", "_2026_cost", "remark"]
    assert found.table == {name: [cell] for name, cell in zip(names, rows[2], strict=True)}


def test_a_merged_price_counts_once_even_in_the_first_column_or_across_two():
    rows = [["Price", "Shop", "Q1", "Q2"], [5, "Inn", 8], [None, "Mill", 1, 2]]
    found = read(xlsx(rows, merges=["A2:A3", "C2:D2"]))
    assert (found.table["price"], found.table["q2"]) == ([5, None], [None, 2])
    assert "merged across columns are in the first: C2" in found.notes


def test_a_merged_header_is_found_over_a_table_of_words():
    rows = [
        ["Name", None, "Place"],
        ["First", "Last", "City", "Land"],
        ["Ann", "Lee", "Bath", "UK"],
    ]
    assert list(read(xlsx(rows, merges=["A1:B1", "C1:D1"])).table) == [c.lower() for c in rows[1]]


@either
def test_what_is_hidden_is_left_out_and_named(save):
    rows = [["Plan", "Margin", "Price"], ["Gold", 71, 90], ["Old", 72, 10], ["Basic", 73, 30]]
    found = read(save(rows, hidden_rows=[3], hidden_columns="B", hidden_sheet=True))
    assert found.lines == ["[Sheet Data]", "Plan\tPrice", "Gold\t90", "", "Basic\t30"]
    assert found.table == {"plan": ["Gold", "Basic"], "price": [90, 30]}
    for note in "may count them: 3.", "columns are left out: B.", "sheets are left out: “Rebates”":
        assert note in found.notes


@either
def test_cells_stored_as_text_keep_their_spelling(save):
    rows = [["Bin", "Part", "Amount", "Count"], ["1E+00", "4.10", "1.50", "7"]]
    assert list(read(save(rows)).table.values()) == [["1E+00"], ["4.10"], [1.5], [7]]


def written(fill, **options):
    with xlsxwriter.Workbook(saved := io.BytesIO(), {"in_memory": True} | options) as book:
        sheet = book.add_worksheet("Data")
        for n, row in enumerate([["Item", "Count"], ["Tiles", 41], ["Grout", 3]]):
            sheet.write_row(n, 0, row)
        fill(book, sheet)
    return saved.getvalue()


def test_a_formula_gives_its_saved_result_or_else_itself():
    def fill(book, sheet):
        sheet.write("C1", "Cost")
        sheet.write_formula("C2", "=B2*36", None, 1476)
        sheet.write_formula("C3", "=B3*19")  # saved as 0
        sheet.write_formula("B4", "=SUM(B2:B3)")

    found = read(written(fill))
    assert found.lines[2:] == ["Tiles\t41\t1476", "Grout\t3\t=B3*19", "\t=SUM(B2:B3)"]
    assert found.table["count"] == [41, 3]
    assert "never calculated are given as written: 2" in found.notes
    assert read(xlsx([["Cost"], ["=6*7"]])).lines[2] == "=6*7"
    assert "saved result is empty are left out: 1" in read(xls([["Cost"], ["=6*7"]])).notes


def test_comments_and_text_boxes_are_read_and_drawings_are_named():
    def fill(book, sheet):
        sheet.write_comment("B2", "Recounted:\n39")
        sheet.insert_textbox("E1", "Prices end in May")
        sheet.write_rich_string("A4", "10", book.add_format({"font_script": 1}), "6", " cells")
        sheet.write("B4", 5, book.add_format({"font_strikeout": True}))
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Data!$B$2:$B$3"})
        sheet.insert_chart("E9", chart)
        Image.new("L", (2, 2)).save(picture := io.BytesIO(), "png")
        sheet.insert_image("E30", "logo.png", {"image_data": picture})

    found = read(written(fill))
    assert found.lines[2] == "Tiles\t41\t[Comment on B2: Recounted: 39]"
    assert found.lines[4:] == ["10^6 cells\t5", "[Text box: Prices end in May]"]
    assert found.table["count"] == [41, 3, 5]
    for note in "Charts are left out: 1", "Pictures are left out: 1", "like the rest: B4":
        assert note in found.notes


def test_dates_count_from_1904_where_the_workbook_says_so():
    def fill(book, sheet):
        sheet.write("C2", 44620, book.add_format({"num_format": 14}))

    assert read(written(fill, date_1904=True)).lines[2] == "Tiles\t41\t2026-03-01"


def test_the_strict_dialect_reads_the_same():
    usual = written(lambda *_: None)
    space = b"schemas.openxmlformats.org/spreadsheetml/2006/main"
    assert read(replaced(usual, space, b"purl.oclc.org/ooxml/spreadsheetml/main")) == read(usual)


def cell(shown, attributes='office:value-type="string"', inside=""):
    return f"<table:table-cell {attributes}>{inside}<text:p>{shown}</text:p></table:table-cell>"


def row(*cells, attributes=""):
    return f"<table:table-row {attributes}>{''.join(cells)}</table:table-row>"


def test_an_ods_file_is_read_as_it_is_shown():
    comment = "<office:annotation><text:p>Too high</text:p></office:annotation>"
    rate = 'office:value-type="percentage" office:value="0.0456"'
    day = cell("01.03.26", 'office:value-type="date" office:date-value="2026-03-01"')
    rows = [
        row(cell("Region"), cell("Rate"), cell("Day")),
        row(cell("North", 'table:number-rows-spanned="2"'), cell("4,6 %", rate, comment), day),
        row("<table:covered-table-cell/>", cell("4,56 %", rate), day),
        row(cell("Old"), attributes='table:visibility="collapse"'),
        row(
            '<table:table-cell table:number-columns-repeated="16384"/>',
            attributes='table:number-rows-repeated="1048570"',
        ),
    ]
    body = f'<table:table table:name="Loans">{"".join(rows)}</table:table>'
    body += f'<table:table table:name="Old" table:style-name="h">{rows[0]}</table:table>'
    style = '<style:style style:name="h"><style:table-properties table:display="false"/>'
    found = read(ods(body, f"{style}</style:style>"))
    assert found.lines[2] == "North\t4,6 %\t2026-03-01\t[Comment on B2: Too high]"
    assert found.table == {"region": ["North"] * 2, "rate": [4.56] * 2, "day": ["2026-03-01"] * 2}
    assert "may count them: 4." in found.notes
    assert "Hidden sheets are left out: “Old”" in found.notes


def test_a_vast_claim_costs_nothing():
    small = xlsx([["Shop", "Sold"], ["Inn", 1], [None, 2]], merges=["A2:A3"])
    vast = replaced(replaced(small, b"A1:B3", b"A1:XFD1048576"), b"A2:A3", b"A2:A1048576")
    assert read(vast) == read(small)
    assert read(replaced(small, b"A2:A3", b"A2:XFD1048576")).lines[2:] == ["Inn", "Inn"]


def refusals():
    old, name = xls([["a"]]), "Workbook\0".encode("utf-16-le")
    at = old.index(name)
    entry = "EncryptedPackage".encode("utf-16-le").ljust(64, b"\0") + struct.pack("<H", 34)
    yield old[:at] + entry + old[at + 66 :], "has a password"
    yield old.replace(b"\xe1\0\x02\0\xb0\x04", b"\x2f\0\x02\0\x01\0"), "has a password"
    yield ods("", manifest="<manifest:encryption-data/>"), "has a password"
    yield old.replace(name, "Pictures\0".encode("utf-16-le")), "is no workbook"
    yield old[:700], "not a readable xls file"
    yield zipped({"xl/workbook.bin": "?"}), "xlsb"
    yield replaced(xlsx([["a"]]), b"<worksheet", b"<!DOCTYPE a><worksheet"), "document type"
    full = cell("x", 'table:number-columns-repeated="16000"')
    rows = row(full, attributes='table:number-rows-repeated="1000000"')
    yield ods(f"<table:table>{rows}</table:table>"), "over 20,000,000 cells"


@pytest.mark.parametrize(("content", "cause"), list(refusals()), ids=range(8))
def test_a_workbook_that_cannot_be_read_names_the_cause(content, cause):
    with pytest.raises(BadInput, match=cause):
        read(content)


@pytest.mark.parametrize(("name", "save"), [("a.xlsx", xlsx), ("a.xls", xls)])
def test_an_attached_workbook_gives_its_table(name, save):
    (table,) = read_file(name, save([["Field", "Tonnes"], ["Brook", 31.5]])).tables
    assert (table.name, table.columns["tonnes"], table.rows) == ("a_data", "number", 1)
