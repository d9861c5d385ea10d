"""What Home says of each run, and its filters."""

from tests.support import decisions
from tests.support.driving import make_ring, play, start
from tests.support.visitors import member
from tournaments.actions.answers import rename
from tournaments.actions.settlements import choose_position
from tournaments.kinds.convergence.rerun_plan import Plan
from tournaments.models import Run
from tournaments.reports.briefs.writing import sum_up
from tournaments.reports.report import read_report
from verdion_site.pages.home import PAGE


def test_each_run_has_its_title_answer_and_grade_and_is_found_by_them(ring, panel):
    ada, bob, board = member("ada"), member("bob"), make_ring(decisions.ring_file(panel))
    old = play(ring, "An old one", owner=bob.user)
    Run.objects.update(grade="", title="")
    decisions.agree(panel)
    firm = play(board, decisions.LEASE, owner=ada.user)
    decisions.persuade(panel)
    likely = play(board, decisions.SALE, task={"answer_form": "number"}, owner=bob.user)
    decisions.split(panel)
    split, settled = (play(board, decisions.RUNWAY, owner=ada.user) for _ in range(2))
    choose_position(settled, ada.user, "B")
    rename(firm, "Quitting Zebra House")
    running = start(ring)

    rows = {run: (run.title, run.line, run.grade) for run in ada.get("/").context["page"]}
    assert rows[firm] == ("Quitting Zebra House", decisions.YES, "firm")
    assert rows[likely] == ("The founders' share of a $120M sale", "$54,000,000", "likely")
    assert rows[split] == ("Bridge loan or cost cuts", decisions.CRUX, "")
    assert rows[settled][1] == sum_up(read_report(settled))
    assert rows[old] == ("", sum_up(read_report(old)), "")
    assert rows[running] == ("", "", "")
    assert "An old one" in ada.get("/").text

    for query, found in [
        ({"ring": "panel"}, [running, old]),
        ({"person": bob.user.pk}, [likely, old]),
        ({"result": "rejection"}, [settled, split]),
        ({"result": "running"}, [running]),
        ({"grade": "firm"}, [firm]),
        ({"ring": "board", "person": bob.user.pk, "result": "consensus"}, [likely]),
        ({"q": "zebra", "grade": "firm"}, [firm]),
        ({"q": "zebra", "grade": "likely"}, []),
        ({"person": "9" * 30}, []),
        ({"grade": "<b>"}, []),
    ]:
        assert [*ada.get("/", query).context["page"]] == found, query


def test_a_convergence_test_is_summed_up_by_what_its_runs_concluded(ring):
    test = play(ring, test=Plan(runs="2"))
    (row,) = member("ada").get("/").context["page"]
    assert test.result == "converged"
    assert row.line == read_report(test).conclusions[0].statement


def test_the_next_page_keeps_the_filters(ring):
    for _ in range(PAGE + 1):
        start(ring)
    assert "?result=running&amp;page=2" in member("ada").get("/?result=running").text
