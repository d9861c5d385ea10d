"""Who agrees with whom at the end. Losing to a position is not the same as conflicting with it."""

from __future__ import annotations

from itertools import product

from tournaments.protocol.history import SIDES, Camp, Position, Result, Stance, View, other
from tournaments.protocol.rules3.answers import read_answer
from tournaments.protocol.rules3.ring.outcome import ranked
from tournaments.protocol.rules3.ring.table import Table


def gather(table: Table, winner: Position | None) -> None:
    """Make one position of each side, however many the contest ended with."""
    view = table.view
    sound = [each for each in ranked(view) if not view.text_of(each.label).failed]
    sides: list[Position] = []
    for position in sorted(sound, key=lambda each: each is not winner):
        if side := next((s for s in sides if _stance(table, s, position) == "agrees"), None):
            table.field.merge(side.label, position.label, pool_wins=False)
        else:
            sides.append(position)


def describe(table: Table, result: Result) -> list[Camp]:
    """List the sides, the leading one first."""
    view = table.view
    labels = [*filter(None, [result.winner]), *(case.position for case in result.cases)]
    camps = []
    for position in (view.positions[label] for label in labels):
        leading, text = view.positions[labels[0]], view.text_of(position.label)
        stance: Stance = "agrees"
        if text.failed or view.text_of(leading.label).outranks(text):
            stance = "failed" if text.failed else "unchecked"
        elif position is not leading:
            # Sides that looked alike only once they had grown were not shown to agree.
            stance = "objects" if _stance(table, leading, position) == "objects" else "unknown"
        camp = Camp(
            [position.label], position.holders, stance, position.conclusion, position.choose_if
        )
        if result.winner and position is not leading:
            camp.voted_for_winner = _won_over(view, position, leading)
        camps.append(camp)
    return camps


def _stance(table: Table, one: Position, two: Position) -> Stance:
    """Compare two positions by arithmetic, or else by the ballots, or else by their headlines."""
    field, view = table.field, table.view
    if not field.may_merge(one.label, two.label):
        return "objects"
    balance = _likeness(view, one, two)
    if field.are_apart(one.label, two.label):
        return "unknown" if balance > 0 else "objects"
    if balance:
        return "agrees" if balance > 0 else "objects"
    first, second = (read_answer(view.text_of(each.label).answer, "text") for each in (one, two))
    if first and second and first.equals(second):
        return "agrees"
    return "objects" if field.answers_of(one.label) and field.answers_of(two.label) else "unknown"


def _likeness(view: View, one: Position, two: Position) -> int:
    """Take the weight of "different" from that of "same", over all ballots between the two."""
    pair = one.label, two.label
    return sum(
        each.weight if ballot.same else -each.weight
        for match in view.matches()
        if (first := view.current(match.a.position).label) in pair
        if {first, view.current(match.b.position).label} == {*pair}
        for each in match.votes
        for ballot in each.ballots
        if ballot.same is not None and not each.carried
    )


def _won_over(view: View, position: Position, winner: Position) -> list[str]:
    """List the holders of a losing position whose last vote between the two was for the winner."""
    votes = {
        each.seat: each.choice == side
        for match, side in product(view.matches(), SIDES)
        if view.current(match.corner(side).position) is winner
        if view.current(match.corner(other(side)).position) is position
        for each in match.votes
    }
    return [seat for seat in position.holders if votes.get(seat)]
