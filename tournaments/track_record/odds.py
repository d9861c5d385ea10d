"""How sure a count can make anyone."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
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
        return f"{self.percent:.0f}% ({self.low:.0f}–{self.high:.0f})" if self.of else "–"

    def as_json(self) -> dict[str, float]:
        bounds = {name: round(getattr(self, name), 1) for name in ("percent", "low", "high")}
        return {"hits": self.hits, "of": self.of, **bounds}


def tail(heads: int, flips: int) -> float:
    """The chance that a fair coin gives at least so many heads."""
    from scipy.special import bdtrc  # Slow to load, and most processes never get here.

    return float(bdtrc(heads - 1, flips, 0.5)) if heads else 1


def mean(values: Sequence[float]) -> dict[str, float]:
    """With a 95% interval."""
    from scipy.special import stdtrit

    middle, n = fmean(values), len(values)
    spread = float(stdtrit(n - 1, 0.975)) * stdev(values) / math.sqrt(n) if n > 1 else 0
    return {"mean": middle, "low": max(0, middle - spread), "high": middle + spread}
