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
from tournaments.sheets import TaskRow

# Assumed tokens (read besides the task, written) for each kind of work, with solutions of 700.
_TOKENS = {"submit": (250, 700), "revise": (2100, 400), "judge": (1900, 200), "pair": (500, 200)}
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
    _add_tournament(found, frozen, frozen.panel, length, times)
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
