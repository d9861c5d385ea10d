"""The judges' words that travel on: insights, criticisms and arguments. All are bounded."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from itertools import product

from tournaments.protocol.history import SIDES, Cast, Match, Side, other
from tournaments.protocol.replies import clip

MAX_NOTES = 6
_INSIGHT_LENGTH = 300
_CRITICISM_LENGTH = 800


def insights(matches: Iterable[Match], about: Collection[str] | None = None) -> list[str]:
    """What judges found worth keeping from the solutions that did not go through, latest last."""
    kept: list[str] = []
    for match in matches:
        found = [
            clip(ballot.insight, _INSIGHT_LENGTH)
            for ballot, side in _with_insights(match)
            if other(side) != match.winner
            and (about is None or match.corner(other(side)).solution in about)
        ]
        # Two a match, so that one talkative panel does not crowd out the rest.
        kept += list(dict.fromkeys(found))[:2]
    return list(dict.fromkeys(kept))[-MAX_NOTES:]


def faults(matches: Iterable[Match], solutions: Collection[str]) -> list[dict[str, str]]:
    """List the errors that judges named in these solutions, and their reasons against."""
    found: dict[str, dict[str, str]] = {}
    for match in matches:
        for side, each in product(_sides(match, solutions), match.votes):
            against = each.choice in (other(side), "neither")
            ballot = max(each.ballots, key=lambda ballot: side in (ballot.errors or {}))
            objection = ballot.objection if ballot.verdict != other(side) else None
            reason = ballot.explanation if against else ""
            said = dict.fromkeys([(ballot.errors or {}).get(side), objection, reason])
            if text := clip(" ".join(filter(None, said)), _CRITICISM_LENGTH):
                shown = "first" if ballot.first == side else "second"
                found[text] = {"text": text, "yours_was": shown, "yours_is": match.name(side)}
    return list(found.values())[-MAX_NOTES:]


def arguments(matches: Iterable[Match], solutions: Collection[str]) -> list[str]:
    """Each supporter's latest reason, from a ballot that showed this side first."""
    found = {
        each.seat: ballot.explanation
        for match in matches
        for side in _sides(match, solutions)
        for each in match.votes
        for ballot in each.ballots
        if each.choice == side and ballot.explanation
        if ballot.first == side or len(each.ballots) == 1
    }
    return list(dict.fromkeys(found.values()))[-3:]


def _with_insights(match: Match) -> Iterator[tuple[Cast, Side]]:
    """The first ballot with an insight of each vote that counted for a side."""
    for each in match.votes:
        for ballot in each.ballots:
            if ballot.insight and each.choice in ("a", "b"):
                yield ballot, "a" if each.choice == "a" else "b"
                break


def _sides(match: Match, solutions: Collection[str]) -> list[Side]:
    return [side for side in SIDES if match.corner(side).solution in solutions]
