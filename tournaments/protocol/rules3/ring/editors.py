"""Who is asked to combine or to map, and how much of the drafts they get to read."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence

from tournaments.protocol.history import Solution
from tournaments.protocol.passages import cut
from tournaments.protocol.replies import Gap, Json, Reply, clip
from tournaments.protocol.rules3.ledger import Ledger, declined
from tournaments.protocol.rules3.spec import Seat, Spec
from tournaments.protocol.wants import Want

ROOM = 60_000  # characters of drafts in one request, whatever the Ring's size
_HEADLINE = 300


def in_line(spec: Spec, first: Sequence[str], then: Sequence[Seat]) -> list[str]:
    """List the models and programs among `first`, and then among the rest, heaviest first."""
    rest = sorted(then, key=lambda seat: (-seat.weight, spec.lot("editor", seat.name)))
    able = {seat.name for seat in spec.seats if not (seat.person or seat.reserve)}
    names = dict.fromkeys([*first, *(seat.name for seat in rest)])
    return [name for name in names if name in able]


def first_willing(
    ledger: Ledger, seats: Sequence[str], want: Callable[[str], Want], tries: int = 1
) -> tuple[str, Reply] | None:
    """Ask the seats in turn, until one replies or `tries` of them have failed."""
    for seat in seats:
        (reply,) = ledger.insist([want(seat)])
        tries -= not declined(reply)
        if not (isinstance(reply, Gap) and tries):
            return seat, reply
    return None


def fitted(solutions: Sequence[Solution], room: int) -> list[Json]:
    """Fit solutions into the room. Each gets an even share, and what short ones leave."""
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
