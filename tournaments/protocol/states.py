"""Where a run of each kind stands, whichever engine played it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tournaments.protocol.children import Nursery
from tournaments.protocol.history import Result, View
from tournaments.protocol.replies import Json
from tournaments.protocol.steps import Step
from tournaments.protocol.wants import Want

Verdict = Literal["converged", "majority", "complementary", "contradictory", "inconclusive"]
FlowResult = Literal["consensus", "rejection", "refusal"]


class State(NamedTuple):
    wanted: list[Want]
    result: Result | None
    view: View


class Poll(NamedTuple):
    wanted: list[Want]
    said: Json | None  # once nothing more is wanted
    view: View  # of which only the gaps are used


class FlowState(NamedTuple):
    children: Nursery
    result: FlowResult | None
    steps: list[Step]


@dataclass
class Denial:
    """A run's claim that goes against something in the team's memory."""

    statement: str
    asserted: bool  # False where the run ruled the statement out.


@dataclass
class Comparison:
    """What a convergence test has found. All but `runs` is empty until it has a verdict."""

    runs: list[Json | None]
    verdict: Verdict | None = None
    grid: Json = field(default_factory=dict)
    # By a row's id: the runs with a finding that nobody held against that row.
    uncompared: dict[int, set[int]] = field(default_factory=dict)
    contradicted: dict[str, Denial] = field(default_factory=dict)  # by the memory's id
    statements: list[str] = field(default_factory=list)  # every conclusion and finding


class ConvergenceState(NamedTuple):
    children: Nursery
    comparison: Comparison
