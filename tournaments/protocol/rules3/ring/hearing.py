"""Putting matches to their judges. Every ballot of a wave goes out at once."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from tournaments.protocol.history import (
    SIDES,
    Cast,
    Corner,
    Match,
    MatchKind,
    Side,
    Solution,
    other,
)
from tournaments.protocol.replies import Ballot, Json
from tournaments.protocol.rules3.ledger import Waiting
from tournaments.protocol.rules3.ring.table import Table
from tournaments.protocol.rules3.ring.votes import cast, count, over_a_third, vote
from tournaments.protocol.rules3.spec import Seat
from tournaments.protocol.wants import Want


@dataclass(eq=False)
class Hearing:
    """A match, with what its judges are shown."""

    match: Match
    solutions: Mapping[Side, Solution]
    # The seats that have to carry the result, and the id under which their absences are counted.
    quorum: Sequence[str]
    sitting: str
    insights: Sequence[str] = ()
    rebuttals: Mapping[Side, Sequence[str]] = field(default_factory=dict)
    panel: list[Seat] = field(default_factory=list)


# A judge, and the side that it sees first in each ballot that it is to give.
Summons = tuple[Hearing, Seat, Sequence[Side]]


def prepare(table: Table, id_: str, kind: MatchKind, slot: int, a: Corner, b: Corner) -> Hearing:
    first, second = table.view.solutions[a.solution], table.view.solutions[b.solution]
    if table.spec.answer_form == "open" and not (first.answer and second.answer):
        # A draft with no headline beside one that has it would give a person away.
        first, second = replace(first, answer=None), replace(second, answer=None)
    match = Match(id_, kind, slot, a, b, [], count([], []))
    return Hearing(match, {"a": first, "b": second}, [s.name for s in table.spec.judges], id_)


def eligible(table: Table, hearing: Hearing) -> list[Seat]:
    """List the judges who may vote on a match, heaviest first."""
    spec, shown = table.spec, hearing.solutions.values()
    panel = list(spec.judges)
    if spec.self_judging == "recused":
        texts = [solution.text for solution in shown]
        authors = {each.author for each in table.view.solutions.values() if each.text in texts}
        # If every judge wrote one of these very texts, only the two on show step aside.
        outside = [seat for seat in panel if seat.name not in authors]
        panel = outside or [s for s in panel if all(s.name != each.author for each in shown)]
    return sorted(panel, key=lambda seat: (-seat.weight, spec.lot(hearing.sitting, seat.name)))


def share_orders(table: Table, id_: str, panel: Sequence[Seat], both: bool) -> list[Sequence[Side]]:
    """Give each judge both orders, or else deal the two out in turn.

    A judge who could carry the match alone always gets both, and a person never does.
    """
    total = sum(seat.weight for seat in panel)
    start = table.spec.lot("order", id_)[0]
    return [
        SIDES
        if not seat.person and (both or over_a_third(seat.weight, total))
        else [SIDES[(start + n) % 2]]
        for n, seat in enumerate(panel)
    ]


def hear(table: Table, wave: str, summonses: Sequence[Summons]) -> None:
    """Add these ballots to their matches. Votes show as they come, but `Waiting` holds the run."""
    asked = [each for each in summonses if not _carry(table, *each[:2])]
    wants = [_want(table, wave, *each[:2], first) for each in asked for first in each[2]]
    replies = iter(given := table.ledger.look_up(wants))
    for hearing, seat, orders in asked:
        own = [(first, next(replies)) for first in orders]
        ballots = [cast(first, reply) for first, reply in own if reply]
        _record(hearing, seat, ballots if len(ballots) == len(orders) else [])
        first, reply = own[0]
        if seat.person and isinstance(reply, Ballot):
            table.carried[_sight(hearing, seat, first)] = reply
    for hearing in {hearing for hearing, _, _ in summonses}:
        hearing.match.tally = count(hearing.panel, hearing.match.votes)
    if any(reply is None for reply in given):
        raise Waiting


def _carry(table: Table, hearing: Hearing, seat: Seat) -> bool:
    """Count a person's earlier ballot on these very texts, if there is one."""
    for first in SIDES if seat.person else ():
        if earlier := table.carried.get(_sight(hearing, seat, first)):
            _record(hearing, seat, [cast(first, earlier)], carried=True)
            return True
    return False


def _record(hearing: Hearing, seat: Seat, ballots: list[Cast], carried: bool = False) -> None:
    match = hearing.match
    if seat.name not in match.panel:
        hearing.panel.append(seat)
        match.panel.append(seat.name)
    earlier = next((each for each in match.votes if each.seat == seat.name), None)
    if ballots and earlier:
        match.votes[match.votes.index(earlier)] = vote(seat, [*earlier.ballots, *ballots])
    elif ballots:
        match.votes.append(vote(seat, ballots, carried))


def _sight(hearing: Hearing, seat: Seat, first: Side) -> tuple[str, str, str]:
    return seat.name, hearing.solutions[first].text, hearing.solutions[other(first)].text


def _want(table: Table, wave: str, hearing: Hearing, seat: Seat, first: Side) -> Want:
    match, seen = hearing.match, {"a": first, "b": other(first)}
    context: Json = {"insights": list(hearing.insights)}
    if table.spec.options:
        context["choosing"] = True
    rebuttals = [
        {"for": name, "text": text}
        for name, side in seen.items()
        for text in hearing.rebuttals.get(side, ())
    ]
    if rebuttals:
        context["rebuttals"] = rebuttals
    return Want(
        f"judge/{match.id}/{seat.name}/{first}{other(first)}",
        "judge",
        seat.name,
        wave,
        {name: hearing.solutions[side] for name, side in seen.items()},
        context,
        hearing.sitting,
        hearing.quorum,
        match.kind == "heat",
        names={name: match.name(side) for name, side in seen.items()},
        both_orders=match.kind not in ("heat", "test"),
    )
