"""The work that the centre asks for."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tournaments.protocol.history import Solution
from tournaments.protocol.replies import Work


@dataclass(frozen=True, slots=True)
class Want:
    key: str
    work: Work
    seat: str
    # Nothing changes until every reply of a wave is in.
    wave: str
    solutions: Mapping[str, Solution] = field(default_factory=dict)
    context: Mapping[str, Any] = field(default_factory=dict)
    # For a match: its id, and the seats that must carry it.
    match: str = ""
    panel: Sequence[str] = ()
    heat: bool = False
    shown: Mapping[str, Any] = field(default_factory=dict)  # whatever else its request holds
    names: Mapping[str, str] = field(default_factory=dict)  # what readers call `a` and `b`
    both_orders: bool = True  # whether a model's vote in this match takes two ballots

    def brief(self) -> dict[str, Any]:
        """Everything that the neuron may see of the run. Authors are not part of it."""
        shown = {role: solution.shown() for role, solution in self.solutions.items()}
        return {**shown, **self.shown, "context": dict(self.context)}
