"""The cases that simpler rules get wrong."""

import random

import pytest

from tests.tournaments.protocol.scripted import (
    consensus_percent,
    finish,
    prefer,
    ring,
    script,
    seated,
    step_through,
    winning_text,
)
from tournaments.protocol import Seat
from tournaments.protocol.replies import Ballot, Draft, Gap, Revision


def two_authors_and(*judges, **settings):
    authors = [Seat(name="x", judges=False), Seat(name="y", judges=False)]
    return seated([*authors, *judges], **settings)


def judges(count, **options):
    return [Seat(name=f"j{i}", submits=False, **options) for i in range(count)]


def for_x(want):
    return prefer(want, lambda solution: solution.author == "x")


@pytest.mark.parametrize("conformity", ["back", "paraphrase"])
def test_conformity_does_not_turn_coin_flips_into_consensus(conformity):
    def revise(want):
        if conformity == "back":
            return Revision(action="back")
        return Revision(action="revise", text=f"{want.solutions['leader'].text}~{want.seat}")

    def play_seed(seed):
        dice = random.Random(seed)

        def judge(want):
            a, b = (want.solutions[side].text.split("~")[0] for side in "ab")
            return Ballot(verdict=dice.choice("ab"), same=a == b)

        return finish(ring(seed=seed), judge, revise=revise)

    assert consensus_percent(play_seed, runs=600) <= 13


@pytest.mark.parametrize("size", [4, 12])
@pytest.mark.parametrize("seed", range(10))
def test_an_even_split_is_rejected_even_when_one_side_gives_in(size, seed):
    def camp(seat):
        return str(int(seat[1:]) % 2)

    state = finish(
        ring(size, seed=seed, answer_form="number"),
        submit=lambda want: Draft(text=f"by {want.seat}", answer=camp(want.seat)),
        judge=lambda want: prefer(want, lambda solution: solution.answer == camp(want.seat)),
        revise=lambda want: Revision(action="back"),
    )
    assert (state.result.kind, state.result.pattern) == ("rejection", "split_panel")
    assert sorted(len(position.holders) for position in state.view.standing()) == [0, size]


@pytest.mark.parametrize("seed", range(10))
def test_three_spellings_of_one_number_win_together(seed):
    answers = {"n0": "$1,200.00", "n1": "1200", "n2": " 1200.0 ", "n3": "1300"}
    state = finish(
        ring(seed=seed, answer_form="number"),
        submit=lambda want: Draft(text=f"by {want.seat}", answer=answers[want.seat]),
        judge=lambda want: prefer(want, lambda s: (s.author == "n3") == (want.seat == "n3")),
    )
    assert sorted(state.view.positions[state.result.winner].holders) == ["n0", "n1", "n2"]


def test_agreement_on_an_open_task_is_found_when_judges_mostly_notice():
    def play_seed(seed):
        dice = random.Random(seed)
        return finish(
            ring(seed=seed), lambda _: Ballot(verdict=dice.choice("ab"), same=dice.random() < 0.8)
        )

    assert consensus_percent(play_seed) >= 87


@pytest.mark.parametrize("seed", range(10))
def test_two_votes_do_not_beat_three_neithers(seed):
    def judge(want):
        return for_x(want) if want.seat in ("j0", "j1") else Ballot(verdict="neither")

    state = finish(two_authors_and(*judges(5), seed=seed), judge)
    assert [round_.winner for round_ in state.view.rounds] == [None, None]
    assert state.result.pattern == "nothing_acceptable"


def test_one_position_with_every_ballot_spoiled_is_no_consensus():
    state = finish(ring(), lambda _: Gap(gap="spoiled"), submit=lambda _: Draft(text="Same"))
    assert (state.result.kind, state.result.pattern) == ("rejection", "missing_ballots")
    assert {gap.kind for gap in state.view.gaps} == {"spoiled"}


@pytest.mark.parametrize("seed", range(10))
def test_a_junk_revision_with_the_leaders_answer_does_not_go_out(seed):
    state = finish(
        ring(seed=seed, answer_form="number"),
        submit=lambda want: Draft(text=f"by {want.seat}", answer=want.seat[1]),
        judge=lambda want: prefer(want, lambda solution: solution.answer),
        revise=lambda want: Revision(action="revise", text=f"junk {want.seat}", answer="3"),
    )
    assert winning_text(state) == "by n3"


@pytest.mark.parametrize("form", ["number", "text"])
@pytest.mark.parametrize("answer", [None, "", "  ", "."])
def test_missing_answers_equal_nothing(form, answer):
    state = finish(
        ring(answer_form=form),
        submit=lambda want: Draft(text=f"by {want.seat}", answer=answer),
        judge=lambda _: Ballot(verdict="tie"),
    )
    assert len(state.view.positions) == 4


@pytest.mark.parametrize("seed", range(10))
def test_a_persons_ballot_may_come_first_or_last(seed):
    spec = two_authors_and(*judges(4), Seat(name="ada", submits=False, person=True), seed=seed)
    reply = script(lambda want: Ballot(verdict="tie") if want.seat in ("j0",) else for_x(want))
    early, asked_early = step_through(spec, reply, lambda ws: min(ws, key=lambda w: w.seat))
    late, asked_late = step_through(spec, reply, lambda ws: max(ws, key=lambda w: w.seat))
    assert early.view == late.view
    assert {want.key for want in asked_early} == {want.key for want in asked_late}
    assert asked_early != asked_late


def test_one_of_three_equal_weights_is_exactly_a_third_and_no_win():
    state = finish(
        two_authors_and(*judges(3, weight=700)),
        lambda want: for_x(want) if want.seat == "j0" else Ballot(verdict="tie"),
    )
    assert [round_.winner for round_ in state.view.rounds] == [None, None]
