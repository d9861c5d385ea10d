"""What some work is likely to take, in calls and in dollars."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from judging.prices import price
from judging.providers import Endpoint, Exchange
from rings.lineup import Member
from rings.models import Neuron
from tournaments import wording
from tournaments.panels import Frozen, Panel
from tournaments.protocol import Spec, luck
from tournaments.protocol.flow import FlowSpec
from tournaments.protocol.plans import MAX_SUBTASKS, topics_of
from tournaments.sheets import TaskRow

# Assumed tokens (read besides the task, written) for each kind of work, with solutions of 700.
_TOKENS = {
    "submit": (250, 700),
    "revise": (2100, 400),
    "judge": (1900, 200),
    "pair": (500, 200),
    "frame": (1800, 200),
    "review": (1800, 150),
}
# In characters: a solution with its framing and dissent.
_HANDOFF = 6_000
_CHARACTERS_A_TOKEN = 4


@dataclass
class Estimate:
    usual: int = 0
    largest: int = 0
    cost: Decimal = Decimal(0)
    unpriced: set[str] = field(default_factory=set)

    def bill(self, neuron: Neuron, work: str, length: int, times: float) -> None:
        if neuron.kind != "model" or not (provider := neuron.provider):
            return
        read, written = _TOKENS[work]
        usage = Exchange(input_tokens=read + length // _CHARACTERS_A_TOKEN, output_tokens=written)
        endpoint = Endpoint(provider.api, provider.base_url, preset=provider.preset)
        if (each := price(endpoint, neuron.model, usage, Member.of(neuron).prices)) is None:
            self.unpriced.add(neuron.model)
        else:
            self.cost += each * Decimal(times)

    def __str__(self) -> str:
        cost = f", and about {wording.money(self.cost)}" * bool(self.cost)
        unknown = f" No price is known for {', '.join(sorted(self.unpriced))}." * bool(
            self.unpriced
        )
        return f"It takes about {wording.count(self.usual, 'call')}{cost}.{unknown}"


def estimate_runs(frozen: Frozen, length: int, times: int = 1) -> Estimate:
    """`length` is that of a task, in characters."""
    found = Estimate()
    (_add_flow if frozen.parts else _add_tournament)(found, frozen, frozen.panel, length, times)
    return found


def estimate_evaluation(frozen: Frozen, rows: Sequence[TaskRow]) -> Estimate:
    length = sum(len(row.task) + len(row.criteria) for row in rows)
    return estimate_runs(frozen, length // len(rows), len(rows))


def estimate_calibration(frozen: Frozen, pairs: Sequence[TaskRow]) -> Estimate:
    length = sum(len(p.task) + len(p.criteria) + len(p.a) + len(p.b) for p in pairs)
    found = Estimate(calls := 2 * len(pairs) * len(frozen.seats), calls)
    for seat in frozen.seats:
        found.bill(seat.neuron, "pair", length // len(pairs), 2 * len(pairs))
    return found


def _add_tournament(
    found: Estimate, frozen: Frozen, panel: Panel, length: int, times: float
) -> None:
    calls = luck.estimate(Spec.model_validate(panel.spec))
    neurons = {seat.neuron.name: seat.neuron for seat in frozen.seats}
    found.usual += round(calls.usual * times)
    found.largest += round(calls.largest * times)
    for (name, work), each in calls.by_seat.items():
        found.bill(neurons[name], work, length, each * times)


def _add_flow(found: Estimate, frozen: Frozen, panel: Panel, length: int, times: float) -> None:
    """Usually nothing is refused, and a plan has one subtask for each topic."""
    spec, whole = FlowSpec.model_validate(panel.spec), Estimate()
    # Each Ring, with how many hand-offs it gets.
    steps = [(ring, min(n, 1)) for n, (ring, _) in enumerate(spec.steps)]
    if spec.planner:
        topics = topics_of(spec.members)[:MAX_SUBTASKS]
        takers = [next(m.ring for m in spec.members if topic in m.topics) for topic in topics]
        steps = [(spec.planner, 0), *((ring, 0) for ring in takers), (spec.synthesis, len(takers))]
    neurons = {seat.neuron.name: seat.neuron for seat in frozen.seats}
    for ring, handed in steps:
        part = frozen.parts[ring]
        _add_tournament(whole, frozen, part, length + min(handed * _HANDOFF, spec.inherits), times)
        judges = [s.name for s in Spec.model_validate(part.spec).judges if not s.person]
        for name, work in [
            *((name, "review") for name in judges),
            *((n, "frame") for n in judges[:1]),
        ]:
            whole.bill(neurons[name], work, length, handed * times)
            whole.usual += round(handed * times)
            whole.largest += round(handed * times)
    found.usual += whole.usual
    found.largest += whole.largest * (spec.returns + 2)
    found.cost += whole.cost
    found.unpriced |= whole.unpriced
