"""Who agrees with whom under rules 2, and how that is said."""

import pytest

from tests.tournaments.protocol.scripted import ring
from tests.tournaments.protocol.writing import drafts, fuller, of, played
from tournaments.protocol.sealed.replies import Ballot, Draft, Gap
from tournaments.reports.firmness import firmness
from tournaments.reports.shape import Found
from tournaments.reports.tournament_data import result_report


def loyal(conclusions):
    """Each judge prefers its own conclusion."""

    def judge(want):
        own = conclusions[int(want.seat[1:])]
        ballot = fuller(want)
        if ballot.same:
            return ballot
        return Ballot(verdict="a" if want.solutions["a"].answer == own else "b", same=False)

    return judge


@pytest.mark.parametrize(
    ("conclusions", "judge", "words"),
    [
        ("No No No No", fuller, "All four agree"),
        ("Yes Yes Yes No", fuller, "Three of four agree; one objects"),
        ("No No No Yes", fuller, "The judges chose an answer that one of four holds; three object"),
        ("No No Yes Yes", loyal(["No", "No", "Yes", "Yes"]), "No agreement: two say"),
        ("Ann Bob Cy Dee", Ballot(verdict="tie"), "No agreement: one says “"),
        ("No No No No", Ballot(verdict="neither"), "No agreement: all four hold one answer, but"),
    ],
)
def test_firmness_is_said_in_plain_words(conclusions, judge, words):
    for seed in range(12):
        view, _ = played(ring(rules=2, seed=seed), submit=drafts(*conclusions.split()), judge=judge)
        assert firmness(Found(**result_report(view))).startswith(words)


def test_a_loser_that_was_never_found_to_conflict_is_not_said_to_object():
    def silent_on_likeness(want):
        return Ballot(verdict=fuller(want).verdict)

    view, _ = played(submit=lambda want: Draft(text=f"By {want.seat}"), judge=silent_on_likeness)
    assert firmness(Found(**result_report(view))).endswith(
        "holds; three were not shown to agree or object"
    )


def test_only_a_position_that_conflicts_is_dissent():
    def one_sees_it(want):
        ballot = fuller(want)
        return Ballot(verdict=ballot.verdict, same=ballot.same if want.seat == "n0" else None)

    reported = result_report(played(submit=drafts("Yes", "Yes", "Yes", "No"), judge=one_sees_it)[0])
    assert reported["basis"] == "rounds"
    assert [case["answer"] for case in reported["dissent"]] == ["No"]
    assert [each["answer"] for each in reported["agreeing"]] == ["Yes", "Yes"]


def test_two_judges_who_call_everything_the_same_cannot_merge_over_two_who_object():
    def half_lazy(want):
        return Ballot(verdict=fuller(want).verdict, same=want.seat in ("n0", "n1"))

    for seed in range(20):
        view, asked = played(ring(rules=2, seed=seed), judge=half_lazy)
        assert len(view.standing()) == 4
        recorded = sum(len(v.ballots) for match in view.all_matches() for v in match.votes)
        assert recorded == len(of(asked, "judge"))


def test_a_missing_hand_is_one_gap_and_no_merge_by_itself():
    def one_away(want):
        return Gap(gap="absent", cause="Down") if want.seat == "n0" else fuller(want)

    view, asked = played(judge=one_away)
    assert view.result.basis == "merged"
    assert view.gaps[0].count == sum(want.seat == "n0" for want in of(asked, "judge"))


@pytest.mark.parametrize(("rules", "result"), [(1, "rejection"), (2, "consensus")])
def test_drafts_mostly_called_the_same_get_a_last_hearing(rules, result):
    def unsure_in_finals(want):
        # Heats merge. In the finals half of the judges waver, until they are asked a last time.
        wavers = want.match in ("1.2.1", "2.1.1") and want.seat < "n2"
        return Ballot(verdict="tie", same=not wavers or (want.seat == "n0" and "ab" in want.key))

    view, _ = played(ring(rules=rules), judge=unsure_in_finals)
    assert view.result.kind == result
    assert any(round_.last_hearing for round_ in view.rounds) == (rules == 2)


def test_a_draft_with_no_headline_is_shown_like_its_rival():
    def submit(want):
        return Draft(text=f"By {want.seat}", answer=None if want.seat == "n3" else "A headline")

    shown = [want.brief() for want in of(played(submit=submit)[1], "judge")]
    assert {(brief["a"]["answer"], brief["b"]["answer"]) for brief in shown} == {
        (None, None),
        ("A headline", "A headline"),
    }
