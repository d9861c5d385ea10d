"""What a run has shown so far about which solutions say the same."""

from __future__ import annotations

from collections.abc import Collection

from tournaments.protocol.history import Solution, View
from tournaments.protocol.rules3.answers import read_answer


def mostly_same(view: View) -> bool:
    """Whether two thirds of the ballots so far said "same"."""
    closed = (match for match in view.matches() if match.ending != "open")
    said = [ballot.same for match in closed for ballot in match.ballots() if not ballot.gap]
    return bool(said) and 3 * said.count(True) >= 2 * len(said)


def same_headline(one: Solution, two: Solution) -> bool:
    first, second = (read_answer(each.answer, "text") for each in (one, two))
    return bool(first and second and first.equals(second))


def expected(view: View, one: Solution, two: Solution) -> bool:
    """Whether a merge is likely enough to ask about it first."""
    said = any(ballot.same is not None for match in view.matches() for ballot in match.ballots())
    return mostly_same(view) if said else same_headline(one, two)


def balance(view: View, these: Collection[str], those: Collection[str]) -> int:
    """The weight of "same" less that of "different", over all ballots between these solutions."""
    total = 0
    for match in view.matches():
        a, b = match.a.solution, match.b.solution
        if (a in these and b in those) or (a in those and b in these):
            total += sum(
                each.weight if ballot.same else -each.weight
                for each in match.votes
                for ballot in each.ballots
                if ballot.same is not None and not each.carried
            )
    return total
