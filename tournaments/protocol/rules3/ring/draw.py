"""A fresh seeded bracket for each round."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from tournaments.protocol.history import View
from tournaments.protocol.rules3.spec import Spec

# Where the field allows fresh pairs, at least every other try finds them.
_TRIES = 40


def draw(spec: Spec, view: View, labels: Sequence[str], number: int) -> list[list[str]]:
    """Draw the opening slots of a round: two positions each, or one that has a bye."""
    slots = [
        [[view.current(label).label for label in slot] for slot in earlier.draw]
        for earlier in view.rounds
        if earlier.turn
    ]
    byes = Counter(slot[0] for earlier in slots for slot in earlier if len(slot) == 1)
    met = [set(slot) for slot in slots[-1] if len(slot) == 2] if slots else []

    best: list[list[str]] = []
    fewest = len(labels)
    for attempt in range(_TRIES if len(labels) > 2 else 1):
        lots = {label: spec.lot("draw", number, attempt, label) for label in labels}
        drawn = _bracket(lots, byes)
        repeats = sum(set(slot) in met for slot in drawn)
        if repeats < fewest:
            best, fewest = drawn, repeats
        if not repeats:
            break
    return best


def _bracket(lots: dict[str, bytes], byes: Counter[str]) -> list[list[str]]:
    slots = 1 << (len(lots) - 1).bit_length() - 1
    matches = len(lots) - slots
    by_need = sorted(lots, key=lambda label: (byes[label], lots[label]))
    resting = by_need[: slots - matches]
    playing = sorted(by_need[slots - matches :], key=lots.__getitem__)
    # Matches are spread evenly, so that no half of the bracket is the easy one.
    return [
        [playing.pop(), playing.pop()]
        if (slot + 1) * matches // slots > slot * matches // slots
        else [resting.pop()]
        for slot in range(slots)
    ]
