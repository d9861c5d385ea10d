"""The four neurons of the starter Ring: each a way to build a route, and a second measure."""

from __future__ import annotations

from collections.abc import Callable

from judging.contract import (
    Ballot,
    Draft,
    JudgeRequest,
    Program,
    ReviseRequest,
    Revision,
    Solution,
    SubmitRequest,
    Task,
)
from judging.starter_ring import ballots, heuristics, measures, solutions
from judging.starter_ring.stops import read_stops
from judging.starter_ring.tours import Grid, Tour, canonical


class _Router(Program):
    tries: Callable[[Grid], heuristics.Tries]
    measure: measures.Measure

    def check(self, task: Task) -> None:
        read_stops(task.text)

    def submit(self, request: SubmitRequest) -> Draft:
        grid = Grid(read_stops(request.task.text))
        return solutions.write(grid, canonical(next(self.tries(grid))))

    def revise(self, request: ReviseRequest) -> Revision:
        grid = Grid(read_stops(request.task.text))
        own, leader = _tour(grid, request.own), _tour(grid, request.leader)
        best = min(map(canonical, self.tries(grid)), key=grid.length)
        if self._beats(grid, best, own) and self._beats(grid, best, leader):
            return Revision(action="revise", **solutions.write(grid, best).model_dump())
        # With no shorter route to show, an objection to a sound one is withdrawn.
        withdraws = "challenge" in request.context and leader is not None
        return Revision(action="back" if withdraws or self._beats(grid, leader, own) else "keep")

    def judge(self, request: JudgeRequest) -> Ballot:
        grid = Grid(read_stops(request.task.text))
        return ballots.cast(grid, request.a.text, request.b.text, self.measure)

    def _beats(self, grid: Grid, tour: Tour | None, rival: Tour | None) -> bool:
        if tour is None or rival is None:
            return tour is not None
        return ballots.compare(grid, tour, rival, self.measure) == "a"


def _tour(grid: Grid, solution: Solution) -> Tour | None:
    try:
        return solutions.read(grid, solution.text)
    except solutions.NoTour:
        return None


class NearestNeighbour(_Router):
    """Always goes to the closest stop not yet visited. Dislikes one long leg."""

    tries = staticmethod(heuristics.nearest_neighbour)
    measure = measures.LONGEST_LEG


class CheapestInsertion(_Router):
    """Grows a loop by the stop that adds the least. Dislikes a long detour for one stop."""

    tries = staticmethod(heuristics.cheapest_insertion)
    measure = measures.LARGEST_DETOUR


class Sweep(_Router):
    """Visits the stops in order of their bearing from the middle. Dislikes turning."""

    tries = staticmethod(heuristics.sweep)
    measure = measures.TURNING


class TwoOpt(_Router):
    """Reverses stretches of the list until none gets shorter. Dislikes crossings."""

    tries = staticmethod(heuristics.two_opt)
    measure = measures.CROSSINGS
