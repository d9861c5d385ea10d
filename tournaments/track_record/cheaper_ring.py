"""The cheapest choice of an evaluated Ring's seats and depth that would have done as well.

No smaller Ring was run, so each is estimated from its seats' first drafts. It counts as right where
all of those were right. At the evaluated depth it also counts as right where most of them were, if
the whole Ring's judges then settled on the right answer. Of thousands of choices some do well by
luck, so one half of the tasks picks a single choice, and only the other half speaks for it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from rings.config.seat_checks import SIZES
from tournaments.depths import Depth
from tournaments.protocol.replies import Json

LEAST_TASKS = 40
LEAST_RIGHT = 5  # in each half. Anything does as well as a Ring that is never right.


class Choice(NamedTuple):
    seats: tuple[str, ...]
    depth: Depth


class Marks(NamedTuple):
    """Sets of tasks, with a bit for each."""

    right: int
    wrong: int

    def tally(self, tasks: int) -> tuple[int, int]:
        return (self.right & tasks).bit_count(), (self.wrong & tasks).bit_count()


class Spent(NamedTuple):
    calls: float
    usd: float | None


def find_cheaper(seats: Sequence[str], depth: Depth, scores: Sequence[Json]) -> Json:
    """`seats` are those that could make up a Ring by themselves: each drafts and judges."""
    scored = [score for score in scores if score["scored"]]
    drafted = [score for score in scored if score.get("alone")]
    found: Json = {"tasks": len(drafted)}
    if scored and not drafted:
        return found | {"outcome": "unknown"}
    if len(drafted) < LEAST_TASKS:
        return found | {"outcome": "too_few"}
    # Rows are shuffled, since a file is often in order of subject or of difficulty.
    order = sorted(range(len(drafted)), key=lambda n: sha256(str(n).encode()).digest())
    choosing, judging = (sum(1 << n for n in order[half::2]) for half in (0, 1))
    ring = _mark(score["ring"] for score in drafted)
    if min(ring.tally(choosing)[0], ring.tally(judging)[0]) < LEAST_RIGHT:
        return found | {"outcome": "too_few"}

    alone = {seat: _mark(score["alone"].get(seat) for score in drafted) for seat in seats}
    bill = _Bill(drafted)
    priced = [(bill.estimate(each, depth), each) for each in _list_choices(seats, depth)]
    # Of two that cost the same, the one at the evaluated depth is the surer.
    priced.sort(key=lambda pair: (bill.rank(pair[0]), pair[1].depth != depth))
    for spent, choice in priced:
        if bill.rank(spent) >= bill.rank(bill.ring):
            break
        marks = _estimate([alone[seat] for seat in choice.seats], ring, choice.depth == depth)
        if _does_as_well(marks, ring, choosing):
            return found | {
                "outcome": "found" if _does_as_well(marks, ring, judging) else "failed",
                "seats": [*choice.seats],
                "depth": choice.depth,
                "judged_on": judging.bit_count(),
                "missed": (ring.right & ~marks.right & judging).bit_count(),
                "choice": _describe(marks, judging, spent),
                "ring": _describe(ring, judging, bill.ring),
            }
    return found | {"outcome": "none"}


def _list_choices(seats: Sequence[str], depth: Depth) -> Iterator[Choice]:
    for size in SIZES:
        yield from (Choice(some, depth) for some in combinations(seats, size))
    if depth != "quick":
        yield from (Choice(some, "quick") for some in combinations(seats, SIZES[0]))


def _mark(marks: Iterable[bool | None]) -> Marks:
    listed = [*marks]
    return Marks(*(sum(1 << n for n, m in enumerate(listed) if m is way) for way in (True, False)))


def _estimate(drafts: Sequence[Marks], ring: Marks, same_depth: bool) -> Marks:
    most, rights = len(drafts) // 2 + 1, [each.right for each in drafts]
    right = _find_shared(rights, len(drafts))
    if same_depth:
        right |= _find_shared(rights, most) & ring.right
    wrong = _find_shared([each.wrong for each in drafts], most) | ring.wrong
    return Marks(right, wrong & ~right)


def _find_shared(sets: Sequence[int], least: int) -> int:
    """Gives the tasks that are in at least so many of these sets."""
    within = [-1] + [0] * least
    for tasks in sets:
        for number in range(least, 0, -1):
            within[number] |= within[number - 1] & tasks
    return within[least]


def _does_as_well(marks: Marks, ring: Marks, tasks: int) -> bool:
    """A wrong answer where the Ring gave none is a loss too."""
    (right, wrong), (ring_right, ring_wrong) = marks.tally(tasks), ring.tally(tasks)
    return right >= ring_right and wrong <= ring_wrong


def _describe(marks: Marks, tasks: int, spent: Spent) -> Json:
    right, wrong = marks.tally(tasks)
    return {"right": right, "wrong": wrong, "calls": spent.calls, "cost_usd": spent.usd}


class _Bill:
    """What a task cost on average. Drafts are as recorded, and the rest is shared out."""

    def __init__(self, scores: Sequence[Json]) -> None:
        spent = [score["spent"] for score in scores]
        seats = {seat for each in spent for seat in each["alone"]}
        self.ring = _average([each["ring"] for each in spent])
        self.drafts = {
            seat: _average([each["alone"].get(seat, (0, 0)) for each in spent]) for seat in seats
        }

    def rank(self, spent: Spent) -> tuple[float, float]:
        return round(spent.usd or 0, 9), round(spent.calls, 6)

    def estimate(self, choice: Choice, evaluated: Depth) -> Spent:
        own = [self.drafts.get(seat, Spent(0, 0)) for seat in choice.seats]
        share = len(own) / len(self.drafts)
        judged = self.ring.calls - sum(each.calls for each in self.drafts.values())
        calls = judged * share
        if choice.depth != evaluated:  # Quick, with no editor: a map, and a ballot for each seat.
            calls = min(calls, 1 + len(own))
        drafting = sum(each.calls for each in own)
        if self.ring.usd is None:
            return Spent(drafting + calls, None)
        ours, all_ = (sum(each.usd or 0 for each in some) for some in (own, self.drafts.values()))
        # Seats that draft more cheaply than the rest are taken to judge as much more cheaply.
        price = ours / all_ / share if all_ else 1
        judging = (self.ring.usd - all_) * calls / judged * price if judged else 0
        return Spent(drafting + calls, ours + judging)


def _average(paid: Sequence[Sequence[float | None]]) -> Spent:
    calls, usd = (fmean(each[n] or 0 for each in paid) for n in (0, 1))
    return Spent(calls, None if any(each[1] is None for each in paid) else usd)
