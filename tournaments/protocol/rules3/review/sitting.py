"""What the steps of one review share."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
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


def divide(items: Sequence[T], size: Callable[[T], int], most: int, room: int) -> list[list[T]]:
    """Cut a list into even batches of at most `most` items, each of which fits the room."""
    if not items:
        return []
    most = -(-len(items) // -(-len(items) // most))
    batches: list[list[T]] = [[]]
    left = room
    for item in items:
        needed = size(item)
        if batches[-1] and (len(batches[-1]) == most or needed > left):
            batches.append([])
            left = room
        batches[-1].append(item)
        left -= needed
    return batches
