"""Totals, several tables and headers, which are found alike in CSV and in a sheet."""

import pytest

from tests.judging.readers.sheets.making import csv, read, xlsx


def grid(text):
    """Rows end at a slash."""

    def cell(word):
        return int(word) if word.lstrip("-").isdigit() else word or None

    return [[cell(word) for word in row.strip().split(",")] for row in text.split("/")]


@pytest.fixture(params=[csv, xlsx])
def laid_out(request):
    return lambda text: read(request.param(grid(text)))


@pytest.mark.parametrize(
    "text",
    [
        "Team,Hours / A,40 / B,25 / C,13 / TOTAL:,78 / Counted on Monday,",
        "Team,Hours / A,40 / B,25 / C,13 / / Gesamt,78 / / Source: ledger",
        "Team,Hours / A,40 / B,25 / C,13 / 合計,78",
        "Team,Hours / A,40 / B,25 / C,13 / Total,78 / Average,26",
        "Team,Hours / Total,78 / A,40 / B,25 / C,13",
        "Team,Hours / A,40 / B,25 / Subtotal,65 / C,13 / Total,78",
        "No,Team,Hours,Rate / 1,A,40,9 / 2,B,25,8 / 3,C,13,7 / Total,,78,8",
        "No,Team,Site,Job,Hours / 1,A,x,y,40 / 2,B,x,y,25 / 3,C,x,y,13 / ,,,Total,78",
    ],
)
def test_totals_are_left_out_wherever_they_stand(laid_out, text):
    found = laid_out(text)
    assert (found.table["team"], found.table["hours"]) == (["A", "B", "C"], [40, 25, 13])
    assert "Totals are left out" in found.notes
    assert any("13" in line for line in found.lines)


@pytest.mark.parametrize(
    "text",
    [
        "Team,Hours / A,40 / B,25 / C,13 / Total for March,78",
        "Team,Hours / A,40 / B,25 / C,13 / ,78",
        "Team,Hours / All teams,78 / A,40 / B,25 / C,13",
        "Team,Hours / A,40 / B,25 / North total,65 / C,13 / South total,13 / Grand total,78",
        "Team,Hours / North total,65 / A,40 / B,25 / South total,13 / C,13",
    ],
)
def test_a_total_without_proof_stays_and_is_marked_so_that_a_sum_can_leave_it_out(laid_out, text):
    table = laid_out(text).table
    marked = zip(table["hours"], table["may_be_total"], strict=True)
    assert [hours for hours, mark in marked if mark == "false"] == [40, 25, 13]


@pytest.mark.parametrize("name", ["Suma Rao", "Suma", "Mean Well PSU", "Total Tools", "All Saints"])
def test_a_name_is_no_total_even_where_its_number_happens_to_add_up(laid_out, name):
    found = laid_out(f"Name,Shifts / Ann,4 / Bob,4 / {name},8 / Dee,6 / Total,22")
    assert found.table["shifts"] == [4, 4, 8, 6]


@pytest.mark.parametrize("written", ["25/01/55", "3-Feb-26", "01/02/26 14:30"])
def test_a_year_of_two_digits_stays_as_typed_and_a_note_says_why(written):
    found = read(f"Name,Born\nAnn,{written}\n")
    assert found.table["born"] == [written] and "century is not known" in found.notes


def test_quotes_that_join_rows_are_pointed_out_and_an_address_is_not():
    assert "See line 2." in read('Item,Qty\n"12 pipe,5\nValve,7\nTap 3",2\nHose,4\n').notes
    assert not read('Name,Address\nAnn,"1 Quay\nBath"\nBob,York\n').notes


@pytest.mark.parametrize("upper", [",,North,,South", "In pounds,,North,,South"])
def test_a_heading_at_the_right_of_its_group_names_no_other_column(laid_out, upper):
    found = laid_out(f"{upper} / ,Units,Cost,Units,Cost / Tea,1,2,3,4")
    assert list(found.table)[1:] == ["units", "north_cost", "units_2", "south_cost"]
    assert "is not known" in found.notes


