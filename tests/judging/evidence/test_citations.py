"""What the citation check takes for a true quote, a true result and a count."""

import pytest
from django.template.loader import render_to_string
from hypothesis import given, settings
from hypothesis import strategies as st

from judging.contract import Citation, Draft, Finding
from judging.evidence import citations
from judging.evidence.counts import counts_in
from judging.evidence.file_tools import table
from judging.evidence.index import Rows
from judging.evidence.quotes import Quote
from judging.evidence.results import bears_out
from judging.uploads import store
from rings.models import Team
from tournaments.files.attachments import manifest
from tournaments.reports import tournament_text

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("the ﬁnal oﬀer", "final offer"),
        ("it’s “done” – now…", 'it\'s "done" - now...'),
        ("one — two", "one—two"),
        ("inter\u00adnational\u00a0law", "international law"),
        ("inter\u00ad\nnational law", "international law"),
        ("inter-\nnational, well-\nknown", "international"),
        ("well-\nknown", "well-known"),
        ("cafe\u0301", "café"),
        ("5\u202f% of 10\u2009000 mg", "5% of 10 000mg"),
        ("合同金\n额", "合同金额"),
        ("10⁶ cells", "10^6 cells"),
        ("−5 °C", "-5 °C"),
        ("\x1b[1;31mERROR\x1b[0m disk \x1b[33m97\x1b[0m%", "ERROR disk 97%"),
        ("paid 12. Then 5, or 6", "paid 12"),
        ("A,12,500,x", "A,12"),
        ("CHG-4471,2026-03-02", "CHG-4471"),
        ("ids 1,2,3", "ids 1,2"),
        ("12:00:01,123 up", "12:00:01"),
        ("CHG-4471 on 2026-03-02", "4471 on 2026-03"),
    ],
)
def test_a_true_quote_passes_whatever_its_typography(text, quote):
    assert Quote(quote).is_in(text)
    assert Quote(text).is_in(text)


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        *(
            (f"paid 12{rest} then", "paid 12")
            for rest in ("0", ".5", ",5", ",000", "'000", "\u202f000", "⁶", "e3", "½", " million")
        ),
        *((f"of {start}500 units", "500 units") for start in ("1", "1,", "0.", ".", "-", "−")),
        ("paid 12.50", "paid 12."),
        ("paid 1,200,000, then", "paid 1,200"),
        ("10⁶ cells", "106 cells"),
        ("106 cells", "10⁶ cells"),
        ("10⁶ cells", "6 cells"),
        ("1,200", "1, 200"),
        ("1 200", "1200"),
        ("now here", "nowhere"),
        ("\x1b[31m5 failed", "315 failed"),
        ("anything", "\u00ad"),
    ],
)
def test_a_quote_may_not_cut_or_change_a_number(text, quote):
    assert not Quote(quote).is_in(text)


def gives(claim, query, columns, *rows):
    found = Rows(columns=columns.split(), rows=list(rows), more=False, read_files=True)
    return bears_out(claim, query, rows, table(found).text)


BY_USER = ("SELECT user, COUNT(*) n FROM auth WHERE failed", "user n", ("ann", 42), ("bob", 17))
COUNT = ("SELECT COUNT(*) n FROM auth WHERE user = 'ann' AND status = 401", "n", (4200,))
SOURCE = ("SELECT src, at FROM auth", "src at", ("10.0.0.9", "2026-03-02T09:15:00Z"))
MONTHS = ("SELECT month, total FROM sales", "month total", ("2026-03", 4213000), ("2026-04", 0.357))
STATUSES = ("SELECT status, COUNT(*) n FROM web", "status n", (500, 42), (404, 17))
STATE = ("SELECT state, COUNT(*) n FROM orders", "state n", ("\x1b[32mshipped\x1b[0m", 42))


