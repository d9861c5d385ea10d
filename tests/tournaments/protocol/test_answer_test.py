"""The test of the answer: one ballot from each judge confirms the camp and chooses the text."""

import pytest

from tests.tournaments.protocol.scripted import DECLINED, ring, seated
from tests.tournaments.protocol.writing import drafts, fuller, gather, loyal, lumped, of, played
from tournaments.protocol import Seat
from tournaments.protocol.replies import Ballot, Draft, Reading
from tournaments.reports.tournament_data import result_report


def combined_side(want):
    return "a" if want.solutions["a"].id == "combined" else "b"


def draft_side(want):
    return "b" if combined_side(want) == "a" else "a"


@pytest.mark.parametrize("size", [3, 4, 5, 12])
def test_drafts_that_agree_take_two_calls_a_seat_and_two_more_in_four_waves(size):
    view, asked = played(ring(size))
    reported = result_report(view)
    assert (len(asked), reported["waves"], reported["grade"]) == (2 * size + 2, 4, "firm")
    assert view.phases == ["draft", "map", "combine", "test"]
    assert reported["solution"]["text"].count("Only ") == size
    assert (reported["dissent"], len(reported["agreeing"])) == ([], size - 1)
    ballots = of(asked, "judge")
    assert all(want.solutions[draft_side(want)].author == want.seat for want in ballots)
    assert [*map(combined_side, ballots)].count("a") in (size // 2, (size + 1) // 2)


def test_equal_short_answers_need_no_map_and_no_editor():
    view, asked = played(ring(answer_form="number"), submit=drafts(*"7777"))
    assert ([want.work for want in asked], view.waves) == (["submit"] * 4 + ["judge"] * 4, 2)
    assert (view.result.basis, view.result.grade) == ("unanimous", "firm")


def test_a_short_answer_that_won_a_contest_needs_no_test():
    view, _ = played(ring(answer_form="number"), submit=drafts(*"7772"))
    assert view.phases == ["draft", "map", "contest"]


def test_a_thorough_run_tests_in_both_orders():
    assert len(of(played(ring(tests_both_orders=True))[1], "judge")) == 8


def test_with_more_drafts_than_judges_every_draft_is_in_a_ballot_and_a_person_gives_one():
    seats = [Seat(name=f"n{i}", judges=i < 3, person=i == 0) for i in range(7)]
    ballots = of(played(seated(seats))[1], "judge")
    assert len({want.solutions[draft_side(want)].author for want in ballots}) == 7
    assert [want.seat for want in ballots].count("n0") == 1


def test_a_recused_judge_tests_no_text_of_its_own():
    ballots = of(played(ring(5, self_judging="recused"))[1], "judge")
    assert len({want.solutions[draft_side(want)].author for want in ballots}) == 5
    assert not any(each.author == want.seat for want in ballots for each in want.solutions.values())


@pytest.mark.parametrize(
    ("ballot", "calls"),
    [
        (lambda want: Ballot(verdict="tie"), 4),
        (lambda want: Ballot(verdict=draft_side(want)), 4),
        (lambda want: Ballot(verdict=combined_side(want) if want.seat == "n0" else "tie"), 4),
        (lambda want: Ballot(verdict="a"), 8),
    ],
)
def test_without_a_clear_lead_a_draft_goes_out_word_for_word(ballot, calls):
    view, asked = played(judge=ballot)
    assert (view.combining.fate, len(of(asked, "judge"))) == ("lost", calls)
    assert view.going_out(view.result.winner) in view.drafts()


def test_a_narrow_lead_is_asked_again_in_the_other_order():
    seen = set()

    def warming(want):
        cold = want.seat in ("n0", "n1") and want.seat not in seen
        seen.add(want.seat)
        return Ballot(verdict=draft_side(want) if cold else combined_side(want), same=True)

    view, asked = played(ring(5), judge=warming)
    assert (view.combining.fate, len(of(asked, "judge"))) == ("won", 10)


@pytest.mark.parametrize("seed", range(8))
def test_a_map_that_lumps_a_split_is_found_out(seed):
    sides = "No", "No", "Yes", "Yes"
    view, _ = played(ring(seed=seed), submit=drafts(*sides), judge=loyal(*sides), map=lumped)
    assert (view.result.kind, view.combining.fate) == ("rejection", "overtaken")
    assert sorted(sorted(camp.holders) for camp in view.result.camps) == [
        ["n0", "n1"],
        ["n2", "n3"],
    ]


@pytest.mark.parametrize("seed", range(8))
def test_a_rival_that_the_test_finds_can_win_and_is_then_combined_and_tested(seed):
    view, _ = played(ring(seed=seed), submit=drafts("No", "No", "No", "Yes"), map=lumped)
    out = view.going_out(view.result.winner)
    assert (out.text.splitlines()[0], out.text.count("Only ")) == ("Yes", 4)
    assert (view.result.grade, view.phases[-2:]) == ("contested", ["combine", "test"])


def test_one_judges_different_gets_a_second_look_and_no_contest():
    def wavering(want):
        return fuller(want).model_copy(update={"same": want.seat != "n0"})

    view, asked = played(judge=wavering)
    assert (len(of(asked, "judge")), view.waves, view.result.grade) == (7, 5, "firm")


@pytest.mark.parametrize("seed", range(8))
def test_a_rival_that_its_own_author_calls_the_same_but_prefers_is_found(seed):
    def careless(want):
        return fuller(want).model_copy(update={"same": True}) if want.seat == "n3" else fuller(want)

    view, _ = played(
        ring(seed=seed), submit=drafts("No", "No", "No", "Yes"), map=lumped, judge=careless
    )
    assert view.going_out(view.result.winner).text.startswith("Yes")


def test_a_draft_on_which_the_judges_stay_level_is_not_firm():
    def level(want):
        about = want.solutions[draft_side(want)].author
        return fuller(want).model_copy(update={"same": not (about == "n0" and want.seat < "n2")})

    doubts = {tuple(played(ring(seed=seed), judge=level)[0].result.doubts) for seed in range(6)}
    assert doubts == {("untested_draft",)}


def test_a_combined_text_that_is_preferred_and_different_corrects_the_drafts():
    view, _ = played(combine=Draft(text="Yes\nThe lease has lapsed."))
    out, result = view.going_out(view.result.winner), view.result
    assert (out.text, out.answer, view.combining.fate) == (
        "Yes\nThe lease has lapsed.",
        None,
        "correction",
    )
    assert [(each.by, each.outcome) for each in result.challenges] == [(out.author, "upheld")]
    assert (result.basis, result.grade, result.first_drafts.backing) == ("rounds", "contested", 0)


def test_one_mistaken_ballot_does_not_pass_rival_drafts_off_as_the_editors_change():
    def slip(want):
        first_look = want.seat == "n3" and want.solutions[draft_side(want)].author == "n3"
        ballot = fuller(want)
        return ballot.model_copy(update={"same": False}) if first_look else ballot

    for seed in range(12):
        spec = ring(seed=seed)
        view, _ = played(spec, submit=drafts("No", "No", "No", "Yes"), map=lumped, judge=slip)
        assert view.result.grade != "firm"
        assert view.combining.fate != "correction"


def test_a_combined_text_that_is_different_and_worse_leaves_the_drafts_to_be_tested():
    view, _ = played(combine=Draft(text="Maybe\nWho knows?"))
    assert (view.combining.fate, view.result.grade) == ("different", "firm")
    assert view.going_out(view.result.winner).text.startswith("No")
    assert [round_.phase for round_ in view.rounds] == ["test", "test"]


def test_judges_who_accept_nothing_and_offer_nothing_end_the_run():
    view, _ = played(judge=Ballot(verdict="neither", explanation="All wrong."), revise=DECLINED)
    assert (view.result.pattern, len(view.result.challenges)) == ("nothing_acceptable", 4)


@pytest.mark.parametrize(("edited", "alone"), [("Yes", 1), ("Maybe", 3)])
def test_an_editor_who_takes_a_lumped_drafts_side_hides_neither_camp(edited, alone):
    def lumped_under_no(want):
        quotes = [{"label": each["label"], "quote": "No"} for each in want.shown["solutions"]]
        return Reading(points=[{"statement": "No", "for": quotes}], camps=lumped(want).camps)

    def edit(want):
        return gather(want) if "/1/" in want.key else Draft(text=f"{edited}\nEdited.\nAt.\nLength.")

    given = {"submit": drafts("No", "No", "No", edited), "map": lumped_under_no, "combine": edit}
    result = played(**given)[0].result
    assert (result.first_drafts.backing, len(result.camps)) == (alone, 2)
