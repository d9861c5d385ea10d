"""What holds for every Ring and any replies."""

import json
import random
from collections import Counter
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tournaments.protocol.scripted import finish, ring, seated, step_through
from tournaments.protocol import Seat
from tournaments.protocol.replies import Ballot, Draft, Gap, Reading, Revision
from tournaments.protocol.rules3.ring.course import play_from

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)


@st.composite
def specs(draw, most=12):
    size = draw(st.integers(3, most))
    seats = [
        Seat(
            name=f"n{i}",
            submits=i < 2 or draw(st.booleans()),
            judges=i >= size - 3 or draw(st.booleans()),
            weight=draw(st.sampled_from([1000, 1000, 700, 2500])),
            person=draw(st.integers(0, 4)) == 4,
            judges_heats=draw(st.booleans()),
            revises=draw(st.booleans()),
        )
        for i in range(size)
    ]
    wins, rounds = draw(st.sampled_from([(2, 3), (1, 1), (2, 2), (3, 5)]))
    return seated(
        seats,
        seed=draw(st.integers(0, 10**6)),
        wins=wins,
        rounds=rounds,
        answer_form=draw(st.sampled_from(["open", "text", "number"])),
        self_judging=draw(st.sampled_from(["blind", "recused"])),
        revision=draw(st.booleans()),
        tests_both_orders=draw(st.booleans()),
        options=[f"<{n}>" for n in range(draw(st.sampled_from([0, 0, 0, 5])))],
    )


def unruly(seed):
    """Any reply at all, but always the same one to the same question."""
    likeness = random.Random(seed).choice([0, 0.3, 0.9])

    def reply(want):
        dice = random.Random(f"{seed} {want.key}")
        written = {"text": f"<{want.key}>", "answer": dice.choice([None, *"12345678"])}
        if dice.random() < 0.05:
            return Gap(gap=dice.choice(["absent", "declined", "spoiled"]))
        if want.work == "submit":
            return Draft(**written)
        if want.work == "combine":
            return Draft(text=f"<z {want.key}>", answer=want.shown["solution"]["answer"])
        if want.work == "map":
            points = [{"statement": "So", "for": [{"label": 1, "quote": "submit"}]}]
            labels = [str(n) for n in range(len(want.shown["solutions"]) + 2)]
            share = dice.choice([0.3, 0.7, 1])
            camps = [{"labels": [n for n in labels if dice.random() < share]} for _ in range(3)]
            return Reading(points=points, camps=camps)
        if want.work == "revise":
            return Revision(
                action=dice.choice(["keep", "back", "revise"]), rebuttal="No.", **written
            )
        better = "a" if want.solutions["a"].text > want.solutions["b"].text else "b"
        verdict = dice.choice([better] * 6 + ["a", "b", "tie", "neither"])
        note = f"note {dice.random()}"
        return Ballot(
            verdict=verdict,
            same=dice.random() < likeness,
            insight=note,
            explanation=note,
            objection=note if dice.random() < 0.05 else "",
        )

    return reply


@settings(seeded, max_examples=60)
@given(specs(most=6), st.integers())
def test_any_order_of_replies_gives_one_result_from_the_same_requests(spec, order):
    reply = unruly(spec.seed)
    shuffled, asked = step_through(spec, reply, random.Random(order).choice)
    at_once = []
    assert shuffled.view == play_from(spec, lambda w: at_once.append(w) or reply(w)).view
    assert {want.key: want.brief() for want in asked} == {w.key: w.brief() for w in at_once}


@seeded
@given(specs())
def test_every_run_ends_and_asks_nothing_twice(spec):
    reply, asked = unruly(spec.seed), Counter()
    state = play_from(spec, lambda want: asked.update([want.key]) or reply(want))
    assert state.result
    assert not state.wanted
    assert set(asked.values()) == {1}
    assert all((round_.turn or 0) <= spec.rounds for round_ in state.view.rounds)
    assert sum(round_.phase == "challenge" for round_ in state.view.rounds) <= 1
    if state.result.basis == "rounds":
        won = {*state.view.positions[state.result.winner].won}
        assert len(won.intersection(state.result.contest)) >= spec.wins


@seeded
@given(specs())
def test_no_request_names_an_author_and_only_an_editor_sees_more_than_two_solutions(spec):
    reply, asked = unruly(spec.seed), []
    view = play_from(spec, lambda want: asked.append(want) or reply(want)).view
    for want in asked:
        sent = json.dumps(brief := want.brief())
        seen = sum(solution.text in sent for solution in view.solutions.values())
        assert seen <= 2 or want.work in ("combine", "map")
        assert "author" not in sent
        assert len(brief["context"].get("insights", [])) <= 6


@seeded
@given(specs())
def test_a_round_has_one_match_fewer_than_it_has_positions(spec):
    for round_ in play_from(spec, unruly(spec.seed)).view.rounds:
        if round_.phase != "contest":
            continue
        positions = [label for slot in round_.draw for label in slot]
        finals = [match for match in round_.matches() if match.kind != "heat"]
        # A final that merges is played again against a rival.
        assert all(final.ending == "merged" for final in finals[:-1])
        assert len(list(round_.matches())) - len(finals[:-1]) == len(positions) - 1


@seeded
@given(st.integers(3, 12), st.integers(0, 10**6))
def test_draws_share_out_byes_and_avoid_the_last_opening_pairs(size, seed):
    spec = ring(size, seed=seed, wins=5, rounds=9)
    rounds = finish(spec, lambda _: Ballot(verdict="neither")).view.rounds
    byes = Counter(dict.fromkeys((label for slot in rounds[0].draw for label in slot), 0))
    for round_ in rounds:
        byes.update(slot[0] for slot in round_.draw if len(slot) == 1)
        assert max(byes.values()) - min(byes.values()) <= 1
    for one, two in pairwise(rounds):
        assert not [s for s in one.draw if len(s) == 2 and set(s) in map(set, two.draw)]


@settings(seeded, max_examples=400)
@given(specs(most=6))
def test_every_draft_and_holder_is_in_one_camp_and_no_objection_in_the_test_is_lost(spec):
    view = play_from(spec, unruly(spec.seed)).view
    result, kept = view.result, [p for p in view.positions.values() if p.status != "merged"]
    members = [id_ for position in kept for id_ in position.members]
    holders = [seat for position in kept for seat in position.holders]
    assert len({*members}) == len(members) and len({*holders}) == len(holders)
    assert {*members} >= {draft.id for draft in view.drafts()}
    assert all(position.solution in position.members for position in kept)
    if result.camps:
        assert sorted(seat for camp in result.camps for seat in camp.holders) == sorted(holders)
    assert bool(result.grade) == bool(result.winner)
    if result.winner and view.rounds[-1].phase == "test":
        ballots = [
            (v.seat, b)
            for m in view.rounds[-1].matches()
            for v in m.votes
            if not v.carried
            for b in v.ballots
        ]
        objectors = {seat for seat, b in ballots if b.objection or b.verdict == "neither"}
        assert objectors <= {challenge.by for challenge in result.challenges}
    if result.grade == "firm":
        assert result.first_drafts.backing == result.first_drafts.of >= 3
        assert all(challenge.outcome != "open" for challenge in result.challenges)
