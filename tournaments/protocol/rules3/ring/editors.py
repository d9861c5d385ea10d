"""Who is asked to combine or to map, and how much of the drafts they get to read."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence

from tournaments.protocol.history import Solution
from tournaments.protocol.passages import cut
from tournaments.protocol.replies import Gap, Json, Reply, clip
from tournaments.protocol.rules3.ledger import Ledger
from tournaments.protocol.rules3.spec import Seat, Spec
from tournaments.protocol.wants import Want

ROOM = 60_000  # characters of drafts in one request, whatever the Ring's size
_HEADLINE = 300


def in_line(spec: Spec, first: Sequence[str], then: Sequence[Seat]) -> list[str]:
    """The models and programs among `first`, and then among the rest, heaviest first."""
    rest = sorted(then, key=lambda seat: (-seat.weight, spec.lot("editor", seat.name)))
    able = {seat.name for seat in spec.seats if not seat.person}
    names = dict.fromkeys([*first, *(seat.name for seat in rest)])
    return [name for name in names if name in able]


def first_willing(
    ledger: Ledger, seats: Sequence[str], want: Callable[[str], Want]
) -> tuple[str, Reply] | None:
    for seat in seats:
        (reply,) = ledger.insist([want(seat)])
        if not (isinstance(reply, Gap) and reply.gap == "declined"):
            return seat, reply
    return None


def fitted(solutions: Sequence[Solution], room: int) -> list[Json]:
    """Each gets an even share of the room, and what a short one leaves goes to the rest."""
    shown: dict[str, Json] = {}
    for solution in sorted(solutions, key=size):
        share = room // (len(solutions) - len(shown))
        shown[solution.id] = _within(solution, share)
        room -= min(share, size(solution))
    return [shown[solution.id] for solution in solutions]


def size(solution: Solution) -> int:
    findings = json.dumps(solution.findings, ensure_ascii=False) if solution.findings else ""
    return len(solution.text) + len(findings)


def _within(solution: Solution, room: int) -> Json:
    answer = solution.answer and clip(solution.answer, _HEADLINE)
    if size(solution) <= room:
        return solution.shown() | {"answer": answer}
    return {"text": cut(solution.text, room), "answer": answer}
