"""What "How it was decided" says of a Ring's texts, in a written report."""

from __future__ import annotations

from collections.abc import Iterator

from tournaments.reports import sentences
from tournaments.reports.briefs.blocks import Block, heading, items, paragraph
from tournaments.reports.briefs.brief import Brief, MapRow
from tournaments.reports.briefs.layout import lay_out_solution, word_place, word_row
from tournaments.reports.shape import Found
from tournaments.text.markup import inline


def word_authorship(found: Found) -> str:
    if not (solution := found.solution):
        return ""
    if found.findings is None:
        return sentences.authorship(solution, found.combining)
    editor = solution.author
    return f"{editor} wrote the summary, which was not voted on." if editor else ""


def lay_out_texts(found: Found) -> Iterator[Block]:
    """Yields who wrote the answer, and then each other text with what the judges said of it."""
    if found.findings is not None:
        yield paragraph(word_authorship(found))
        return
    yield heading("The texts") if found.solution or found.dissent else paragraph("")
    yield paragraph(word_authorship(found))
    if authors := dict.fromkeys(each.author for each in found.agreeing or []):
        yield paragraph(f"Drafts that agree with it: {', '.join(authors)}.")
    for place in found.ranking or []:
        yield heading(word_place(place), 3)
        yield from _list_reasons({"Judges in favour": place.arguments, "Against": place.criticisms})
    for case in [] if found.ranking else found.dissent:
        whose = f"{sentences.name_dissent(case)}: position" if found.solution else "Position"
        yield heading(f"{whose} {case.position}", 3)
        yield from lay_out_solution(case)
        yield paragraph(sentences.authorship(case))
        reasons = {"Judges in favour": case.arguments, "Worth keeping": case.insights}
        yield from _list_reasons(reasons)


def lay_out_quotes(brief: Brief) -> Iterator[str]:
    """Yields the whole map in Markdown, with the words that each point rests on."""
    for part in brief.map:
        yield f"### In the drafts' words: {part.title.lower()}"
        yield "\n".join(line for row in (*part.rows, *part.more) for line in _quote(row))


def _quote(row: MapRow) -> Iterator[str]:
    yield f"- {inline(word_row(row))}"
    for side, quotes in ("for", row.point.backing), ("against", row.point.against):
        how = f", {side}" if row.point.against else ""
        for each in quotes:
            yield "  - " + inline(f"{each.author}{how}: “{sentences.quote(each.quote)}”")


def _list_reasons(by_title: dict[str, list[str]]) -> Iterator[Block]:
    for title, reasons in by_title.items():
        if reasons:
            yield from (paragraph(f"{title}:"), items(reasons))
