"""Compares two solutions on figures worked out here, never on those that they claim."""

from __future__ import annotations

import math
from itertools import accumulate, pairwise
from typing import Literal

from judging.contract import Ballot
from judging.starter_ring import solutions
from judging.starter_ring.measures import Measure, figure, figures
from judging.starter_ring.tours import Grid, Tour

# Lengths this close are a draw, which each judge settles by its own measure.
CLOSE = 0.005
# A longer stretch would not fit in an insight.
_MAX_STRETCH = 8

Lead = Literal["a", "b", "tie"]
_WORD = {"a": "first", "b": "second"}


def compare(grid: Grid, a: Tour, b: Tour, measure: Measure) -> Lead:
    lengths = grid.length(a), grid.length(b)
    if not _close(*lengths):
        return _less(*lengths)
    return _less(measure.of(grid, a), measure.of(grid, b))


def cast(grid: Grid, first: str, second: str, measure: Measure) -> Ballot:
    tours: dict[str, Tour] = {}
    faults = []
    for side, text in (("a", first), ("b", second)):
        try:
            tours[side] = solutions.read(grid, text)
        except solutions.NoTour as fault:
            faults.append(f"The {_WORD[side]} {fault}.")
    if not tours:
        explanation = " ".join(["Neither is a round trip through every stop.", *faults])
        return Ballot(verdict="neither", same=False, explanation=explanation)
    if faults:
        ((side, tour),) = tours.items()
        valid = f"The {_WORD[side]} visits every stop, in a length of {figure(grid.length(tour))}."
        return Ballot(
            verdict="a" if side == "a" else "b", same=False, explanation=f"{faults[0]} {valid}"
        )

    a, b = tours["a"], tours["b"]
    if a == b:
        explanation = f"Both are the same round trip, of length {figure(grid.length(a))}."
        return Ballot(verdict="tie", same=True, explanation=explanation)
    lead = compare(grid, a, b, measure)
    if lead == "tie":
        return Ballot(
            verdict=lead, same=False, explanation=_explain_draw(grid, a, b, measure, lead)
        )
    winner, loser = (a, b) if lead == "a" else (b, a)
    short, long = grid.length(winner), grid.length(loser)
    if _close(short, long):
        explanation = _explain_draw(grid, a, b, measure, lead)
    else:
        explanation = "The {} is {:.1%} shorter: {} against {}.".format(
            _WORD[lead], 1 - short / long, *figures(short, long)
        )
    insight = _better_stretch(grid, winner, loser) or _better_measure(grid, winner, loser, measure)
    return Ballot(verdict=lead, same=False, explanation=explanation, insight=insight)


def _close(a: float, b: float) -> bool:
    return abs(a - b) <= CLOSE * min(a, b)


def _less(a: float, b: float) -> Lead:
    return "tie" if math.isclose(a, b) else "a" if a < b else "b"


def _explain_draw(grid: Grid, a: Tour, b: Tour, measure: Measure, lead: Lead) -> str:
    first, second = figures(grid.length(a), grid.length(b))
    draw = f"The lengths are within {CLOSE:.1%}: {first} for the first and {second} for the second."
    values = sorted(measure.of(grid, tour) for tour in (a, b))
    less, more = (shown + measure.unit for shown in figures(*values))
    if lead == "tie":
        return f"{draw} The {measure.name} is {less} in both, so it is a tie."
    return f"{draw} The {_WORD[lead]} wins on its {measure.name}: {less} against {more}."


def _better_stretch(grid: Grid, winner: Tour, loser: Tour) -> str:
    """A part of the loser that, spliced into the winner, would shorten it."""
    size = grid.size
    best, found = grid.noise, ""
    for way in (loser * 2, loser[::-1] * 2):
        for start in range(size):
            theirs = (winner * 2)[start : start + min(_MAX_STRETCH, size)]
            ours = way[way.index(theirs[0]) :][: len(theirs)]
            costs = zip(_running(grid, ours), _running(grid, theirs), strict=True)
            for end, (short, long) in enumerate(costs, 1):
                same_job = ours[end] == theirs[end] and set(ours[:end]) == set(theirs[:end])
                if same_job and long - short > best + grid.noise:
                    best = long - short
                    less, more = figures(short, long)
                    found = (
                        f"The stretch {solutions.path(grid, ours[: end + 1])} takes {less}. "
                        f"The preferred route takes {more} over the same stops."
                    )
    return found


def _running(grid: Grid, stops: Tour) -> list[float]:
    return list(accumulate(grid.distance[a][b] for a, b in pairwise(stops)))


def _better_measure(grid: Grid, winner: Tour, loser: Tour, measure: Measure) -> str:
    values = measure.of(grid, loser), measure.of(grid, winner)
    # A gain of a few percent is not worth another neuron's attention.
    if values[0] >= 0.95 * values[1]:
        return ""
    less, more = (shown + measure.unit for shown in figures(*values))
    return (
        f"The route of length {figure(grid.length(loser))} keeps its {measure.name} to {less}, "
        f"where the preferred route has {more}."
    )