@pytest.mark.parametrize(
    "units", [",kg,nA", "-,(kg),-", ",£000,£000", "n/a,mmol/L,kPa", ",%,%", "Unit,-,-"]
)
def test_a_row_of_units_is_no_row_of_the_table(units):
    found = read(f"Site,Load,Leak\n{units}\nQuay,4,5\nYard,6,7\n")
    assert found.table == {"site": ["Quay", "Yard"], "load": [4, 6], "leak": [5, 7]}
    assert "gives units" in found.notes


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Firm,Sales / Shell,380 / Total,240 / BP,210", True),
        ("No,Film,Sales / 1,Heat,187 / 2,Up,735 / 3,Total Recall,261", True),
        ("Region,Sales / A,40 / B,25 / C,13 / World,78", True),
        ("Region,Sales / A,1 / B,2 / C,3 / D,9", False),
        ("Region,Sales / A,5 / ,7 / B,3 / Totally new,9", False),
    ],
)
def test_a_row_that_only_may_be_a_total_stays(laid_out, text, named):
    found = laid_out(text)
    assert found.table["sales"] == [row[-1] for row in grid(text)[1:]]
    assert ("may be totals" in found.notes) == named


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("Jan,10 / Feb,20 / Mar,35 / Q1,65 / Apr,5 / May,6 / Jun,7 / Q2,18 / Year,83", "up: lines"),
        ("Bolt,10 / Nut,25 / Pin,7 / Net,42 / VAT 20%,8 / Amount due,50", "up: lines"),
        ("East,30 / Ann,10 / Bob,20 / West,12 / Cy,5 / Di,7 / Grand Total,42", "up: line"),
    ],
)
def test_rows_worked_out_from_others_are_named_whatever_they_are_called(laid_out, text, note):
    assert note in laid_out(f"Item,Sales / {text}").notes


def test_a_first_column_of_clauses_is_not_rounded_off():
    assert read("Python,Runs\n3.10,5\n3.11,7\n").table["python"] == ["3.10", "3.11"]


def test_words_merged_across_columns_hold_for_each():
    rows = [["Name", "Mon", "Tue"], ["Ann", "Leave"], ["Bob", "Early", "Late"]]
    found = read(xlsx(rows, merges=["B2:C2"]))
    assert found.table["tue"] == ["Leave", "Late"] and "merged across columns" in found.notes


def test_a_total_is_found_in_a_long_table():
    rows = "".join(f"Shop {n};1.000,50\n" for n in range(6000))
    found = read(f"Shop;Betrag\n{rows}Summe;6.003.000,00\n")
    assert sum(found.table["betrag"]) == 6_003_000


@pytest.mark.parametrize(
    "text",
    [
        "Task,Days / Dig,4 / Lay,11 / / Material,Cost / Sand,700 / Pipe,260",
        "Work / Task,Days / Dig,4 / Lay,11 / Total,15 / / Goods / / Material,Cost / Sand,700"
        " / Pipe,260",
        "Task,Days,,Material,Cost / Dig,4,,Sand,700 / Lay,11,,Pipe,260",
        "Task,Days / Dig,4,,Material,Cost / Lay,11,,Sand,700 / ,,,Pipe,260 / ,,,Total,960",
        "Task,Days / Dig,4 / Lay,11 / / ,,Material,Cost / ,,Sand,700 / ,,Pipe,260",
    ],
)
def test_two_tables_are_two(laid_out, text):
    found = laid_out(text)
    assert found.tables == [
        {"task": ["Dig", "Lay"], "days": [4, 11]},
        {"material": ["Sand", "Pipe"], "cost": [700, 260]},
    ]
    assert "read as 2 tables" in found.notes
    assert "Pipe" in found.lines[found.places[1][1] - 1]


@pytest.mark.parametrize(
    "text",
    [
        "Meter,Litres / A,70 / B,55 / / / C,20 / D,5",
        "Meter,Litres / / A,70 / / B,55 / / C,20 / / D,5",
        "Meter,Litres / A,70 / B,55 / / Meter,Litres / C,20 / D,5",
        "Meter,Site,,Litres,Cost / A,x,,70,1 / B,y,,55,2 / C,x,,20,2 / D,y,,5,1",
        "Exported,today / Source,ledger / / Meter,Site,Litres / A,x,70 / B,x,55 / C,y,20 / D,y,5",
        "Exported,today / Meter,Site,Litres / A,x,70 / B,x,55 / C,y,20 / D,y,5",
        "Meter,Litres / ,(L) / A,70 / B,55 / C,20 / D,5",
        "Where,,Use, / Meter,Site,Litres,Cost / A,x,70,1 / B,y,55,2 / C,x,20,2 / D,y,5,1",
        "Meter,Use, / ,Litres,Cost / A,70,1 / B,55,2 / C,20,2 / D,5,1",
        "Meter,Litres / A,70 / B,55 / C,20 / D,5 / / Read by Ann / Checked by Bo",
    ],
)
def test_one_table_stays_one(laid_out, text):
    table = laid_out(text).table
    assert (table["meter"], table["litres"]) == (list("ABCD"), [70, 55, 20, 5])


