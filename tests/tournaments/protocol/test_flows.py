"""Whatever Rings refuse or reject."""

import random

from hypothesis import given, settings
from hypothesis import strategies as st

from tournaments.protocol.rules3.flows.flow import FlowSpec, play_flow
from tournaments.protocol.steps import Ruling


def position(label, key):
    said = {"position": label, "text": f"{key} {label}", "answer": None, "author": "ann"}
    return said | {"key_points": [], "holders": [], "rounds_won": []}


class World:
    def __init__(self, seed, size, returns, cluster, odds):
        self.seed, self.odds, dice = seed, odds, random.Random(seed)
        self.plan = [
            {
                "id": str(n),
                "task": "Do",
                "topic": "t",
                "needs": [str(m) for m in range(1, n) if dice.random() < 0.3],
            }
            for n in range(1, size + 1)
        ]
        shape = {"planner": "r", "synthesis": "r", "members": [{"ring": "r", "topics": ["t"]}]}
        shape = shape if cluster else {"steps": [("r", "Do")] * size}
        self.spec = FlowSpec(purposes={"r": ""}, returns=returns, **shape)

    def reply(self, child):
        lot = random.Random(f"{self.seed} {child.key}").random()
        if child.kind == "framing":
            return {"framing": f"Note {lot}" if lot < 0.8 else ""}
        if child.kind == "review":
            review = {"seat": "ann", "accept": lot >= self.odds[0], "reason": "Why"}
            return {"refused": not review["accept"], "reviews": [review]}
        sides = [position(label, child.key) | {"plan": self.plan} for label in "AB"]
        if lot < self.odds[1]:
            return {"solution": None, "dissent": sides, "pattern": "split_panel"}
        return {"solution": sides[0], "dissent": sides[1:], "pattern": None}

    def play(self, order, rulings=None):
        """One child ends at a time. What was once asked for is never taken back or changed."""
        replies, asked, dice = {}, {}, random.Random(order)
        while True:
            state = play_flow(self.spec, replies, rulings or {})
            now = {child.key: child for child in state.children.asked}
            assert all(now[key] == child for key, child in asked.items())
            assert bool(state.result) != bool(state.children.wanted)
            if state.result:
                return state, now
            wanted, asked = state.children.wanted, now
            for child in dice.sample(wanted, 1 + len(wanted) // 3):
                replies[child.key] = self.reply(child)


odds = st.sampled_from([0, 0.1, 0.4, 1])
worlds = st.builds(
    World,
    st.integers(0, 10**6),
    st.integers(2, 12),
    st.integers(0, 3),
    st.booleans(),
    st.tuples(odds, odds),
)
quick = settings(max_examples=80, derandomize=True, deadline=None)


@quick
@given(worlds)
def test_every_flow_ends_within_its_bound_and_alike_in_any_order(world):
    state, asked = world.play(order=1)
    handoffs = sum(len(step.needs) for step in state.steps)
    # A step plays once, once a return and once reframed. A hand-off is framed and reviewed each
    # time that it is offered, and reframed once.
    returns = world.spec.returns
    assert len(asked) <= len(state.steps) * (returns + 2) + handoffs * (2 * (returns + 1) + 1)
    other, asked_too = world.play(order=2)
    assert (other.result, other.steps, asked_too) == (state.result, state.steps, asked)


@quick
@given(worlds)
def test_nothing_flows_forward_from_a_rejection_or_past_a_refusal(world):
    state, asked = world.play(order=1)
    for child in asked.values():
        for handoff in [
            *child.context.get("handoffs", []),
            *filter(None, [child.subject.get("handoff")]),
        ]:
            source = handoff["solution"]["text"].split()[0]
            assert world.reply(asked[source])["solution"]
            if child.kind == "tournament":
                reviews = [
                    each for key, each in asked.items() if key.startswith(f"{source}/review/")
                ]
                assert reviews
                assert not any(world.reply(each)["refused"] for each in reviews)
    assert (state.result == "consensus") == all(step.state == "done" for step in state.steps)


@settings(quick, max_examples=25)
@given(worlds)
def test_rulings_take_any_flow_to_its_end_and_undo_nothing(world):
    rulings, earlier = {}, {}
    while True:
        state, asked = world.play(1, rulings)
        assert all(asked[k] == c for k, c in earlier.items())
        ways = {"escalated": Ruling(way="choose", position="B"), "disputed": Ruling(way="pass_on")}
        if not (stopped := {s.attempt: ways[s.state] for s in state.steps if s.state in ways}):
            break
        rulings, earlier = rulings | stopped, asked
    assert {step.state for step in state.steps} == {"done"}
    assert (state.result == "rejection") == bool(state.steps[-1].ruling)
