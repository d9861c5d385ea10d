from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from judging.readers.sheets import cells
from judging.readers.workbooks import number_formats
from rings.errors import BadInput
from tests.judging.readers.sheets.making import csv, read, unzipped, xls, xlsx, zipped

quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)
WORDS = ["", "", "", "Total", "a", "Cost", "kg", "-", "1", "2", "3", "4.10", "2025", "2026", "£5"]
ROWS = [["Shop", "Sold", "Day"], ["Inn", (1.5, "0.0%"), (46082, "d-mmm")], [None, "=B2"]]
BOOK, OLD_BOOK = unzipped(xlsx(ROWS, merges=["A2:A3"])), xls(ROWS, merges=["A2:A3"])
changes = st.lists(st.tuples(st.integers(0, 9999), st.integers(0, 255)), min_size=1, max_size=4)


def damaged(content, changes):
    changed = bytearray(content)
    for at, byte in changes:
        changed[at % len(changed)] = byte
    return bytes(changed)


@quick
@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=6), max_size=12))
def test_any_grid_is_read_and_no_cell_is_in_a_table_twice(rows):
    found = read(csv(rows))
    held = [
        cell
        for table in found.tables
        for name, column in table.items()
        for cell in column
        if cell is not None and "_unit" not in name and name != "may_be_total"
    ]
    assert len(held) <= sum(bool(cell) for row in rows for cell in row)
    assert all(any(rows[line - 1]) for lines in found.places for line in lines)


@quick
@given(st.lists(st.lists(st.integers(1, 10**6), min_size=2, max_size=5), min_size=1, max_size=4))
def test_subtotals_never_change_a_sum(groups):
    rows = [["Item", "Cost"]]
    for group in groups:
        rows += [*(["Part", cost] for cost in group), ["Subtotal", sum(group)]]
    rows.append(["Total", whole := sum(map(sum, groups))])
    assert sum(read(csv(rows)).table["cost"]) == whole


@quick
@given(st.floats(), st.text('0#?.,%/E+-;"\\_*[]<=$hmsdy@ 1', max_size=14))
def test_any_format_shows_any_number(value, code):
    found = cells.split_figure(number_formats.make_cell(value, code))
    assert found.kind != cells.NUMBER or float(found.value) * value >= 0


@quick
@given(st.integers(-(10**12), 10**12))
def test_money_is_shown_to_the_penny(pence):
    found = cells.split_figure(number_formats.make_cell(pence / 100, '"£"#,##0.00'))
    assert int(found.shown.translate(dict.fromkeys(map(ord, "£,.")))) == pence
    assert float(found.value) == pence / 100


@quick
@given(st.sampled_from(sorted(BOOK)), changes)
def test_a_damaged_workbook_is_read_or_refused(part, changes):
    for content in zipped(BOOK | {part: damaged(BOOK[part], changes)}), damaged(OLD_BOOK, changes):
        with suppress(BadInput):
            assert "\0" not in "".join(read(content).lines)