def test_a_word_in_place_of_a_number_starts_no_table(laid_out):
    found = laid_out("Meter,Litres / A,70 / B,55 / / C,pending / D,5")
    assert found.table["meter"] == list("ABCD")
    assert "“pending” is unlike its other cells" in found.notes


def test_a_last_row_with_an_empty_cell_is_data(laid_out):
    assert laid_out("Meter,Litres / A,70 / B,").table == {"meter": ["A", "B"], "litres": [70, None]}


def test_titles_that_repeat_are_named_after_their_groups(laid_out):
    found = laid_out(",North,,South, / Item,Units,Cost,Units,Cost / Tea,1,2,3,4")
    assert list(found.table) == ["item", "north_units", "north_cost", "south_units", "south_cost"]


def test_merged_groups_that_are_not_in_the_names_are_in_a_note():
    rows = grid("Item,Income,,Costs, / ,Shop,Web,Rent,Pay / Tea,1,2,3,4")
    found = read(xlsx(rows, merges=["B1:C1", "D1:E1"]))
    assert list(found.table) == ["item", "shop", "web", "rent", "pay"]
    assert "“Income” is over Shop, Web; “Costs” is over Rent, Pay" in found.notes


@pytest.mark.parametrize(
    ("title", "written", "held", "note"),
    [
        ("Clause", "4.10|4.11", None, ""),
        ("Part code", "12E3|3081", None, ""),
        ("ref", "1E+00|2E+00", None, ""),
        ("No.", "4.10|4.11", None, ""),
        ("Barcode", "5.01234E+12|5.01235E+12", None, ""),
        ("x", "$1,200.50 | $-   | $   (4.00)", [1200.5, 0, -4], ""),
        ("x", "\\1,200|\\800", [1200, 800], "is in \\"),
        ("x", "12%|-3.5%", [12, -3.5], "is in %"),
        ("x", "4.9|4.10", None, "“4.10” may be a code"),
        ("x", "12E3|3081", None, "“12E3” may be a code"),
        ("x", "4.10|3.25", [4.1, 3.25], ""),
        ("Price", "4.9|4.10", [4.9, 4.1], ""),
        ("x", "1.5E-01|2E3|1e-300", [0.15, 2000, 1e-300], ""),
        ("x", "3.25-|(4)|−5|$(6)|１２", [-3.25, -4, -5, -6, 12], ""),
        ("x", "1,23,456|1’200", [123456, 1200], ""),
        ("x", "5 kg|7kg", [5, 7], "is in kg"),
        ("x", "5 kg|700 g", [5, 700], "mixes kg, g"),
        ("x", "12A|14B", None, ""),
        ("x", "5|#REF!", [5, None], "errors such as #REF!"),
        ("x", "TRUE|False", ["true", "false"], ""),
        ("Shipped", "46082|46096", [46082, 46096], "days since 1899-12-30"),
        ("Salary", "46082|46096", [46082, 46096], ""),
        ("Date", "46082|46096", [46082, 46096], "days since 1899-12-30"),
    ],
)
def test_a_column_of_csv_holds_codes_or_numbers(title, written, held, note):
    found = read(csv([["name", title], *(["a", cell] for cell in written.split("|"))]))
    assert list(found.table.values())[1] == (held or written.split("|"))
    assert note in found.notes if note else not found.notes


def test_text_that_an_export_forces_is_read_as_excel_shows_it():
    assert read('zip,n\n="0042",1\n').table == {"zip": ["0042"], "n": [1]}


def test_a_doubtful_column_is_read_as_the_others_are_written():
    found = read("sum;count;from;to\n1.200,50;1.500;25/01/2026;01/02/2026\n")
    assert (found.table["count"], found.table["to"]) == ([1500], ["2026-02-01"])
    assert "“count” is read with a decimal comma, as other columns" in found.notes


def test_thousands_stored_as_text_follow_the_other_columns():
    assert read(xlsx([["sum", "count"], ["1.200,50", "1.500"]])).table["count"] == [1500]


def test_a_total_among_years_is_no_year_though_it_does_not_add_up(laid_out):
    assert laid_out("Year,Cost / 2024,3 / 2025,4 / Total,99").table["year"] == [2024, 2025]


def test_tables_of_words_are_told_apart_by_their_titles_or_else_named(laid_out):
    people = "Name,City / Ann,Bath / Bob,York"
    assert len(laid_out(f"{people} / / Team,Lead / Red,Ann").tables) == 2
    assert len(laid_out(f"{people} / / Cy,Leeds / Di,Hull").tables) == 1
    assert "may start another table" in laid_out(f"{people} / / / Boat,Berth / Ark,Quay").notes
