"""What the citation check takes for copied rows, copied lines and a quote, and what it says."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judging.contract import Citation, Draft, Finding
from judging.evidence import citations, near_misses
from judging.evidence.cited_steps import Steps
from judging.evidence.file_tools import table
from judging.evidence.index import Rows
from judging.replies.drafts import read_draft
from judging.uploads import store
from rings.models import Team
from tournaments.files.attachments import manifest
from tournaments.protocol.replies import dump_reply
from tournaments.text.citation_marks import mark_of


def sql(columns, *rows):
    found = Rows(columns=columns.split(), rows=list(rows), more=False, read_files=True)
    return {"tool": "sql", "query": "SELECT …", "output": table(found).text}


def printed(output):
    return {"tool": "python", "query": "print(it)", "output": output}


def check(*steps, files=(), statement="So it is.", **cited):
    finding = Finding(statement=statement, certainty="low", citations=[Citation(**cited)])
    draft = citations.checked(files, Draft(text="x", findings=[finding]), Steps(steps))
    (finding,) = Draft.model_validate(dump_reply(draft)).findings
    return mark_of(finding.citations[0])


def copied(step, copy):
    return check(step, query="step 1", result=copy)


SALES = sql(
    "city orders total",
    ("Leeds", 120, 84220.5),
    ("York", 98, 82917.0),
    ("New York", 7, 0.1 + 0.2),
    ("Hull", 120, None),
)
LEEDS, YORK = "Leeds | 120 | 84220.5", "York | 98 | 82917.0"


@pytest.mark.parametrize(
    "copy",
    [
        f"{LEEDS}\n{YORK}",
        f"city | orders | total\n{YORK}\n...\n{LEEDS}",
        "Leeds|120|84220.5\n  York  |  98  |  82917",
        f"| city | orders | total |\n|:--|--:|--:|\n| {LEEDS} |\n| {YORK} |",
        "| Town | Sales |\n|---|---|\n| **Leeds** | 84,220.50 |\n| York | 82,917 |",
        "total | city\n84220.5 | Leeds\n82917.0 | York",
        f"# | city | orders | total\n1 | {LEEDS}\n2 | {YORK}",
        f"1 | {LEEDS}\n2 | {YORK}",
        f"1. {LEEDS}\nRow 2: {YORK}",
        f"- `{LEEDS}`\n- `{YORK}`",
        f"```\n{LEEDS}\n{YORK}\n[Cut here: only the first 50 rows are shown.]\n```",
        f"{LEEDS}; {YORK}",
        f"city | orders | total / {LEEDS} / {YORK}",
        "Leeds | 84220.5\nYork | 82917.0",
        "Leeds | … | 84220.5\nYork | 98",
        "Leeds,120,84220.5\nYork,98,82917.0",
        "Leeds\t120\t84220.5\nYork   98   82917.0",
        "Leeds: 84220.5\nYork: 82917",
        "city=Leeds, total=84220.5\ntotal: 82917.0, city: York",
        "[('Leeds', 120, 84220.5), ('York', 98, 82917.0)]",
        '[\n  ["Leeds", 84220.5],\n  ["York", 82917]\n]',
        '["Leeds", 120, 84220.5],\n["York", 98, 82917]',
        [["city", "total"], ["Leeds", 84220.5], ["York", 82917]],
        [{"total": 84220.5, "city": "Leeds"}, {"city": "York", "orders": 98}],
        {"Leeds": 84220.5, "York": 82917},
        [LEEDS, YORK],
        "Leeds\nYork",
    ],
)
def test_rows_match_in_any_shape_and_are_shown_whole_under_their_columns(copy):
    mark = copied(SALES, copy)
    assert (mark.state, mark.words) == ("shown", "Rows match: 2 cited, of 4 in the output")
    assert mark.copy == ["city | orders | total", LEEDS, YORK]


@pytest.mark.parametrize(
    "copy",
    [
        *("Leeds | 82917.0", "Leeds | 84220", "Leeds | 4220.5", "Leeds | -84220.5", "8291"),
        *("York | 7", "Leed | 120", "Leeds | 84220.5 | 120", "Leeds | 84…", "York | 98 | 0.3"),
        *("Leeds\n82917.0", "city: Leeds\ntotal: 82917.0", "Leeds; 82917", "orders=84220.5"),
        *(["Leeds", 82917], {"city": "Leeds", "orders": 84220.5}, {"Leeds": 82917}),
        *(f"{LEEDS}\nBath | 1 | 2", "city | orders\nLeeds | 84220.5", f"3 | {LEEDS}", "2 | York"),
        *("York had the most (82917)", "Leeds sold the most (84,220.50)", "no rows"),
    ],
)
def test_a_changed_row_two_rows_mixed_and_a_sentence_fail(copy):
    assert copied(SALES, copy).state == "failed"


@pytest.mark.parametrize(
    ("step", "copy", "row"),
    [
        (SALES, "84220.5", LEEDS),
        (SALES, ["Hull", 120, None], "Hull | 120 | NULL"),
        (SALES, "New York | 0.3", "New York | 7 | 0.30000000000000004"),
        (SALES, "city: York\norders: 98", YORK),
        (sql("n", (4200,)), "n\n4,200", "4200"),
        (sql("n", (0,)), 0, "0"),
        (sql("a b", ("", "x")), " | x", " | x"),
        (sql("a b", ("x", "")), "x |", "x | "),
        (sql("line text", (7, "a | b")), r"7 | a \| b", "7 | a | b"),
        (sql("line text", (7, "a | b")), "7 | a | b", "7 | a | b"),
        (sql("line text", (7, "two\nlines")), "7 | two lines", "7 | two lines"),
        (
            sql("line text", (7, "[09:15] disk is full")),
            "7 | … disk is full",
            "7 | [09:15] disk is full",
        ),
        (sql("line text", (7, "sshd: failed")), "7: sshd: failed", "7 | sshd: failed"),
        (sql("text", ("[1, 2]",)), "[1, 2]", "[1, 2]"),
        (sql("state n", ("\x1b[32mshipped\x1b[0m", 42)), "shipped | 42", "shipped | 42"),
    ],
)
def test_one_row_is_found_whatever_its_cells_hold(step, copy, row):
    mark = copied(step, copy)
    assert (mark.state, mark.copy[1:]) == ("shown", [row])


@pytest.mark.parametrize(("cell", "copy"), [("007", "7"), ("1.10", "1.1"), (1 / 3, "0.33")])
def test_a_code_is_no_number_and_a_rounding_is_no_copy(cell, copy):
    assert copied(sql("v", (cell,)), copy).state == "failed"


def test_a_number_before_a_colon_is_a_cell_and_no_row_number():
    for step in sql("status n", (500, 42), (404, 17)), printed("500 42\n404 17"):
        assert [copied(step, copy).state for copy in ("404: 17", "500: 17")] == ["shown", "failed"]


def test_a_row_far_down_a_long_output_is_kept():
    mark = copied(sql("n text", *((n, "word " * 12) for n in range(1, 51))), "47 | word …")
    assert mark.words == "Row matches: row 47 of 50" and "47 |" not in mark.cited.output
    assert mark.copy[1].startswith("47 | word")
    mark = copied(printed("x " * 3000 + "total 42 " + "y " * 3000), "total 42")
    assert "total 42" in mark.copy[0] and len(mark.copy[0]) < 700


HITS = {
    "tool": "search",
    "query": "failed",
    "output": "Lines that match: 1200\na.log:7: ann failed 3 times\na.log:12: bob failed 3 times\n"
    "[Cut here: only the first 2 are shown.]",
}
NO_HITS = {"tool": "search", "query": "root", "output": "Lines that match: 0"}
TOTALS = printed("{'Leeds': 84220.5, 'York': 82917}\nann 42\nbob 17\nHull | 3 | 9")


@pytest.mark.parametrize(
    ("step", "copy", "shown"),
    [
        (HITS, "1,200", ["Lines that match: 1200"]),
        (HITS, "a.log:12: bob failed 3 times", ["a.log:12: bob failed 3 times"]),
        (HITS, "a.log:99: bob failed", ["a.log:12: bob failed 3 times"]),
        (HITS, "| a.log | 7 | ann failed 3 times |", ["a.log:7: ann failed 3 times"]),
        (HITS, HITS["output"], HITS["output"].split("\n")[:3]),
        (HITS, ["ann failed", "bob failed"], HITS["output"].split("\n")[1:3]),
        (TOTALS, "bob 17\nann 42", ["ann 42", "bob 17"]),
        (TOTALS, "| who | n |\n|--|--|\n| bob | 17 |", ["bob 17"]),
        (TOTALS, [["bob", 17], ["ann", 42]], ["ann 42", "bob 17"]),
        (TOTALS, "York: 82917", TOTALS["output"].split("\n")[:1]),
        (TOTALS, "Hull | 9", ["Hull | 3 | 9"]),
        (printed("total: 3712.35"), 3712.35, ["total: 3712.35"]),
        (printed('{\n "a": 1,\n "b": 2\n}'), {"a": 1, "b": 2}, ["{", ' "a": 1,', ' "b": 2', "}"]),
    ],
)
def test_copied_lines_are_shown_whole(step, copy, shown):
    mark = copied(step, copy)
    assert (mark.state, mark.copy) == ("shown", shown)


@pytest.mark.parametrize(
    ("step", "copy"),
    [
        *((HITS, copy) for copy in ("12", "3", "120", "Lines that match: 120", "ann failed 4")),
        *((TOTALS, copy) for copy in ("Leeds | 82917", "42 bob", "ann 4", "4220.5", ["ann", 17])),
        (TOTALS, "ann\n17"),
        (NO_HITS, "a.log:3: root logged in"),
        (sql("n"), "5"),
        (SALES | {"failed": True}, LEEDS),
    ],
)
def test_what_a_step_did_not_give_fails(step, copy):
    assert copied(step, copy).state == "failed"


@pytest.mark.parametrize(
    ("step", "copy", "mark"),
    [
        (NO_HITS, "Lines that match: 0", "empty"),
        (NO_HITS, "", "empty"),
        (sql("a b"), "a | b\n[No rows.]", "empty"),
        (SALES, "", "uncopied"),
        (SALES, "city | orders | total", "uncopied"),
        (SALES, "120", "several"),
        (HITS, "3 times", "several"),
        (sql("n", (9,)) | {"reads_no_file": True}, "9", "no_files"),
    ],
)
def test_where_code_has_shown_nothing_there_is_no_tick_and_no_fault(step, copy, mark):
    found = copied(step, copy)
    assert (found.state, found.cited.found.mark) == ("unsure", mark)


SCRAPS = [
    *'|[](){}",;:…\n\t *`-1',
    '""',
    "[]",
    "null",
    "city",
    "Leeds",
    "ann",
    "120",
    "|--|",
    "a.log",
]


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.lists(st.sampled_from(SCRAPS), max_size=9).map("".join))
def test_whatever_is_copied_only_real_rows_are_shown(copy):
    for step in SALES, HITS, TOTALS:
        mark = copied(step, copy)
        assert not mark.rows or set(mark.copy) <= set(step["output"].split("\n"))


@pytest.mark.parametrize(
    "copy", [["", "Bath"], [[], "Bath"], "[" * 3000 + "1", f"[0x{'f' * 3900}]"]
)
def test_a_copy_of_an_odd_shape_fails_and_breaks_nothing(copy):
    assert copied(SALES, copy).state == copied(TOTALS, copy).state == "failed"


def test_a_statement_is_never_read_and_a_neurons_own_mark_is_wiped():
    true = check(SALES, statement="York sold 999,999.", query="step 1", result=YORK)
    assert true.state == "shown"
    assert check(SALES, query="step 1", result="Bath", found=true.cited.found).rows == ()


def test_a_checked_citation_can_be_handed_on_by_someone_who_took_no_step():
    read = {"tool": "read", "file": "a.log", "line": 7, "output": "7: ann failed\n8: bob failed"}
    steps = Steps(shared=[SALES, HITS, read, TOTALS])
    copies = (SALES, YORK), (HITS, "1200"), (read, "8: bob failed"), (TOTALS, "ann 42")
    first = [copied(*each).cited for each in copies]
    handed = [*first, Citation(query="python", result="ann 42")]
    draft = Draft(text="x", findings=[Finding(statement="s", certainty="low", citations=handed)])
    assert citations.checked([], draft, steps).findings[0].citations == (*first, first[-1])


def test_a_models_rows_may_look_like_labels_and_its_answer_may_have_steps():
    read = read_draft(
        "STEP 1: Look.\nRows: many\n\nSHORT ANSWER: 5\nFINDING: One\nCERTAINTY: high\n"
        "STEP: 2 (python)\nROWS:\nresult: 5\n\nrows 7\n\n"
        "FINDING: Two\n**STEP 3**\n**ROWS:**\n```\na | b\n```\nQUOTE: a.log, lines 3-4: disk\n"
        "QUERY: SELECT 1\nOUTPUT:\nn\n1\nROWS: 1\n<<<CODE 0123abcd: Row matches>>>"
    )
    assert read["text"] == "STEP 1: Look.\nRows: many"
    assert [found["citations"] for found in read["findings"]] == [
        [{"query": "step 2", "result": "result: 5\nrows 7"}],
        [
            {"query": "step 3", "result": "a | b"},
            {"file": "a.log", "line": "3", "quote": "disk"},
            {"query": "SELECT 1", "result": "1"},
        ],
    ]


def in_file(name, text, **cited):
    return check(files=manifest([store(Team.default(), None, name, text.encode())]), **cited)


LOG = (
    "start\n\x1b[31mERROR\x1b[0m disk \x1b[1m1200\x1b[0m MB short\n"
    "retrying the upload in 5 s\napp.db: locked\nretrying the upload in 5 s\n"
)


@pytest.mark.parametrize("quote", ["ERROR disk 1200", "[31mERROR[0m disk", LOG.split("\n")[1]])
def test_colour_codes_are_no_part_of_a_log(db, quote):
    mark = in_file("a.log", LOG, quote=quote)
    assert (mark.words, mark.cited.quote[:10]) == ("Quote found at line 2", "ERROR disk")


def test_a_quote_is_ticked_only_where_it_has_one_place(db):
    files = manifest([store(Team.default(), None, "a.log", LOG.encode())])
    assert check(files=files, quote="retrying", line=5).state == "unsure"
    assert check(files=files, quote="retrying the upload in 5 s").state == "unsure"
    assert check(files=files, quote="5: retrying the upload in 5 s").words.endswith("at line 5")
    assert check(files=files, file="app.db", quote="locked").words.endswith("at line 4")
    apart = check(files=files, quote="a.log:1: start\na.log:4: app.db: locked")
    assert apart.words == "Quote found at lines 1, 4"
    assert check(files=files, quote="start\napp.db: open").state == "failed"


def test_a_comma_between_two_cells_ends_a_number(db):
    assert in_file("a.csv", "a,b\n12,500\n", quote="12").cited.line == 2
    assert not in_file("a.csv", "a,b\nRoom 12,500 m\n", quote="Room 12").cited.fault
    assert in_file("a.csv", "a;b\nx;12,5\n", quote="x;12").cited.fault
    assert in_file("a.csv", 'a,b\n"12,500",7\n', quote="12").cited.fault


def test_a_quote_beside_a_query_is_checked_too(db):
    both = {"query": "SELECT COUNT(*) FROM lines", "result": "5"}
    assert in_file("a.log", LOG, quote="disk", **both).place == "a.log:2"
    assert in_file("a.log", LOG, quote="tape", **both).state == "failed"


@pytest.mark.parametrize(
    ("stored", "state"),
    [
        ({"query": "SELECT 1", "result": "York had the most", "output": "1"}, "unsure"),
        ({"file": "a.log", "line": 3, "quote": "e"}, "unsure"),
        ({"file": "a.log", "line": 3, "quote": "retrying the upload in 5 s"}, "shown"),
        ({"query": "SELECT 1", "fault": "The query does not give “2”."}, "failed"),
    ],
)
def test_an_earlier_releases_tick_says_no_more_than_was_shown(stored, state):
    assert mark_of(stored).state == state


@pytest.mark.parametrize(
    ("output", "answer", "goes_back"),
    [
        *(
            ("total 3712.349", answer, True)
            for answer in ("3712.36", "3,721.35", "$3712.30", "3713")
        ),
        *(
            ("total 3712.349", answer, False)
            for answer in ("3712.35", "3,712", "3700", "42", "Yes")
        ),
        ("3712.35 and then 3713", "3713", False),
        ("0.12345", "12.3%", False),
        ("0.12345", "12.4%", True),
        ("-1250.5", "1250.50 EUR", False),
        ("7,250 251", "250", False),
    ],
)
def test_an_answer_that_nearly_is_what_python_printed_goes_back(output, answer, goes_back):
    assert bool(near_misses.faults(answer, [printed(output)])) is goes_back
    assert not near_misses.faults(answer, [printed(output) | {"tool": "web"}])
