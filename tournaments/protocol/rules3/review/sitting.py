"""What the steps of one review share."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TypeVar

from tournaments.protocol.history import Doubt, View
from tournaments.protocol.replies import Json
from tournaments.protocol.rules3.ledger import Ledger, Source
from tournaments.protocol.rules3.spec import Spec

T = TypeVar("T")
ROOM = 150_000  # characters of findings in one request, for a seat whose window holds as many


class Sitting:
    def __init__(self, spec: Spec, source: Source) -> None:
        self.spec, self.view = spec, View(findings=[])
        self.ledger = Ledger(source, self.view)
        self.doubts: set[Doubt] = set()

    def room_of(self, seat: str) -> int:
        return min(ROOM, self.spec.rooms.get(seat, ROOM))


def place_of(citations: Sequence[Json]) -> tuple[str, int]:
    """Give the file and line of the first citation that passed its check."""
    places = ((each["file"], each["line"] or 0) for each in citations if not each["fault"])
    return next(places, ("", 0))


def size_of(shown: Json) -> int:
    return len(json.dumps(shown, ensure_ascii=False))


def divide(
    items: Sequence[T],
    size: Callable[[T], int],
    most: int,
    room: int,
    gap: Callable[[T, T], float] = lambda one, two: 0,
) -> list[list[T]]:
    """Cut a list into even batches of at most `most` items, each of which fits the room.

    A full batch is cut in its second half, where the `gap` between neighbours is widest.
    """
    if not items:
        return []
    most = -(-len(items) // -(-len(items) // most))
    batches: list[list[T]] = [[]]
    left = room
    for item in items:
        needed = size(item)
        while (full := batches[-1]) and (len(full) == most or needed > left):
            gaps = [gap(*pair) for pair in pairwise([*full, item])]
            _, cut = max((gaps[n - 1], n) for n in range(len(full) // 2 + 1, len(full) + 1))
            batches[-1:] = full[:cut], full[cut:]
            left = room - sum(map(size, full[cut:]))
        batches[-1].append(item)
        left -= needed
    return batches
