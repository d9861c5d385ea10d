"""From ballots to votes, and from votes to a tally."""

from __future__ import annotations

from collections.abc import Sequence

from tournaments.protocol.history import Cast, Choice, Side, Tally, Vote, other
from tournaments.protocol.replies import Ballot, Gap, Reply, Verdict
from tournaments.protocol.rules3.spec import Seat


def over_a_third(weight: int, total: int) -> bool:
    """Apply the margin that every decision needs. With five equal judges, it is a lead of two."""
    return 3 * weight > total


def nearly_unanimous(lead: int, total: int) -> bool:
    """Ask for all of four equal judges, or four of five with none against."""
    return 4 * lead > 3 * total


def lead_of(tally: Tally, side: Side) -> int:
    return tally.a - tally.b if side == "a" else tally.b - tally.a


def is_missing(given: Vote) -> bool:
    return given.choice in ("absent", "spoiled")


def cast(first: Side, reply: Reply) -> Cast:
    """Record a ballot by the match's sides. The judge's `a` is the side that it saw first."""
    if isinstance(reply, Gap):
        return Cast(first, gap=reply.gap, cause=reply.cause)
    assert isinstance(reply, Ballot)
    sides: dict[Verdict, Verdict] = {"a": first, "b": other(first)}
    verdict = sides.get(reply.verdict, reply.verdict)
    found = (first, reply.errors_a), (other(first), reply.errors_b)
    errors = {side: text for side, text in found if text} or None
    words = reply.explanation, reply.insight
    return Cast(
        first, verdict, reply.same, *words, errors=errors, objection=reply.objection or None
    )


def vote(seat: Seat, ballots: list[Cast], carried: bool = False) -> Vote:
    """Sum up one judge's ballots on a match. A point counts only if every order gives it."""
    gaps = {ballot.gap for ballot in ballots}
    verdicts = {ballot.verdict for ballot in ballots}
    choice: Choice
    if any(gaps):
        choice = "declined" if "declined" in gaps else "absent" if "absent" in gaps else "spoiled"
    else:
        choice = (len(verdicts) == 1 and ballots[0].verdict) or "flipped"
    same = ballots[0].same if len({ballot.same for ballot in ballots}) == 1 else None
    return Vote(seat.name, seat.weight, choice, same, ballots, carried)


def count(panel: Sequence[Seat], votes: Sequence[Vote]) -> Tally:
    """Add the votes up. A missing judge stays in the total, and only declining leaves it."""
    tally = Tally(total=sum(seat.weight for seat in panel), size=len(panel))
    for each in votes:
        if each.choice == "declined":
            tally.total -= each.weight
            tally.size -= 1
        elif each.choice == "a":
            tally.a += each.weight
        elif each.choice == "b":
            tally.b += each.weight
        elif each.choice == "neither":
            tally.neither += each.weight
        if all(ballot.verdict not in (None, "neither") for ballot in each.ballots):
            tally.accepts += each.weight
        if each.same:
            tally.same += each.weight
        elif each.same is False:
            tally.different += each.weight
    return tally
