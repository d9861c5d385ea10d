"""One judge can correct the rest, but cannot block them alone."""

import pytest

from tests.tournaments.protocol.scripted import DECLINED, ring, seated
from tests.tournaments.protocol.writing import drafts, fuller, loyal, of, played
from tournaments.protocol import Seat
from tournaments.protocol.replies import Draft, Gap, Revision

FLAW = "The lease has lapsed."
YES = Revision(action="revise", text=f"Yes\n{FLAW}", answer="Yes")


def objecting(*seats, otherwise=fuller, **ballot):
    """These judges object whenever both texts say no."""

    def judge(want):
        if want.seat in seats and all(s.text.startswith("No") for s in want.solutions.values()):
            return fuller(want).model_copy(update=ballot or {"objection": FLAW})
        return otherwise(want)

    return judge


def challenging(reply):
    return lambda want: reply if "challenge" in want.context else Revision(action="keep")


def outcomes(view):
    return [(each.by, each.text, each.outcome) for each in view.result.challenges]


@pytest.mark.parametrize(
    "ballot",
    [{"objection": FLAW}, {"verdict": "neither", "explanation": FLAW}],
)
@pytest.mark.parametrize("form", ["open", "text"])
def test_one_judge_overturns_a_mistake_that_all_drafts_share(ballot, form):
    judge = objecting("n3", **ballot)
    view, asked = played(ring(answer_form=form), judge=judge, revise=challenging(YES))
    request = of(asked, "revise")[0]
    assert (request.seat, request.context["challenge"]) == ("n3", {"objections": [FLAW]})
    assert view.going_out(view.result.winner).text == YES.text
    assert outcomes(view) == [("n3", FLAW, "upheld")]
    assert (view.result.grade, view.result.first_drafts.backing) == ("contested", 0)
    assert [(r.phase, r.turn) for r in view.rounds][1:] == [("challenge", 1), ("contest", 2)]


def test_a_challenger_that_no_other_judge_votes_for_starts_no_contest():
    judge = objecting("n3", otherwise=loyal("No", "No", "No", "Yes"))
    view, asked = played(judge=judge, revise=challenging(YES))
    assert view.going_out(view.result.winner).id == "combined"
    assert (outcomes(view), view.result.grade) == ([("n3", FLAW, "answered")], "firm")
    assert (len(asked), [case.position for case in view.result.cases]) == (19, ["E"])


def test_a_second_vote_starts_a_contest_that_nobody_may_win():
    judge = objecting("n3", otherwise=loyal("No", "No", "Yes", "Yes"))
    view, _ = played(judge=judge, revise=challenging(YES))
    assert (view.result.pattern, outcomes(view)) == ("split_panel", [("n3", FLAW, "open")])


@pytest.mark.parametrize(
    ("reply", "outcome", "grade"),
    [
        (Revision(action="back"), "withdrawn", "firm"),
        (Revision(action="keep"), "open", "contested"),
        (DECLINED, "open", "contested"),
        (Gap(gap="absent"), "open", "contested"),
        (YES.model_copy(update={"check": "failed"}), "open", "contested"),
    ],
)
def test_an_objection_with_no_challenger_is_withdrawn_or_stays_open(reply, outcome, grade):
    view, asked = played(judge=objecting("n3"), revise=reply)
    assert (outcomes(view), view.result.grade, len(asked)) == ([("n3", FLAW, outcome)], grade, 11)


@pytest.mark.parametrize(("lines", "outcome"), [(1, "answered"), (9, "upheld")])
def test_a_nit_starts_no_contest_and_its_text_goes_out_only_if_it_is_better(lines, outcome):
    mended = Revision(action="revise", text="No" + "\nAlso." * lines)
    view, _ = played(judge=objecting("n3"), revise=mended)
    assert [(round_.phase, round_.turn) for round_ in view.rounds][1:] == [("challenge", None)]
    assert (view.going_out(view.result.winner).text == mended.text) == (outcome == "upheld")
    assert (outcomes(view), view.result.grade) == ([("n3", FLAW, outcome)], "firm")


def test_several_challengers_play_each_other_and_the_answer_defends_itself_once():
    def write(want):
        return YES.model_copy(update={"text": f"{YES.text}\n{want.seat}"})

    revise = lambda want: challenging(write(want))(want)  # noqa: E731
    view, _ = played(ring(5), judge=objecting("n2", "n3", "n4"), revise=revise)
    assert [match.kind for match in view.rounds[1].matches()] == ["heat", "heat", "final"]
    assert [outcome for *_, outcome in outcomes(view)] == ["upheld"] * 3


def test_an_objection_in_the_final_of_a_short_answer_is_heard_though_there_is_no_test():
    def judge(want):
        wrong = want.seat == "n3" and "9" not in (s.answer for s in want.solutions.values())
        return fuller(want).model_copy(update={"objection": "It is 9." if wrong else ""})

    nine = Revision(action="revise", text="9", answer="9")
    view, _ = played(
        ring(answer_form="number"), submit=drafts(*"7772"), judge=judge, revise=challenging(nine)
    )
    assert view.going_out(view.result.winner).answer == "9"
    assert outcomes(view) == [("n3", "It is 9.", "upheld")]


def test_an_objection_to_a_draft_is_answered_by_a_combined_text_that_its_judge_accepts():
    def judge(want):
        in_final = not any(each.id == "combined" for each in want.solutions.values())
        return fuller(want).model_copy(
            update={"objection": "No date." * (in_final and want.seat == "n0")}
        )

    view, asked = played(submit=drafts("Yes", "Yes", "Yes", "No"), judge=judge)
    assert outcomes(view) == [("n0", "No date.", "answered")]
    assert not any("challenge" in want.context for want in asked)


def test_a_person_who_only_judges_overturns_five_models_with_three_replies():
    seats = [*ring(5).seats, Seat(name="ada", submits=False, person=True)]
    view, asked = played(seated(seats), judge=objecting("ada"), revise=challenging(YES))
    assert view.going_out(view.result.winner).author == "ada"
    assert [want.work for want in asked if want.seat == "ada"] == ["judge", "revise", "judge"]


def test_a_challenger_that_passes_the_check_beats_an_answer_that_could_not_be_run():
    def unchecked(want):
        return Draft(text=f"No\n{want.seat}", check="not_run")

    passed = YES.model_copy(update={"check": "passed"})
    view, _ = played(
        submit=unchecked, combine=DECLINED, judge=objecting("n3"), revise=challenging(passed)
    )
    assert view.going_out(view.result.winner).text == YES.text
    assert (view.result.basis, outcomes(view)) == ("survived", [("n3", FLAW, "upheld")])