@pytest.mark.parametrize(
    ("output", "true", "invented"),
    [
        (BY_USER, "ann: 42", "mallory: 42"),
        (BY_USER, "ann had the most failures (42)", "ann and mallory had the most (42)"),
        (BY_USER, "42 attempts", "42 mallory"),
        (BY_USER, "ann 42, bob 17", "ann 17, bob 42"),
        (BY_USER, "ann and bob: 42 and 17", "ann | 17"),
        (BY_USER, "2 users: ann (42), bob (17)", "ann 2"),
        (BY_USER, "| ann | 42 |", "james 42"),
        (BY_USER, "user | n\nann | 42", "ann | 4"),
        (BY_USER, "Ann", "an"),
        (BY_USER, "User ann made 42 login attempts", "ann 42, carl 17"),
        (BY_USER, "[('ann', 42), ('bob', 17)]", "james and ann 42"),
        (BY_USER, "Top user: ann with 42 failed attempts", "ann, 42, disabled"),
        (COUNT, "4200 failed login attempts", "4200 from China"),
        (BY_USER, "bob", "user"),
        (BY_USER, "2 rows", "no rows"),
        (COUNT, "4,200 failed logins by ann with status 401", "4,200 failed logins by root"),
        (COUNT, "The number of suspicious requests is 4200.", "4200, all from 10.0.0.9"),
        (COUNT, "Q1 2026: 4200", "401"),
        (COUNT, "4200 Zeilen", "4200 million"),
        (SOURCE, "10.0.0.9 on 2026-03-02 at 09:15", "10.0.9.0"),
        (SOURCE, "2026-03-02", "2026-02-03"),
        (MONTHS, "March 2026: 4.2 million", "April 2026: 4.2 million"),
        (MONTHS, "Q1 2026: $4,213,000.00", "Q1 2025: $4,213,000.00"),
        (MONTHS, "36%", "37%"),
        (STATUSES, "500: 42, 404: 17", "500: 17, 404: 42"),
        (STATE, "shipped | 42", "42 refunded"),
        (STATE, "42 orders shipped", "32"),
    ],
)
def test_a_result_has_to_be_the_querys_in_its_names_too(output, true, invented):
    assert gives(true, *output)
    assert not gives(invented, *output)


def test_years_are_no_counts():
    years = (
        "Q1 2026, FY 2025, the first half of 2024, early 2023, March 3rd, 2022, 2021 Q4, "
        "from 2019 to 2020, for 2018, and in 2016 and 2017"
    )
    assert counts_in(years) == []
    assert counts_in("In Q1, 4200 failed for 2026 users, and 2047 left.") == [
        "4200",
        "2026",
        "2047",
    ]


def check(name, text, statement="So it is.", **cited):
    files = manifest([store(Team.default(), None, name, text.encode())])
    finding = Finding(statement=statement, certainty="low", citations=[Citation(**cited)])
    return citations.checked(files, Draft(text="x", findings=[finding])).findings[0]


LOG = "start\n\x1b[31mERROR\x1b[0m disk \x1b[1m1200\x1b[0m MB short\n"


@pytest.mark.parametrize("quote", ["ERROR disk 1200", "[31mERROR[0m disk", LOG.split("\n")[1]])
def test_colour_codes_are_no_part_of_a_log(db, quote):
    (cited,) = check("a.log", LOG, quote=quote).citations
    assert (cited.fault, cited.line, cited.quote[:10]) == ("", 2, "ERROR disk")


def test_a_search_gives_its_count_and_its_lines(db):
    def fault(result):
        return check("a.log", LOG, query="disk", result=result).citations[0].fault

    assert not any(map(fault, ["1 line", "ERROR disk 1200 MB short", "Lines that match: 1"]))
    assert all(map(fault, ["2 lines", "1 line: root wiped the disk", "a.log:2: ERROR disk 120"]))


def test_a_comma_between_two_cells_ends_a_number(db):
    assert check("a.csv", "a,b\n12,500\n", quote="12").citations[0].line == 2
    assert not check("a.csv", "a,b\nRoom 12,500 m\n", quote="Room 12").citations[0].fault
    assert check("a.csv", "a;b\nx;12,5\n", quote="x;12").citations[0].fault
    assert check("a.csv", 'a,b\n"12,500",7\n', quote="12").citations[0].fault


@pytest.mark.parametrize("quote", ["", "disk"])
def test_a_citation_with_a_line_and_a_query_keeps_its_link(db, quote):
    query = "SELECT text FROM lines WHERE line = 2"
    found = check(
        "a.log", LOG, "1200 MB in Q1 2026", file="a.log", line=2, quote=quote, query=query
    )
    (cited,) = found.citations
    assert not found.fault and not cited.fault
    page = render_to_string(
        "evidence/_citation.html", {"cited": cited, "access": {"files_at": "/"}}
    )
    assert "?name=a.log&amp;line=2" in page and query in page
    assert "a.log:2" in next(tournament_text.citations(found.model_dump()))


@seeded
@given(st.text("ab 1.,-\n’ﬁ⁶\u00ad\u00a0", min_size=1).filter(lambda text: "a" in text))
def test_a_whole_text_is_a_quote_of_itself(text):
    assert Quote(text).is_in(text)


@seeded
@given(st.integers(1, 10**12), st.integers(0, 3), st.data())
def test_no_part_of_a_number_is_a_quote(whole, decimals, data):
    number = f"{whole:,.{decimals}f}"
    kept = data.draw(st.integers(1, len(number)))
    assert Quote(f"paid {number[:kept]}").is_in(f"paid {number} then") is (kept == len(number))
