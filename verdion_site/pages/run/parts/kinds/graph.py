"""Lay a flow's steps out in rows, with lines only between one row and the next."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from tournaments.protocol.steps import Step


@dataclass
class Line:
    top: float  # percentages of the width
    bottom: float
    ends: bool  # at a step, and not on its way past a row
    taken: bool
    refusals: int
    words: str


@dataclass
class Layer:
    cells: list[Step | None] = field(default_factory=list)  # None: a line passes here
    below: list[Line] = field(default_factory=list)


def lay_out_steps(steps: Sequence[Step]) -> list[Layer]:
    by_id, drawn = {step.id: step for step in steps}, _pick_drawn_needs(steps)
    depth: dict[str, int] = {}
    for step in steps:
        depth[step.id] = 1 + max((depth[need] for need in drawn[step.id]), default=-1)
    edges = [(need, step.id) for step in steps for need in drawn[step.id]]
    places: list[list[object]] = [
        [id_ for id_ in depth if depth[id_] == row]
        + [edge for edge in edges if depth[edge[0]] < row < depth[edge[1]]]
        for row in range(max(depth.values()) + 1)
    ]
    found = [Layer([by_id[p] if isinstance(p, str) else None for p in row]) for row in places]

    def across(row: int, edge: tuple[str, str]) -> float:
        place = next((id_ for id_ in edge if depth[id_] == row), edge)
        return round(100 * (places[row].index(place) + 0.5) / len(places[row]), 2)

    for edge in edges:
        before, after = map(by_id.__getitem__, edge)
        reviews = [e.said for e in before.trail if e.kind == "review" and e.other == after.id]
        refusals = sum(bool(said and said["refused"]) for said in reviews)
        words = "framed, and accepted" if before.state == "done" and reviews else ""
        words = "passed on by a ruling" if before.ruling else words
        for row in range(depth[before.id], depth[after.id]):
            first, last = row == depth[before.id], row + 1 == depth[after.id]
            line = across(row, edge), across(row + 1, edge), last, before.state == "done"
            found[row].below.append(Line(*line, refusals * first, words * first))
    return found


def _pick_drawn_needs(steps: Sequence[Step]) -> dict[str, list[str]]:
    """Leaves out needs that another line implies, unless a Refusal came back along them."""
    above: dict[str, set[str]] = {}
    drawn, refusers = {}, set()
    for step in steps:
        needs = step.needs or (("plan",) if step.topic else ())
        implied = {id_ for need in needs for id_ in above[need]}
        above[step.id] = implied | set(needs)
        drawn[step.id] = [n for n in needs if n not in implied or (n, step.id) in refusers]
        reviews = (entry for entry in step.trail if entry.kind == "review" and entry.said)
        refusers |= {(step.id, e.other) for e in reviews if e.said and e.said["refused"]}
    return drawn
