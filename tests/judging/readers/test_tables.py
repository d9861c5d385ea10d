import gzip
import json
from datetime import datetime

import pytest

from judging import uploads
from judging.readers import read_file
from rings.models import Team
from tests.judging.readers.test_pairs_file import workbook
from tournaments.files.chunks import unpack

CLEAN = """when,shop name,sum,zip
2026-03-01 14:05:00,Café,1200.5,01234
2026-03-15 09:00:00,Inn,-3,99999
"""
ROWS = [
    ["2026-03-01 14:05:00", "Café", 1200.5, "01234"],
    ["2026-03-15 09:00:00", "Inn", -3, "99999"],
]
NAMES = ["when", "shop_name", "sum", "zip"]
SAVED = {
    "clean.csv": CLEAN,
    "packed.CSV.gz": gzip.compress(CLEAN.encode()),
    "windows.csv": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "wide.tsv": CLEAN.replace(",", "\t").encode("utf-16"),
    "german.csv": "sep=;\nSales, March;;;\n\nWhen;Shop Name;SUM;Zip\n"
    "01.03.2026 14:05;Café;1.200,50 €;01234\n"
    ";;;\n15.03.2026 09:00;Inn;-3,00 €;99999\n",
    "american.csv": 'When, Shop-Name, Sum, Zip\n3/1/2026 2:05 PM, Café, "$1,200.50", 01234\n'
    "3/15/2026 9:00 AM, Inn, (3), 99999\n",
    "book.xlsx": workbook(
        [
            ["Sales"],
            [],
            [None, *NAMES],
            *([None, datetime.fromisoformat(r[0]), *r[1:]] for r in ROWS),
        ]
    ),
    "events.log": "".join(json.dumps(dict(zip(NAMES, row, strict=True))) + "\n\n" for row in ROWS),
}


def read(name, content):
    return read_file(name, content.encode() if isinstance(content, str) else content)


def lines(found):
    return [line for piece in found.text for line in unpack(piece.data)]


@pytest.mark.parametrize("name", SAVED)
def test_a_table_as_people_save_it_reads_the_same(name):
    (table,) = (found := read(name, SAVED[name])).tables
    rows = [json.loads(row) for row in unpack(table.pieces[0].data)]
    assert (list(table.columns)[1:], [row[1:] for row in rows], found.notes) == (NAMES, ROWS, [])
    assert "Inn" in lines(found)[rows[1][0] - 1]


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (
            "day,n\n01/02/2026,1\n",
            "“day” stays text: “01/02/2026” can be read day first or month first",
        ),
        ("shop;sum\nInn;1.234\n", "“sum” stays text: “1.234” can be read with a decimal point or"),
        ("shop,n\nInn,1\nMill,2\nThe Inn, Bath,3\n", "more cells than the header"),
        ("shop,n\nCafé,1\n".encode("cp1252"), "not UTF-8"),
        ('a,b,c\nPipe,"3 in,4\nBolt,M6\nRod,5",2\n', "Quotes join several lines"),
        ('a,b,c\nPipe,"3 in,4\n\nRod,5",2\n', "Quotes join several lines"),
        ('a,b,c\n"Pipe,3,4\nBolt,6,9\nRod,5",2\nNut,1,1\n', "Quotes join several lines"),
        ("1,2\n3,4\n", "no header"),
        ("Inn,1\nMill,2\n", "Line 1 is taken as its header, but may be data"),
        ("ann,1 Mar 2026\nbob,2 Mar 2026\n", "Line 1 is taken as its header, but may be data"),
        ("day,n\n01-02-26,1\n", "century is not known"),
        ("a,n\nx,9\ny,100\nz,lots\n", "“lots” is unlike its other cells"),
        ("a,n\nx,50%\ny,0.5\n", "only some of its numbers are percentages"),
    ],
)
def test_what_is_ambiguous_is_named(content, note):
    assert note in read("a.csv", content).notes[0]


def test_versions_stay_as_written_and_years_are_titles():
    found = read("a.csv", "App Version,conversion,2025,build\n1.10,1.10,3,9\n1.1,1.1,4,10\n")
    rows = [json.loads(row)[1:] for row in unpack(found.tables[0].pieces[0].data)]
    assert (rows, found.notes) == ([["1.10", 1.1, 3, 9], ["1.1", 1.1, 4, 10]], [])


@pytest.mark.parametrize(
    ("name", "content", "rows"),
    [
        ("a.csv", ",Q1,Q2\nEU,1,2\n", [[2, "EU", 1, 2]]),
        ("a.csv", ",n\nEU,1\nUS,2\n", [[2, "EU", 1], [3, "US", 2]]),
        ("a.tsv", 'n\tsaid\n1\t"Hello\n2\tBye\n', [[2, 1, '"Hello'], [3, 2, "Bye"]]),
        ("a.tsv", "Name, first\tSum, EUR\nLee, A\t1,5\n", [[2, "Lee, A", 1.5]]),
        ("a.csv", "n,m\n1e-05,.5\n#DIV/0!,7\n", [[2, 0.00001, 0.5], [3, None, 7]]),
        (
            "a.csv",
            "at,phone,ip\n09:15:00,+4915112345678,192.168.100.200\n",
            [[2, "09:15:00", "+4915112345678", "192.168.100.200"]],
        ),
        ("a.csv", f"n,m\n1,{'x' * 40_001}\n2,y\n", [[2, 1, "x" * 40_001], [5, 2, "y"]]),
    ],
    ids=range(7),
)
def test_awkward_tables_lose_and_change_nothing(name, content, rows):
    (table,) = read(name, content).tables
    assert [json.loads(row) for row in unpack(table.pieces[0].data)] == rows


@pytest.mark.parametrize(("columns", "cut"), [(500, False), (501, True)])
def test_a_table_is_said_to_be_cut_only_if_it_is(db, columns, cut):
    rows = (",".join(f"{start}{n}" for n in range(columns)) for start in ("c", "1", "2"))
    stored = uploads.store(Team.default(), None, "wide.csv", "\n".join(rows).encode())
    assert ("only the first 500 columns" in str(stored.about)) == cut


@pytest.mark.parametrize("name", ["stock.txt", "stock.xls"])
def test_text_saved_from_a_spreadsheet_gives_its_table(name):
    (table,) = read_file(name, "Item\tCount\r\nNut\t4\r\n".encode("utf-16")).tables
    assert table.columns == {"line": "integer", "item": "text", "count": "number"}
    assert not read_file("make.txt", b"\tone\n\ttwo\n").tables


def test_json_lines_keep_keys_that_differ_in_case_and_are_typed_by_all_their_values():
    found = read("a.jsonl", '{"ID":1,"id":"x","n":null,"m":2}\n{"ID":2,"n":9,"m":"n/a"}')
    (table,) = found.tables
    assert list(table.columns.values())[1:] == ["number", "text", "number", "text"]
    assert json.loads(unpack(table.pieces[0].data)[0]) == [1, 1, "x", None, 2]
    assert found.notes == ["Columns with both numbers and text, each as written: “m”."]
    assert list(read("a.jsonl", '{"Level":1}\n{"level":2}').tables[0].columns) == ["line", "level"]
    assert "no table" in read("a.jsonl", '[\n{\n"a": 1\n}\n]').notes[0]


def test_prose_on_several_lines_of_a_cell_gets_no_note():
    assert not read("a.csv", 'who,said\nAnn,"Well, yes.\n\nBut, then, no."\nBo,Fine\n').notes
