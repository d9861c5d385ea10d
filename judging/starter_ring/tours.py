"""Stops on a flat grid, and round trips through them."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

# Indexes into the stops, each once. The leg back to the first is implied.
Tour = tuple[int, ...]
Point = tuple[float, float]


class Stop(NamedTuple):
    name: str
    x: float
    y: float


def name_key(name: str) -> str:
    """Names that a reader could not tell apart are one name."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def canonical(order: Sequence[int]) -> Tour:
    """The one spelling of a round trip, wherever it began and whichever way it ran."""
    start = order.index(0)
    rest = (*order[start + 1 :], *order[:start])
    return (0, *min(rest, rest[::-1]))


def legs(tour: Sequence[int]) -> list[tuple[int, int]]:
    return list(zip(tour, (*tour[1:], tour[0]), strict=True))


class Grid:
    def __init__(self, stops: Sequence[Stop]) -> None:
        self.size = len(stops)
        self.names = [stop.name for stop in stops]
        self.points: list[Point] = [(stop.x, stop.y) for stop in stops]
        self.distance = [[math.dist(p, q) for q in self.points] for p in self.points]
        # A gain below this is rounding error, and chasing it might never end.
        self.noise = 1e-9 * max(map(max, self.distance))

    def length(self, tour: Sequence[int]) -> float:
        return math.fsum(self.distance[a][b] for a, b in legs(tour))

    def detour(self, before: int, stop: int, after: int) -> float:
        """What calling at `stop` adds to the straight way between two others."""
        row = self.distance[stop]
        return max(0.0, row[before] + row[after] - self.distance[before][after])
