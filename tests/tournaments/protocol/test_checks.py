"""What the rules make of a check's outcomes, and of a tolerance."""

import random

import pytest

from tests.tournaments.protocol.scripted import by_text, ring, step_through
from tournaments.protocol.replies import Ballot, Checked, Draft, Gap, Revision
from tournaments.protocol.rules3.answers import read_answer
from tournaments.reports.tournament_data import result_report

SAME = Ballot(verdict="tie", same=True)
PASS, FAIL, NOT_RUN = "passed", "failed", "not_run"


def played(outcomes, judge=by_text, answers=None, revise=None, combine=None, **rules):
    def reply(want):
        n = int(want.seat[1:])
        if want.work == "submit":
            return Draft(text=f"by {n}", answer=answers and answers[n], check=outcomes[n])
        if want.work == "revise":
            return revise(want) if revise else Revision(action="keep")
        if want.work == "combine" and combine:
            return combine
        return judge(want) if want.work == "judge" else Gap(gap="declined")

    state, asked = step_through(ring(len(outcomes), **rules), reply)
    return result_report(state.view), asked


def judged(asked):
    return [s for want in asked if want.work == "judge" for s in want.solutions.values()]


def test_a_failed_draft_loses_without_a_judge_however_much_they_would_like_it():
    report, asked = played([PASS, PASS, FAIL, FAIL])
    assert (report["solution"]["text"], report["solution"]["check"]) == ("by 1", PASS)
    assert {solution.text for solution in judged(asked)} == {"by 0", "by 1"}
    assert [case["check"] for case in report["dissent"]] == [PASS, FAIL, FAIL]
    assert [camp["stance"] for camp in report["camps"]][2:] == ["failed"] * 2


def test_if_all_fail_no_judge_is_asked():
    report, asked = played([FAIL] * 4)
    assert (report["result"], report["pattern"], judged(asked)) == (
        "rejection",
        "checks_failed",
        [],
    )
    assert len(report["dissent"]) == 4


@pytest.mark.parametrize(("verdict", "result"), [("tie", "consensus"), ("neither", "rejection")])
def test_a_sole_survivor_still_needs_the_panel(verdict, result):
    report, _ = played([FAIL, PASS, FAIL], lambda want: Ballot(verdict=verdict))
    assert report["result"] == result
    assert report["basis"] == ("survived" if report["solution"] else None)


def test_an_equal_answer_does_not_bring_a_failed_draft_in():
    report, _ = played([FAIL, PASS, PASS], answers=["7"] * 3, answer_form="number")
    assert sorted(report["solution"]["holders"]) == ["n1", "n2"]
    assert [case["author"] for case in report["dissent"]] == ["n0"]


def test_what_passed_beats_what_could_not_be_run_without_a_ballot():
    report, asked = played([PASS, PASS, NOT_RUN])
    assert (report["solution"]["text"], report["camps"][-1]["stance"]) == ("by 1", "unchecked")
    assert "by 2" not in {solution.text for solution in judged(asked)}


def test_where_nothing_could_be_run_the_judges_choose_and_it_is_never_firm():
    report, _ = played([NOT_RUN] * 3, lambda want: SAME)
    assert (report["solution"]["check"], report["grade"]) == (NOT_RUN, "likely")
    assert report["doubts"] == ["check"]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("answers", [None, ["7"] * 3])
def test_of_drafts_that_say_the_same_one_that_passed_goes_out(seed, answers):
    outcomes = [NOT_RUN, PASS, NOT_RUN]
    report, _ = played(outcomes, lambda want: SAME, answers, answer_form="number", seed=seed)
    assert report["solution"]["text"] == "by 1"


def test_an_author_who_failed_is_told_why_and_can_come_back_by_revising():
    def revise(want):
        mends = want.brief()["own"].get("check") == FAIL
        return Revision(action="revise" if mends else "keep", text="mended", check=PASS)

    report, _ = played([PASS, PASS, FAIL], revise=revise)
    assert report["solution"]["text"] == "mended"
    assert [(c["revision"], c["check"]) for c in report["checks"] if c["author"] == "n2"] == [
        (False, FAIL),
        (True, PASS),
    ]


def test_a_revision_that_fails_leaves_its_author_with_the_draft():
    report, asked = played(
        [PASS] * 3, revise=lambda w: Revision(action="revise", text="z", check=FAIL)
    )
    assert (report["solution"]["text"], report["solution"]["holders"]) == ("by 2", ["n2"])
    assert "z" not in {solution.text for solution in judged(asked)}


@pytest.mark.parametrize(
    ("outcome", "fate"), [(FAIL, "check_failed"), (NOT_RUN, "check_not_run"), (PASS, "won")]
)
def test_only_a_combined_text_that_passed_replaces_a_draft_that_did(outcome, fate):
    report, asked = played([PASS, PASS, FAIL], combine=Draft(text="combined", check=outcome))
    assert (report["combining"]["fate"], report["solution"]["check"]) == (fate, PASS)
    (editing,) = (want for want in asked if want.work == "combine")
    assert [other["text"] for other in editing.shown["others"]] == ["by 0"]


def test_an_option_that_fails_is_ranked_last():
    checks = [Checked(check=outcome) for outcome in (PASS, FAIL, PASS)]
    report, _ = played([None] * 3, options=("a", "z", "b"), option_checks=checks)
    assert [place["text"] for place in report["ranking"]] == ["b", "a", "z"]


@pytest.mark.parametrize("seed", range(40))
def test_whatever_neurons_say_a_failed_solution_is_never_judged_or_given_out(seed):
    chance = random.Random(seed)
    outcomes = chance.choices([PASS, FAIL, FAIL, NOT_RUN], k=chance.randint(3, 6))

    def judge(want):
        return Ballot(verdict=chance.choice(["a", "b", "tie"]), same=chance.random() < 0.5)

    def revise(want):
        action, check = chance.choice(["keep", "back", "revise"]), chance.choice(outcomes)
        return Revision(action=action, text=f"by {chance.randrange(8)}", check=check)

    report, asked = played(outcomes, judge, revise=revise)
    assert not any(solution.failed for solution in judged(asked))
    assert (report["solution"] or {}).get("check") != FAIL
    assert (report["pattern"] == "checks_failed") == (set(outcomes) == {FAIL})


@pytest.mark.parametrize(
    ("one", "two", "tolerance", "same"),
    [
        ("3712.35", "3712.36", "0.01", True),
        ("3712.35", "3712.37", "0.01", False),
        ("$3,712.35", "3712.36", "0.01", True),
        ("$5", "€5", "1", False),
        ("99", "100", "1%", True),
        ("-1", "1", "99%", False),
        ("12.1%", "12.4%", "0.5", True),
        ("12%", "13%", "0.5", False),
        ("1 km", "1000.4 m", "0.5", True),
        ("1 km", "1400 m", "0.5", False),
    ],
)
def test_a_tolerance(one, two, tolerance, same):
    a, b = (read_answer(each, "number", tolerance) for each in (one, two))
    assert (a.equals(b), b.equals(a), a.contradicts(b)) == (same, same, not same)


def test_a_tolerance_does_not_chain():
    answers = ["1.0", "1.1", "1.2"]
    report, _ = played([None] * 3, lambda w: SAME, answers, answer_form="number", tolerance="0.1")
    assert (report["result"], len(report["dissent"])) == ("rejection", 2)
