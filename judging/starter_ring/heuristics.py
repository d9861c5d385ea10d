"""Four ways to order stops. Each yields its first draft, then further tries for a revision."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import product
from random import Random
from statistics import fmean

from judging.starter_ring.tours import Grid, Point, legs

Tries = Iterator[Sequence[int]]

# These bound the work of a revision on a long list.
_TRIES = 24
_STARTS = 16


def nearest_neighbour(grid: Grid) -> Tries:
    for start in _starts(grid):
        order, left = [start], [stop for stop in range(grid.size) if stop != start]
        while left:
            order.append(min(left, key=grid.distance[order[-1]].__getitem__))
            left.remove(order[-1])
        yield order


def cheapest_insertion(grid: Grid) -> Tries:
    for start in _starts(grid):
        yield _insert_all(grid, start)


def sweep(grid: Grid) -> Tries:
    xs, ys = zip(*grid.points, strict=True)
    yield _by_bearing(grid, (fmean(xs), fmean(ys)))
    for pivot in product(_across(xs), _across(ys)):
        yield _by_bearing(grid, pivot)


def two_opt(grid: Grid) -> Tries:
    best = _untangle(grid, list(range(grid.size)))
    yield best
    # Seeded, and by `random()` alone, which Python keeps stable between versions.
    lot = Random(0)
    for _ in range(_TRIES):
        # Swapping two stretches is a change that no single reversal undoes.
        i, j, k = sorted(1 + int(lot.random() * grid.size) for _ in range(3))
        order = _untangle(grid, best[:i] + best[j:k] + best[i:j] + best[k:])
        yield order
        best = min(best, order, key=grid.length)


def _starts(grid: Grid) -> range:
    return range(0, grid.size, math.ceil(grid.size / _STARTS))


def _insert_all(grid: Grid, start: int) -> list[int]:
    order = [start]
    # Each waiting stop remembers its cheapest leg, so few have to search the whole route again.
    offers = {
        stop: (grid.detour(start, stop, start), start, start)
        for stop in range(grid.size)
        if stop != start
    }
    while offers:
        new = min(offers, key=offers.__getitem__)
        _, before, after = offers.pop(new)
        order.insert(order.index(before) + 1, new)
        for stop, offer in offers.items():
            cheapest = min(
                (grid.detour(a, stop, b), a, b) for a, b in ((before, new), (new, after))
            )
            if cheapest[0] <= offer[0]:
                offers[stop] = cheapest
            elif offer[1:] == (before, after):
                offers[stop] = min((grid.detour(a, stop, b), a, b) for a, b in legs(order))
    return order


def _across(values: Sequence[float]) -> list[float]:
    low, high = min(values), max(values)
    return [low + (high - low) * step / 8 for step in range(1, 8)]


def _by_bearing(grid: Grid, pivot: Point) -> list[int]:
    def bearing(stop: int) -> tuple[float, float]:
        x, y = grid.points[stop]
        return math.atan2(y - pivot[1], x - pivot[0]), math.dist((x, y), pivot)

    return sorted(range(grid.size), key=bearing)


def _untangle(grid: Grid, order: list[int]) -> list[int]:
    """Reverse stretches of the route until no reversal shortens it."""
    distance, size = grid.distance, grid.size
    improved = True
    while improved:
        improved = False
        for i in range(1, size - 1):
            from_before = distance[order[i - 1]]
            for j in range(i + 1, size):
                first, last, after = order[i], order[j], order[(j + 1) % size]
                old = from_before[first] + distance[last][after]
                if old - from_before[last] - distance[first][after] > grid.noise:
                    order[i : j + 1] = reversed(order[i : j + 1])
                    improved = True
    return order
