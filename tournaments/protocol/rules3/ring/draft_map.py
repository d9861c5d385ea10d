"""One neuron proposes the drafts' camps and points. Code checks its quotes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache

from tournaments.protocol.history import Map, Mapped, Position, Quoted, Solution, View
from tournaments.protocol.quotes import Quotable, same_words
from tournaments.protocol.replies import ProposedCamp, Quote, Reading, flawed
from tournaments.protocol.rules3.ring import editors
from tournaments.protocol.rules3.ring.table import Table
from tournaments.protocol.wants import Want

# A second mapper costs less than the heats that a run without camps would need.
_TRIES = 2


def map_drafts(table: Table) -> Map | None:
    """Merge the drafts into the camps that a neuron proposes, where code sees more than one."""
    view, contenders = table.view, table.field.contenders()
    if len(contenders) < 2 or table.spec.members or table.spec.options:
        return None
    playing = {id_ for position in contenders for id_ in position.members}
    drafts = _numbered([draft for draft in view.drafts() if draft.id in playing])
    if not (asked := _ask(table, "map", drafts)):
        return None
    mapper, reading = asked
    table.mapper = mapper
    points = _checked(reading, drafts)
    backed = Counter(quoted.author for point in points for quoted in point.backing)

    def merit(position: Position) -> tuple[bool, int, bytes]:
        text = view.text_of(position.label)
        sound = not any(map(flawed, text.findings or ()))
        return sound, backed[text.author], table.spec.lot("speaks", position.label)

    for n, (camp, positions) in enumerate(_camps(table, reading, drafts)):
        _unite(table, camp, sorted(positions, key=merit, reverse=True), f"map/{n}")
    undisputed = [point for point in points if not point.against]
    return Map(
        mapper,
        [draft.id for draft in drafts.values()],
        sorted(
            (each for each in undisputed if len(each.backing) > 1), key=lambda p: -len(p.backing)
        ),
        [point for point in points if point.against],
        [point for point in undisputed if len(point.backing) == 1],
        list(reading.unsettled),
        title=reading.title or None,
        crux=reading.crux or None,
        assumptions=list(reading.assumptions),
    )


def place_revisions(table: Table, occasion: str, known: Collection[str]) -> None:
    """Ask which camp each new position is in, so that a rewording does not become a rival."""
    contenders = table.field.contenders()
    if not table.mapper or all(position.label in known for position in contenders):
        return
    drafts = _numbered([table.view.going_out(position.label) for position in contenders])
    if not (asked := _ask(table, f"map/{occasion}", drafts)):
        return
    for n, (camp, positions) in enumerate(_camps(table, asked[1], drafts)):
        # Positions that have met as rivals are merged by ballots alone.
        leading = [each for each in positions if each.label in known][:1]
        new = [each for each in positions if each.label not in known]
        if new:
            _unite(table, camp, [*leading, *new], "" if leading else f"map/{occasion}/{n}")


def overrule(found: Map, view: View, winner: str) -> Map:
    """Set aside the points that no draft of the winning camp made, so that none reads as agreed."""
    members = view.positions[winner].members
    authors = {view.solutions[id_].author for id_ in found.drafts if id_ in members}

    def stands(point: Mapped) -> bool:
        return any(quoted.author in authors for quoted in point.backing)

    parts = found.agreed, found.disputed, found.unique
    agreed, disputed, unique = ([*filter(stands, part)] for part in parts)
    overruled = [point for part in parts for point in part if not stands(point)]
    return replace(found, agreed=agreed, disputed=disputed, unique=unique, overruled=overruled)


def _numbered(drafts: Sequence[Solution]) -> dict[str, Solution]:
    return {str(number): draft for number, draft in enumerate(drafts, 1)}


def _ask(table: Table, wave: str, drafts: Mapping[str, Solution]) -> tuple[str, Reading] | None:
    spec = table.spec
    texts = editors.fitted([replace(each, findings=None) for each in drafts.values()], editors.ROOM)
    shown = {"solutions": [{"label": n, **text} for n, text in zip(drafts, texts, strict=True)]}
    line = editors.in_line(spec, [table.mapper, spec.editor], [*spec.submitters, *spec.judges])
    if line:
        table.begin("map")
    asked = editors.first_willing(
        table.ledger,
        line,
        lambda seat: Want(f"{wave}/{seat}", "map", seat, wave, shown=shown),
        _TRIES,
    )
    return (asked[0], asked[1]) if asked and isinstance(asked[1], Reading) else None


def _camps(
    table: Table, reading: Reading, drafts: Mapping[str, Solution]
) -> list[tuple[ProposedCamp, list[Position]]]:
    """Give each position to the first camp that names one of its drafts."""
    view = table.view
    position_of = {
        id_: each
        for each in table.field.contenders()
        for id_ in (*each.members, view.going_out(each.label).id)
    }
    taken: set[str] = set()
    camps = []
    for camp in reading.camps:
        named = (position_of[drafts[label].id] for label in camp.labels if label in drafts)
        if positions := {each.label: each for each in named if each.label not in taken}:
            taken.update(positions)
            camps.append((camp, [*positions.values()]))
    return camps


def _unite(table: Table, camp: ProposedCamp, positions: Sequence[Position], side: str) -> None:
    """Merge a camp into its first position, but for answers that arithmetic tells apart."""
    field, (first, *rest) = table.field, positions
    for position in rest:
        if field.may_merge(first.label, position.label):
            field.merge(first.label, position.label)
    if side:
        field.set_apart(first.label, side)
    # The camp's words may be about the number that was left out of it.
    if all(position.status == "merged" for position in rest):
        first.conclusion = first.conclusion or camp.conclusion or None
        first.choose_if = first.choose_if or camp.choose_if or None


@lru_cache(maxsize=1024)
def _open(draft: str) -> Callable[[str], str | None]:
    """Gives a search for quotes that remembers, since each play of a run checks its map again."""
    return cache(Quotable(draft, prose=True).find)


def _checked(reading: Reading, drafts: Mapping[str, Solution]) -> list[Mapped]:
    texts = {label: _open(f"{d.text}\n\n{d.answer or ''}") for label, d in drafts.items()}

    def found(quotes: Sequence[Quote]) -> dict[str, Quoted]:
        kept: dict[str, Quoted] = {}
        for each in quotes:
            if each.label in texts and (words := texts[each.label](each.quote)):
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
