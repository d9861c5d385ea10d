"""How sure a count can make anyone."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean, stdev

_Z = 1.96  # 95%


@dataclass(frozen=True)
class Share:
    """So many of so many, with its Wilson interval. Figures are percentages."""

    hits: int
    of: int

    @property
    def percent(self) -> float:
        return 100 * self.hits / self.of if self.of else 0

    @property
    def low(self) -> float:
        return self._bound(-1)

    @property
    def high(self) -> float:
        return self._bound(1)

    def _bound(self, sign: int) -> float:
        spread = _Z * math.sqrt(self.hits * (1 - self.percent / 100) + _Z**2 / 4)
        return min(100, max(0, 100 * (self.hits + _Z**2 / 2 + sign * spread) / (self.of + _Z**2)))

    def __str__(self) -> str:
        percent, low, high = map(round_half_up, (self.percent, self.low, self.high))
        return f"{percent}% ({low}–{high})" if self.of else "–"

    def as_json(self) -> dict[str, float]:
        bounds = {name: round(getattr(self, name), 1) for name in ("percent", "low", "high")}
        return {"hits": self.hits, "of": self.of, **bounds}


def round_half_up(percent: float) -> int:
    """Rounds as the pages' `floatformat` does. Python's own rounding would make 62 of 62.5."""
    return math.floor(percent + 0.5)


def tail(heads: int, flips: int) -> float:
    """The chance that a fair coin gives at least so many heads."""
    orders = math.lgamma(flips + 1) - flips * math.log(2)
    logs = (
        orders - math.lgamma(n + 1) - math.lgamma(flips - n + 1) for n in range(heads, flips + 1)
    )
    return min(1, math.fsum(map(math.exp, logs))) if heads else 1


def mean(values: Sequence[float]) -> dict[str, float]:
    """Gives the mean with its 95% interval, which never goes below zero."""
    middle, n = fmean(values), len(values)
    spread = _student_t(n - 1) * stdev(values) / math.sqrt(n) if n > 1 else 0
    return {"mean": middle, "low": max(0, middle - spread), "high": middle + spread}


@cache
def _student_t(freedom: int) -> float:
    """Finds the bound that holds 95% of Student's distribution, by bisection."""
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _share_within(angle, freedom) < 0.95 else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _share_within(angle: float, freedom: int) -> float:
    """With t = √freedom · tan(angle), the distribution's integral is a finite sum of cosines."""
    odd, cosine = freedom % 2, math.cos(angle)
    total, term = 0.0, math.sin(angle) * cosine**odd
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= cosine**2 * (power + 1) / (power + 2)
    return (angle + total) * 2 / math.pi if odd else total
