"""One neuron proposes what the drafts agree and differ on. Code checks its quotes, and counts."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from tournaments.protocol.history import Map, Mapped, Quoted, Result, Solution, View
from tournaments.protocol.quotes import Quotable, same_words
from tournaments.protocol.replies import Quote, Reading
from tournaments.protocol.rules3.ledger import Ledger
from tournaments.protocol.rules3.ring import editors
from tournaments.protocol.rules3.spec import Spec
from tournaments.protocol.wants import Want


def map_drafts(spec: Spec, view: View, ledger: Ledger, result: Result) -> Map | None:
    drafts = _one_each(view, result)
    wanted = spec.map == "always" or (spec.map == "on_rejection" and not result.winner)
    if not wanted or spec.members or len(drafts) < 2:
        return None
    labelled = {str(number): draft for number, draft in enumerate(drafts, 1)}
    texts = editors.fitted([replace(draft, findings=None) for draft in drafts], editors.ROOM)
    shown = {"solutions": [{"label": n, **text} for n, text in zip(labelled, texts, strict=True)]}
    seats = [seat for seat in spec.seats if seat.submits or seat.judges]
    asked = editors.first_willing(
        ledger,
        editors.in_line(spec, [spec.editor], seats),
        lambda seat: Want(f"map/{seat}", "map", seat, "map", shown=shown),
    )
    if not asked or not isinstance(reading := asked[1], Reading):
        return None
    points = _checked(reading, labelled)
    disputed = [point for point in points if point.against]
    open_ = disputed or not result.winner or len(view.standing()) > 1
    return Map(
        asked[0],
        [draft.id for draft in drafts],
        sorted(
            (point for point in points if len(point.backing) > 1 and not point.against),
            key=lambda point: -len(point.backing),
        ),
        disputed,
        [point for point in points if len(point.backing) == 1 and not point.against],
        list(reading.unsettled) if open_ else [],
    )


def _one_each(view: View, result: Result) -> list[Solution]:
    """Each author's latest text, or the one that won. Nobody counts twice by revising."""
    latest = {draft.author: draft for draft in view.drafts()}
    latest |= {draft.author: draft for draft in view.drafts() if not draft.failed}
    if result.winner:
        won = view.text_of(result.winner)
        latest[won.author] = won
    return list(latest.values())


def _checked(reading: Reading, drafts: Mapping[str, Solution]) -> list[Mapped]:
    texts = {
        label: Quotable(f"{d.text}\n\n{d.answer or ''}", prose=True) for label, d in drafts.items()
    }

    def found(quotes: Sequence[Quote]) -> dict[str, Quoted]:
        kept: dict[str, Quoted] = {}
        for each in quotes:
            if each.label in texts and (words := texts[each.label].find(each.quote)):
                kept.setdefault(each.label, Quoted(drafts[each.label].author, words))
        return kept

    points: dict[str, Mapped] = {}
    for point in reading.points:
        backing, against = found(point.for_), found(point.against)
        # Small models file even the statement's own words under "against".
        for label in [k for k, each in against.items() if same_words(each.quote, point.statement)]:
            backing.setdefault(label, against.pop(label))
        # A draft that is put on both sides shows nothing.
        both = backing.keys() & against.keys()
        sides = (
            [side[label] for label in sorted(side.keys() - both)] for side in (backing, against)
        )
        mapped = Mapped(point.statement, *sides)
        if mapped.statement and mapped.backing:
            points.setdefault(mapped.statement, mapped)
    return list(points.values())
