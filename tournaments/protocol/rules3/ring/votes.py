"""Rule 4: from ballots to votes, and from votes to a tally."""

from __future__ import annotations

from collections.abc import Sequence

from tournaments.protocol.history import Cast, Choice, Side, Tally, Vote, other
from tournaments.protocol.replies import Ballot, Gap, Reply, Verdict
from tournaments.protocol.rules3.spec import Seat


def cast(first: Side, reply: Reply) -> Cast:
    """The judge's `a` is whichever side it was shown first."""
    if isinstance(reply, Gap):
        return Cast(first, gap=reply.gap, cause=reply.cause)
    assert isinstance(reply, Ballot)
    sides: dict[Verdict, Verdict] = {"a": first, "b": other(first)}
    verdict = sides.get(reply.verdict, reply.verdict)
    found = (first, reply.errors_a), (other(first), reply.errors_b)
    errors = {side: text for side, text in found if text} or None
    return Cast(first, verdict, reply.same, reply.explanation, reply.insight, errors=errors)


def vote(seat: Seat, ballots: list[Cast], carried: bool = False) -> Vote:
    """A point counts only if every order gives it."""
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
    """Silence stays in the total, so it never makes a win easier. Only declining leaves it."""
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
