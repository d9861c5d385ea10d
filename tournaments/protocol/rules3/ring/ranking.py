"""Options in order, as far as the ballots put them in one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from tournaments.protocol.history import SIDES, Match, Place, Side, View, other
from tournaments.protocol.rules3.ring import notes
from tournaments.protocol.rules3.ring.knockout import Knockout
from tournaments.protocol.rules3.ring.table import Table
from tournaments.protocol.rules3.spec import Spec


def play_off(table: Table, winner: str | None) -> None:
    """Let options that share a place and never met play one more match, at most one each."""
    view = table.view
    met = [{match.a.position, match.b.position} for match in view.matches()]
    tied = [each for each in rank(table.spec, view, winner) if each.tied]
    slots: list[list[str]] = []
    for one, two in combinations(tied, 2):
        pair = [one.position, two.position]
        busy = any(label in slot for slot in slots for label in pair)
        failed = any(view.text_of(label).failed for label in pair)
        if one.place == two.place and not (busy or failed or {*pair} in met):
            slots.append(pair)
    if slots:
        round_ = table.open_round("placing", slots)
        Knockout(table, round_).play_stage("placing", slots)
        round_.played = True


def rank(spec: Spec, view: View, winner: str | None) -> list[Place]:
    """Order the options. A place ends only where all above are shown to lead all below."""
    beats = _beats(view)

    def ahead(one: str, two: str) -> bool:
        first, second = view.text_of(one), view.text_of(two)
        if first.check != second.check:
            return second.failed or first.outranks(second)
        return one == winner or (two != winner and two in beats[one] and one not in beats[two])

    def strength(label: str) -> tuple[bool, int, int]:
        net = sum(ahead(label, rival) - ahead(rival, label) for rival in beats if rival != label)
        return label == winner, net, len(view.positions[label].won)

    order = sorted(view.positions, key=strength, reverse=True)
    starts = [
        n for n in range(len(order)) if all(ahead(a, b) for a in order[:n] for b in order[n:])
    ]
    places = [1 + max(start for start in starts if start <= n) for n in range(len(order))]
    return [
        _place(spec, view, label, place, tied=places.count(place) > 1)
        for label, place in zip(order, places, strict=True)
    ]


def _beats(view: View) -> dict[str, set[str]]:
    """Whom each option outvoted over all their matches, and whom those did in turn."""
    votes = Counter[tuple[str, str]]()
    for match in view.matches():
        votes[match.a.position, match.b.position] += match.tally.a
        votes[match.b.position, match.a.position] += match.tally.b
    labels = list(view.positions)
    beats = {one: {two for two in labels if votes[one, two] > votes[two, one]} for one in labels}
    for between in labels:
        for beaten in beats.values():
            if between in beaten:
                beaten |= beats[between]
    return beats


def _place(spec: Spec, view: View, label: str, place: int, tied: bool) -> Place:
    people = {seat.name for seat in spec.seats if seat.person}
    matches = {"won": 0, "lost": 0, "drawn": 0}
    votes = {who: {"for": 0, "against": 0} for who in ("models", "people")}
    for match, side in _played(view, label):
        ending = "won" if match.winner == side else "lost"
        matches[ending if match.ending == "won" else "drawn"] += 1
        for each in match.votes:
            if each.choice in (side, other(side)) and not each.carried:
                who = "people" if each.seat in people else "models"
                votes[who]["for" if each.choice == side else "against"] += 1
    members = view.positions[label].members
    against = [each["text"] for each in notes.faults(view.matches(), members)][-3:]
    reasons = notes.arguments(view.matches(), members)
    return Place(label, place, tied, matches, votes, reasons, against)


def _played(view: View, label: str) -> Iterator[tuple[Match, Side]]:
    contests = (match for match in view.matches() if match.kind != "test")
    return ((m, s) for m in contests for s in SIDES if m.corner(s).position == label)
