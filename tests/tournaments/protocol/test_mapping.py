"""A neuron proposes the map. Only what code finds in the drafts stays in it."""

import pytest

from tests.tournaments.protocol.scripted import ring
from tests.tournaments.protocol.writing import by_conclusion, drafts, loyal, lumped, of, played
from tournaments.protocol.quotes import Quotable
from tournaments.protocol.replies import Ballot, Gap, Reading, Revision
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
    return Reading(
        points=points, unsettled=["What the lease says."], camps=by_conclusion(want).camps
    )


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
    assert Quotable(text, prose=True).find(quote) == found


def test_points_that_only_losing_drafts_made_are_not_agreed():
    def shared_mistake(want):
        wrong = [{"label": each["label"], "quote": "No"} for each in want.shown["solutions"]]
        points = [{"statement": "It is barred.", "for": wrong}]
        return Reading(points=points, camps=by_conclusion(want).camps)

    view, _ = played(ring(5), submit=drafts(*["No"] * 4, "Yes"), map=shared_mistake)
    found = view.result.map
    assert (found.agreed, [len(point.backing) for point in found.overruled]) == ([], [4])


def test_three_drafts_for_one_course_and_two_for_another_are_two_camps():
    sides = "No", "No", "No", "Yes", "Yes"
    view, asked = played(ring(5), submit=drafts(*sides), judge=loyal(*sides))
    reported = result_report(view)
    assert (reported["result"], len(reported["dissent"])) == ("rejection", 2)
    assert [(len(c["holders"]), c["conclusion"], c["choose_if"]) for c in reported["camps"]] == [
        (3, "No", "If No"),
        (2, "Yes", "If Yes"),
    ]
    assert (len(asked), view.waves) == (31, 5)


def test_a_second_neuron_maps_if_the_first_fails_and_then_the_ballots_do_the_merging():
    view, asked = played(map=Gap(gap="spoiled", cause="No JSON"))
    assert [gap.work for gap in view.gaps] == ["map"] * 2 == [w.work for w in of(asked, "map")]
    assert (view.result.basis, view.result.grade, view.result.map) == ("merged", "firm", None)


def test_no_map_joins_different_numbers():
    view, _ = played(ring(answer_form="number"), submit=drafts(*"1122"), map=lumped)
    assert [len(camp.holders) for camp in view.result.camps] == [2, 2]
    assert view.result.basis == "rounds"


def test_a_draft_that_the_map_leaves_out_or_names_twice_is_in_one_camp():
    camps = [{"labels": ["1", "2", "9"]}, {"labels": ["2", "3"]}]
    view, _ = played(
        submit=drafts("Ann", "Bob", "Cy", "Dee"),
        map=Reading(points=(), camps=camps),
        judge=Ballot(verdict="tie"),
    )
    assert sorted(len(camp.holders) for camp in view.result.camps) == [1, 1, 2]


@pytest.mark.parametrize(("saying_same", "camps"), [(5, 1), (4, 2)])
def test_camps_that_the_map_set_apart_merge_only_on_a_nearly_unanimous_same(saying_same, camps):
    def judge(want):
        return Ballot(verdict="tie", same=int(want.seat[1:]) < saying_same)

    view, _ = played(ring(5), submit=drafts("No", "No", "No", "Yes", "Yes"), judge=judge)
    assert len(view.result.camps) == camps


def test_a_revision_that_only_rewords_a_camp_joins_it_and_plays_no_heat():
    def come_round(want):
        return Revision(action="revise", text=f"Yes\nNow says {want.seat}.")

    view, asked = played(submit=drafts("No", "No", "No", "Yes"), revise=come_round)
    assert {match.kind for match in view.matches()} == {"final", "test"}
    assert len(view.positions[view.result.winner].holders) == 4
    assert len(of(asked, "map")) == 2
