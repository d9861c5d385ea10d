"""Rules 9 and 11: the result, assembled from the record alone."""

from __future__ import annotations

from collections import Counter

from tournaments.protocol.sealed import notes
from tournaments.protocol.sealed.history import Basis, Case, Match, Pattern, Position, Result, View

_ABSTENTIONS: dict[str, Pattern] = {
    "flipped": "order_flips",
    "tie": "evenly_matched",
    "neither": "nothing_acceptable",
    "absent": "missing_ballots",
    "declined": "missing_ballots",
    "spoiled": "missing_ballots",
}


def consensus(view: View, winner: Position, basis: Basis) -> Result:
    finals = [r.stages[-1][0] for r in view.rounds if r.number in winner.won]
    deciders = filter(None, map(_sole_decider, finals if basis == "rounds" else []))
    dissent = [_case(view, position) for position in _ranked(view) if position is not winner]
    return Result("consensus", winner.label, basis, next(deciders, None), cases=dissent)


def rejection(view: View) -> Result:
    cases = [_case(view, position) for position in _ranked(view)]
    return Result("rejection", pattern=_pattern(view), cases=cases)


def _ranked(view: View) -> list[Position]:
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
    """The judge without whom the rest did not, on balance, favour the winner."""
    lead = abs(final.tally.a - final.tally.b)
    heaviest = max((v for v in final.votes if v.choice == final.winner), key=lambda v: v.weight)
    return heaviest.seat if heaviest.weight >= lead else None


def _pattern(view: View) -> Pattern:
    if view.solutions and not view.contenders():
        return "checks_failed"
    if not view.rounds:
        return "too_few_solutions"
    if sum(bool(position.won) for position in view.standing()) > 1:
        return "rotating_winners"
    rounds = view.rounds[-1:] if view.rounds[-1].confirming else view.rounds
    causes: Counter[Pattern] = Counter()
    for final in (r.stages[-1][0] for r in rounds if r.winner is None and not r.last_hearing):
        if final.ending == "unacceptable":
            causes["nothing_acceptable"] += final.tally.total
            continue
        if final.kind == "final":
            causes["split_panel"] += 2 * min(final.tally.a, final.tally.b)
        for each in final.votes:
            if each.choice in _ABSTENTIONS:
                causes[_ABSTENTIONS[each.choice]] += each.weight
    return max(causes, key=causes.__getitem__, default="missing_ballots")
