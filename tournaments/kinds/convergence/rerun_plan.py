"""What a convergence test runs, and on whom."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import cycle, islice

from rings.errors import BadInput
from rings.experts import Invitee
from rings.models import Flow, Ring
from tournaments.depths import STANDARD, Depth
from tournaments.intake.panels import Frozen, Panel, freeze
from tournaments.protocol.rules3.convergence.test import ConvergenceSpec

MOST_RUNS = 5
RUNS = ("adaptive", *map(str, range(2, MOST_RUNS + 1)))


@dataclass(frozen=True)
class Plan:
    runs: str = ""  # one of RUNS. By default, one for each Ring, or else adaptive
    others: Sequence[Ring | Flow] = ()  # which take turns with the first
    alone: bool = False  # each run is one of the Ring's submitters
    expects: str = ""

    def __bool__(self) -> bool:
        return bool(self.runs or self.others or self.alone)


def freeze_test(
    asked: Ring | Flow,
    plan: Plan,
    guests: Sequence[Invitee] = (),
    known: int = 0,
    depth: Depth = STANDARD,
) -> Frozen:
    """The first `known` runs have already been made."""
    runs = plan.runs or (str(1 + len(plan.others)) if plan.others else "adaptive")
    if runs not in RUNS:
        raise BadInput(f"A convergence test has 2 to {MOST_RUNS} runs, or is adaptive.")
    size = 3 if runs == "adaptive" else int(runs)
    if len(plan.others) >= size:
        raise BadInput(f"{size} runs are too few for {1 + len(plan.others)} Rings.")
    if plan.expects not in ("", "agree", "differ"):
        raise BadInput("The runs can be expected to agree, or to differ.")
    if plan.alone and (plan.others or not isinstance(asked, Ring)):
        raise BadInput("Single neurons come from one Ring, whose judges sit at the gate.")
    if plan.alone:  # They play no rounds, and each run should have another neuron.
        depth = STANDARD
    entrants = [freeze(asked, guests, depth), *(freeze(each, (), depth) for each in plan.others)]
    turns = list(islice(cycle(entrants), size))
    contestants = [{"kind": each.panel.kind, "panel": each.panel.name} for each in turns]
    if plan.alone:
        seats = [seat for seat in entrants[0].panel.spec["seats"] if seat["submits"]]
        names = cycle(seat["name"] for seat in sorted(seats, key=lambda seat: seat["person"]))
        contestants[known:] = [
            c | {"kind": "solo", "seat": next(names)} for c in contestants[known:]
        ]
    spec = ConvergenceSpec.model_validate(
        {"runs": contestants, "adaptive": runs == "adaptive", "expects": plan.expects}
        | {"gate": (asked if isinstance(asked, Ring) else asked.rings()[-1]).name}
    )
    parts = {p.name: p for each in reversed(entrants) for p in (each.panel, *each.parts.values())}
    cautions = [*dict.fromkeys(said for each in entrants for said in each.panel.cautions)]
    return Frozen(
        Panel(
            kind="convergence",
            name=asked.name,
            spec=spec.model_dump(mode="json"),
            depth=depth,
            cautions=cautions,
        ),
        sum((each.budget_usd for each in turns[known:]), Decimal(0)),
        sum(each.budget_calls for each in turns[known:]),
        [*{seat.neuron.name: seat for each in entrants for seat in each.seats}.values()],
        parts,
    )
