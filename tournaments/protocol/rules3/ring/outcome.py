"""The result, assembled from the record alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from tournaments.protocol.history import Basis, Case, Match, Pattern, Position, Result, Round, View
from tournaments.protocol.rules3.ring import notes

_ABSTENTIONS: dict[str, Pattern] = {
    "flipped": "order_flips",
    "tie": "evenly_matched",
    "neither": "nothing_acceptable",
    "absent": "missing_ballots",
    "declined": "missing_ballots",
    "spoiled": "missing_ballots",
}


def consensus(view: View, winner: Position, basis: Basis, rounds: Sequence[Round]) -> Result:
    """Give the result of a run that these rounds, if any, decided."""
    finals = [r.stages[-1][0] for r in rounds if r.number in winner.won and r.winner]
    deciders = filter(None, map(_sole_decider, finals if basis == "rounds" else []))
    dissent = [_case(view, position) for position in ranked(view) if position is not winner]
    return Result(
        "consensus",
        winner.label,
        basis,
        next(deciders, None),
        cases=dissent,
        contest=[each.number for each in rounds],
    )


def rejection(view: View, rounds: Sequence[Round]) -> Result:
    """Give the result of a run that ended with these rounds: a contest, or the test."""
    cases = [_case(view, position) for position in ranked(view)]
    return Result(
        "rejection",
        pattern=_pattern(view, rounds),
        cases=cases,
        contest=[each.number for each in rounds if each.turn],
    )


def ranked(view: View) -> list[Position]:
    return sorted(
        view.standing(), key=lambda p: (view.text_of(p.label).failed, -len(p.won), -len(p.holders))
    )


def _case(view: View, position: Position) -> Case:
    return Case(
        position.label,
        notes.arguments(view.matches(), position.members),
        notes.insights(view.matches(), position.members),
    )


def _sole_decider(final: Match) -> str | None:
    """Find the judge without whom the rest did not, on balance, favour the winner."""
    lead = abs(final.tally.a - final.tally.b)
    heaviest = max((v for v in final.votes if v.choice == final.winner), key=lambda v: v.weight)
    return heaviest.seat if heaviest.weight >= lead else None


def _pattern(view: View, rounds: Sequence[Round]) -> Pattern:
    if view.solutions and not view.contenders():
        return "checks_failed"
    if not rounds:
        return "too_few_solutions"
    if tally := rounds[-1].tally:
        refused = any(
            ballot.verdict == "neither" for m in rounds[-1].matches() for ballot in m.ballots()
        )
        return "nothing_acceptable" if refused and tally.total else "missing_ballots"
    if len({view.current(each.winner).label for each in rounds if each.winner}) > 1:
        return "rotating_winners"
    causes: Counter[Pattern] = Counter()
    for final in (each.stages[-1][0] for each in rounds if each.winner is None):
        if final.ending == "unacceptable":
            causes["nothing_acceptable"] += final.tally.total
            continue
        causes["split_panel"] += 2 * min(final.tally.a, final.tally.b)
        for each in final.votes:
            if each.choice in _ABSTENTIONS:
                causes[_ABSTENTIONS[each.choice]] += each.weight
    return max(causes, key=causes.__getitem__, default="missing_ballots")
