"""Who agrees with whom at the end, and the grade that follows."""

import pytest

from tests.tournaments.protocol.scripted import DECLINED, ring, seated
from tests.tournaments.protocol.writing import drafts, fuller, loyal, of, played
from tournaments.protocol import Seat
from tournaments.protocol.replies import Audit, Ballot, Draft, Gap, Revision
from tournaments.reports.tournament_data import result_report

AWAY = Gap(gap="absent", cause="Down")


@pytest.mark.parametrize(
    ("conclusions", "action", "grade", "doubts", "alone"),
    [
        ("No No No", "keep", "firm", [], 3),
        ("No No", "keep", "likely", ["few_drafts"], 2),
        ("Yes Yes Yes No", "keep", "likely", ["other_drafts"], 3),
        ("Yes Yes No No", "keep", "contested", ["minority", "other_drafts"], 2),
        ("Yes No No No No", "keep", "contested", ["minority", "other_drafts"], 1),
        ("Yes No No No No", "back", "likely", ["other_drafts"], 1),
    ],
)
def test_the_grade_follows_from_who_reached_the_answer_alone(
    conclusions, action, grade, doubts, alone
):
    sides = conclusions.split()
    view, _ = played(ring(len(sides)), submit=drafts(*sides), revise=Revision(action=action))
    reported = result_report(view)
    assert (reported["grade"], reported["doubts"]) == (grade, doubts)
    assert reported["first_drafts"] == {"for": alone, "of": len(sides)}


def test_a_rejection_has_no_grade():
    sides = "No", "No", "Yes", "Yes"
    result = played(submit=drafts(*sides), judge=loyal(*sides))[0].result
    assert (result.kind, result.grade, result.first_drafts) == ("rejection", None, None)


def test_a_missing_draft_a_failed_citation_or_an_auditors_objection_is_not_firm():
    def but(first):
        return lambda want: first if want.seat == "n0" else drafts(*["No"] * 5)(want)

    cited = {"statement": "So.", "certainty": "high", "citations": [{"fault": "Not found."}]}
    views = [
        played(ring(5), submit=but(AWAY))[0],
        played(ring(5), submit=but(Draft(text="No\nCited.", findings=[cited])))[0],
        played(ring(5, auditor="n0"), audit=Audit(objections=["It does not follow."]))[0],
    ]
    assert [(view.result.grade, *view.result.doubts) for view in views] == [
        ("likely", "missing_draft"),
        ("likely", "citation"),
        ("likely", "audit"),
    ]


@pytest.mark.parametrize(("away", "named"), [(["n4"], []), (["n3", "n4"], ["n3", "n4"])])
def test_missing_judges_who_could_have_changed_a_final_are_named(away, named):
    def judge(want):
        return AWAY if want.seat in away else fuller(want)

    sides = "Yes", "Yes", "Yes", "No", "No"
    result = played(ring(5), submit=drafts(*sides), judge=judge, combine=DECLINED)[0].result
    assert (result.missing_judges, result.grade) == (named, "contested" if named else "likely")


@pytest.mark.parametrize(
    ("away", "doubts"), [(["j"], []), (["n0"], ["untested_draft"]), (["j", "k"], ["missing_judge"])]
)
def test_a_missing_ballot_in_the_test_counts_where_it_could_have_mattered(away, doubts):
    def judge(want):
        return AWAY if want.seat in away else fuller(want)

    extra = [Seat(name=name, submits=False) for name in away if name != "n0"]
    found = {
        tuple(played(seated([*ring(3).seats, *extra], seed=seed), judge=judge)[0].result.doubts)
        for seed in range(6)
    }
    # Where the missing judge's own draft is the leading one, every other ballot has covered it.
    assert tuple(doubts) in found and found <= {tuple(doubts), ()}


def test_holders_who_voted_for_the_winner_are_told_from_those_who_did_not():
    sides = "Yes", "No", "No", "No", "No"
    view, _ = played(ring(5), submit=drafts(*sides), judge=loyal("Yes", "Yes", "Yes", "Yes", "No"))
    assert sorted(view.result.camps[1].voted_for_winner) == ["n1", "n2", "n3"]


def test_a_loser_that_was_never_found_to_conflict_is_not_said_to_object():
    def silent_on_likeness(want):
        return Ballot(verdict=fuller(want).verdict)

    view, _ = played(
        submit=lambda w: Draft(text=f"By {w.seat}"), judge=silent_on_likeness, map=DECLINED
    )
    assert [camp.stance for camp in view.result.camps] == ["agrees", *["unknown"] * 3]


def test_only_a_position_that_conflicts_is_dissent():
    def one_sees_it(want):
        ballot = fuller(want)
        return Ballot(verdict=ballot.verdict, same=ballot.same if want.seat == "n0" else None)

    view, _ = played(submit=drafts("Yes", "Yes", "Yes", "No"), judge=one_sees_it, map=DECLINED)
    reported = result_report(view)
    assert reported["basis"] == "rounds"
    assert [case["answer"] for case in reported["dissent"]] == ["No"]
    assert [each["answer"] for each in reported["agreeing"]] == ["Yes", "Yes"]


def test_two_judges_who_call_everything_the_same_cannot_merge_over_two_who_object():
    def half_lazy(want):
        return Ballot(verdict=fuller(want).verdict, same=want.seat in ("n0", "n1"))

    for seed in range(20):
        view, asked = played(ring(seed=seed), judge=half_lazy, map=DECLINED)
        assert not any(match.ending == "merged" for match in view.matches())
        assert len([b for m in view.matches() for b in m.ballots()]) == len(of(asked, "judge"))


def test_a_draft_with_no_headline_is_shown_like_its_rival():
    def submit(want):
        return Draft(text=f"By {want.seat}", answer=None if want.seat == "n3" else "A headline")

    shown = [want.brief() for want in of(played(submit=submit)[1], "judge")]
    assert {(brief["a"]["answer"], brief["b"]["answer"]) for brief in shown} == {
        (None, None),
        ("A headline", "A headline"),
    }
