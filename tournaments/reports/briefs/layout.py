"""A brief as blocks, in the one order that every written form has."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tournaments.reports import sentences
from tournaments.reports.briefs import blocks
from tournaments.reports.briefs.blocks import Block, heading, items, paragraph, strong
from tournaments.reports.briefs.brief import Brief, MapRow, Side, ThePoint
from tournaments.reports.briefs.wording import below_headline, end_sentence, flatten
from tournaments.reports.shape import Finding, Place, Position
from tournaments.text import citation_marks
from tournaments.text.markup import bullets, table

HOW = "How it was decided"


def lay_out(brief: Brief) -> Iterator[Block]:
    """Yields everything that comes before "How it was decided"."""
    yield heading(brief.title, 1)._replace(then="\n\n")
    if brief.asked:
        yield strong("Asked:", brief.asked)
    if brief.trust and brief.standing_against:  # A long answer would put them out of sight.
        concerns = sentences.count(brief.standing_against, "concern")
        yield strong(f"{brief.trust.word},", f"with {concerns} below the answer.")
    yield from lay_out_point(brief.point)
    yield from lay_out_grounds(brief)


def lay_out_point(point: ThePoint) -> Iterator[Block]:
    yield heading(point.label)
    if point.line:
        yield strong(point.line)
    if solution := point.solution:
        yield blocks.written(point.text)
        yield from map(_lay_out_finding, solution.findings)
    yield paragraph(point.note)


def lay_out_grounds(brief: Brief) -> Iterator[Block]:
    """Yields all that follows the point."""
    yield from map(paragraph, brief.decisions)
    if brief.changed:
        yield from (heading("What changed"), items(brief.changed))
    if trust := brief.trust:
        yield from (heading("How far to trust it"), strong(f"{trust.word}.", trust.advice))
        yield items([*([f"{trust.headline}."] if trust.headline else []), *trust.reasons])
    if brief.sides:
        yield from (heading("The sides"), _lay_out_sides(brief.sides))
    if brief.shared:
        yield from (heading("What all sides agree on"), items(brief.shared))
    if brief.against or brief.unopposed:
        yield heading(brief.against_title)
        yield items(brief.against) if brief.against else paragraph(brief.unopposed)
    for each in (*brief.findings, *brief.tables):
        yield from (heading(each.title), blocks.grid(each.rows), paragraph(each.note))
    if brief.questions or brief.evidence:
        yield heading(brief.questions_title)
        yield items([*(f"{each.label}: {each.text}" for each in brief.questions), *brief.evidence])
    if brief.ranking:
        yield from _lay_out_ranking(brief.ranking)
    if brief.map_note:
        yield heading("What the drafts say")
        for part in brief.map:
            more = [f"And {len(part.more)} more, in the full report."] if part.more else []
            yield from (heading(part.title, 3), items([*map(word_row, part.rows), *more]))
        yield paragraph(brief.map_note)
    for title, lines in brief.lists.items():
        yield from (heading(title), items(lines))


def lay_out_solution(solution: Position) -> Iterator[Block]:
    if solution.answer:
        yield strong(flatten(solution.answer))
    yield blocks.written(below_headline(solution.text, solution.answer))
    yield from map(_lay_out_finding, solution.findings)


def word_row(row: MapRow) -> str:
    return f"{row.statement} ({row.support})"


def word_place(place: Place) -> str:
    name = place.name or sentences.gist(place)
    return f"{place.place}{'=' if place.tied else '.'} Option {place.position}: {name}"


def _lay_out_finding(found: Finding) -> Block:
    failed = f" Failed its check. {found.fault}" if found.fault else ""
    certainty = citation_marks.word_certainty(found.certainty, found.flawed)
    said = f"Finding ({certainty.lower()}): {found.statement}{failed}"
    cited = (part for each in found.citations for part in citation_marks.in_markdown(each))
    in_words = map(citation_marks.in_words, found.citations)
    return Block("\n\n".join([bullets([said]), *cited]), "\n".join([said, *in_words]))


def _lay_out_sides(sides: Sequence[Side]) -> Block:
    header = "Who", "Its best case", "Choose this if"
    rows, texts = [["Side", *header]], []
    for side in sides:
        cells = side.holders, " ".join(map(end_sentence, side.case)), side.choose_if
        rows.append([f"{side.name}: {side.conclusion}", *cells])
        texts.append(blocks.grid([[f"Side {side.name}", *header], [side.conclusion, *cells]]).text)
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    return Block(table(columns if len(sides) <= 3 else rows, padded=False), "\n\n".join(texts))


def _lay_out_ranking(ranking: Sequence[Place]) -> Iterator[Block]:
    yield heading("Ranking")
    yield items(f"{word_place(place)} ({sentences.record(place)})" for place in ranking)
    if any(place.tied for place in ranking):
        yield paragraph("The votes do not separate options that share a place, marked =.")
