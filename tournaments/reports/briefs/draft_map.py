"""The map of the drafts, with dots that show where the panel ended, and who moved."""

from __future__ import annotations

from collections.abc import Collection

from tournaments.reports.briefs.agreement import list_movers
from tournaments.reports.briefs.brief import Dot, MapPart, MapRow
from tournaments.reports.briefs.wording import flatten
from tournaments.reports.shape import Found, Map, Point

_ROWS = 4  # of each part, before the record


def list_shared(found: Found) -> list[Point]:
    """Lists the undisputed points that some draft of every side of a Rejection makes."""
    sides = [{*camp.holders} for camp in found.camps or [] if camp.holders]
    if found.solution or not (found.map and sides[1:]):
        return []
    return [p for p in found.map.agreed if all(side & _authors(p) for side in sides)]


def draw_map(found: Found) -> list[MapPart]:
    if not (drawn := found.map):
        return []
    moved = {mover.seat for mover in list_movers(found)}
    overruled = drawn.overruled
    if found.solution and not found.first_drafts:  # Nothing set these aside as the run ended.
        lost = moved | {seat for case in found.dissent for seat in case.holders}
        points = (*drawn.agreed, *drawn.disputed, *drawn.unique)
        overruled = [point for point in points if _authors(point) <= lost]
    apart = [*overruled, *list_shared(found)]

    def draw(points: list[Point]) -> list[MapRow]:
        return [_draw_row(p, drawn.drafts, moved, lost=False) for p in points if p not in apart]

    disputed = draw(drawn.disputed)
    settled = [row for row in disputed if "against" not in row.dots]
    lost_rows = [_draw_row(point, drawn.drafts, moved, lost=True) for point in overruled]
    parts = [
        MapPart("Disputed", "disputed", [row for row in disputed if row not in settled], []),
        MapPart("Disputed at first", "agreed", settled, []),
        MapPart("Agreed" if found.solution else "Not disputed", "agreed", draw(drawn.agreed), []),
        MapPart("Only one draft saw", "unique", draw(drawn.unique), []),
        MapPart("Not in the answer", "overruled", lost_rows, []),
    ]
    for part in parts:
        part.rows, part.more = part.rows[:_ROWS], part.rows[_ROWS:]
    return [part for part in parts if part.rows]


def word_caveat(drawn: Map) -> str:
    if not (drawn.agreed or drawn.disputed or drawn.unique or drawn.overruled):
        return f"{drawn.by} read the drafts, but made no point with a quote that is in them."
    return (
        f"This is how {drawn.by} reads the drafts. It was not voted on. "
        "Each point has quotes, which code has found in the drafts."
    )


def _authors(point: Point) -> set[str]:
    return {quote.author for quote in point.backing}


def _draw_row(point: Point, drafts: int, moved: Collection[str], lost: bool) -> MapRow:
    backing, against = len(point.backing), len(point.against)
    support = f"{backing} of {drafts} drafts"
    counts: dict[Dot, int]
    if lost:
        left = sum(quote.author in moved for quote in point.backing)
        counts = {"against": backing - left, "left": left}
        support += f"; {left} gave it up" if left else ""
    else:
        joined = sum(quote.author in moved for quote in point.against)
        counts = {"on": backing, "joined": joined, "against": against - joined}
        support += f"; {joined} came round" if joined else ""
        support += f"; {against - joined} against" if against > joined else ""
    counts["silent"] = drafts - sum(counts.values())
    dots = [dot for dot, number in counts.items() for _ in range(number)]
    return MapRow(point, flatten(point.statement), support, dots)
