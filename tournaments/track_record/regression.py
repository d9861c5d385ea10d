"""A logistic regression of known outcomes on judges' votes, with no weight below zero."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from operator import mul

_PULL_TO_CONFIGURED, _PULL_TO_NOTHING = 2.0, 0.1
_CLOSE_ENOUGH = 1e-9
_MOST_STEPS, _MOST_SWEEPS = 100, 1000

Vector = Sequence[float]


def regress(votes: Sequence[tuple[int, ...]], configured: Vector) -> list[float]:
    """Gives each judge's merit. One who only repeats another's votes adds nothing by it.

    `votes` has a row for each pair. The merits are pulled towards the configured proportions, and a
    little towards zero, so the loss has one lowest point. Newton's method finds it.
    """
    patterns, judges = Counter(votes), range(len(configured))
    merit = [weight / (math.hypot(*configured) or 1) for weight in configured]
    pull = [[-_PULL_TO_CONFIGURED * one * other for other in merit] for one in merit]
    for n in judges:
        pull[n][n] += _PULL_TO_CONFIGURED + _PULL_TO_NOTHING

    def loss(merit: Vector) -> float:
        misfit = sum(times * _surprise(_dot(row, merit)) for row, times in patterns.items())
        return misfit + _dot(merit, [_dot(row, merit) for row in pull]) / 2

    for _ in range(_MOST_STEPS):
        slope, curve = [_dot(row, merit) for row in pull], [list(row) for row in pull]
        for row, times in patterns.items():
            doubt = (1 - math.tanh(_dot(row, merit) / 2)) / 2
            for n in judges:
                slope[n] -= times * doubt * row[n]
                bend = times * doubt * (1 - doubt) * row[n]
                curve[n] = [each + bend * vote for each, vote in zip(curve[n], row, strict=True)]
        step, before = _newton_step(merit, slope, curve), loss(merit)
        while max(map(abs, step)) > _CLOSE_ENOUGH:
            if loss(moved := [at + by for at, by in zip(merit, step, strict=True)]) < before:
                merit = moved
                break
            step = [by / 2 for by in step]
        else:
            break
    return merit


def _newton_step(merit: Vector, slope: Vector, curve: Sequence[Vector]) -> list[float]:
    """Goes to the lowest point of the parabola, one judge at a time, and stops each at zero."""
    step = [0.0] * len(merit)
    for _ in range(_MOST_SWEEPS):
        before = list(step)
        for n, row in enumerate(curve):
            step[n] = max(-merit[n], step[n] - (slope[n] + _dot(row, step)) / row[n])
        if math.dist(before, step) < _CLOSE_ENOUGH:
            break
    return step


def _surprise(lead: float) -> float:
    return max(0, -lead) + math.log1p(math.exp(-abs(lead)))


def _dot(one: Vector, other: Vector) -> float:
    return math.fsum(map(mul, one, other))
