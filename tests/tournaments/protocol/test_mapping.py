"""A neuron proposes the map. Only what code finds in the drafts stays in it."""

import pytest

from tests.tournaments.protocol.scripted import ring
from tests.tournaments.protocol.writing import drafts, of, played
from tournaments.protocol.sealed.replies import Ballot, Gap, Reading, Revision
from tournaments.protocol.sealed.rules2.quotes import Quotable
from tournaments.reports.tournament_data import result_report


def reading(want):
    def quoting(quote):
        return [{"label": each["label"], "quote": quote} for each in want.shown["solutions"]]

    points = [
        {"statement": "All saw it.", "for": quoting("Shared.") * 2},
        {"statement": "It is allowed.", "for": quoting("Yes"), "against": quoting("No")},
        {"statement": "One saw it.", "for": quoting("Only n2 saw this")},
        {"statement": "Invented.", "for": quoting("Anyone may.")},
        {"statement": "Misplaced.", "for": [{"label": "9", "quote": "Shared."}]},
        {"statement": "Both ways.", "for": quoting("Shared."), "against": quoting("Shared.")},
    ]
    return Reading(points=points, unsettled=["What the lease says."])


@pytest.mark.parametrize("judge", [{}, {"judge": Ballot(verdict="tie")}])
def test_a_consensus_and_a_rejection_are_mapped_from_checked_quotes(judge):
    view, asked = played(submit=drafts("No", "No", "Yes", "No"), map=reading, **judge)
    found = result_report(view)["map"]
    assert view.result.kind == ("rejection" if judge else "consensus")
    assert [(p["statement"], len(p["for"])) for p in found["agreed"]] == [("All saw it.", 4)]
    (disputed,) = found["disputed"]
    assert disputed["for"] == [{"author": "n2", "quote": "Yes"}]
    assert sorted(each["author"] for each in disputed["against"]) == ["n0", "n1", "n3"]
    assert [point["statement"] for point in found["unique"]] == ["One saw it."]
    assert (found["unsettled"], found["drafts"]) == (["What the lease says."], 4)
    assert "author" not in str(of(asked, "map")[0].brief())


def test_a_draft_that_says_the_very_statement_is_not_against_it():
    def quoted(quote):
        return [{"label": label, "quote": quote} for label in "1234"]

    point = {"statement": "shared", "for": quoted("Shared.")[:1], "against": quoted("Shared.")}
    found = result_report(played(map=Reading(points=[point]))[0])["map"]
    assert (len(found["agreed"][0]["for"]), found["disputed"]) == (4, [])


def test_an_author_who_revised_counts_once():
    view, asked = played(
        judge=Ballot(verdict="tie"),
        revise=lambda want: Revision(action="revise", text=f"Shared. Says {want.key}"),
        map=reading,
    )
    assert len(view.solutions) == 8
    assert ["Says" in each["text"] for each in of(asked, "map")[0].shown["solutions"]] == [True] * 4


def test_a_failed_map_is_a_gap_and_changes_nothing_else():
    failed = result_report(played(map=Gap(gap="spoiled", cause="No JSON"))[0])
    assert [gap["work"] for gap in failed["gaps"]] == ["map"]
    assert failed | {"gaps": []} == result_report(played()[0])


@pytest.mark.parametrize(("setting", "asked_for"), [("on_rejection", False), ("always", True)])
def test_a_consensus_that_nobody_reads_need_not_be_mapped(setting, asked_for):
    assert bool(of(played(ring(rules=2, map=setting))[1], "map")) == asked_for


@pytest.mark.parametrize(
    ("text", "quote", "found"),
    [
        ("It is **not**  safe\nat all.", "it is not safe at all", "It is **not**  safe\nat all"),
        ("It’s “fine”.", 'It\'s "fine"', "It’s “fine”"),
        ("It is unsafe, then safe.", "safe", "safe"),
        ("It is unsafe.", "safe", None),
        ("It costs 150.", "costs 15", None),
        ("备份不安全。", "不安全", "不安全"),
        ("İstanbul is far.", "is far", "is far"),
        ("Yes. No.", " . ", None),
    ],
)
def test_a_quote_is_the_drafts_own_words(text, quote, found):
    assert Quotable(text).find(quote) == found


def test_nothing_is_left_to_settle_where_nobody_disagrees():
    reading = Reading(points=(), unsettled=("Is it so?",))
    assert played(map=reading)[0].result.map.unsettled == []
