"""A tournament's report in words: in Markdown, and for the terminal."""

from __future__ import annotations

from collections.abc import Iterator

from tournaments.reports import check_text, sentences
from tournaments.reports.shape import Finding, Found, Map, Place, Point, Position
from tournaments.text import citation_marks
from tournaments.text.markup import bullets, inline, plain
from tournaments.text.prose import prose


def paragraphs(reported: Found) -> Iterator[str]:
    if solution := reported.solution:
        yield "## Answer"
        yield from _solution(solution)
        credits = sentences.authorship(solution, reported.combining), _agreeing(reported)
        yield from map(inline, filter(None, credits))
    if reported.objections:
        yield from ("## The auditor objects", bullets(reported.objections))
    yield from check_text.paragraphs(reported)
    if reported.map:
        yield from _map(reported.map)
    if reported.ranking:
        yield from _ranking(reported.ranking)
    elif reported.dissent:
        yield from _dissent(reported)


def in_words(reported: Found) -> Iterator[str]:
    if solution := reported.solution:
        yield from (solution.text, f"Answer: {solution.answer}" if solution.answer else "")
        yield "\n".join(line for found in solution.findings for line in finding(found))
        yield sentences.authorship(solution, reported.combining) if reported.combining else ""
    yield from (f"The auditor objects: {each}" for each in reported.objections or [])
    yield check_text.in_words(reported)
    if found := reported.map:
        for title, points in sentences.map_parts(found):
            yield "\n".join([f"{title}:", *(f"  {_point(point, found)}" for point in points)])
        yield "\n".join(f"Would settle it: {plain(each)}" for each in found.unsettled)
    if ranking := reported.ranking:
        yield "\n".join(["Ranking:", *(f"  {_place(e)} ({sentences.record(e)})" for e in ranking)])
        return
    for case in reported.dissent:
        noun = "Position"
        if solution:
            noun = "Dissent" if case.holders else "Given up: position"
        if case.check == "failed":
            noun = "Failed the check: position"
        yield f"{noun} {case.position} ({case.author}): {sentences.gist(case)}"


def finding(found: Finding) -> Iterator[str]:
    yield _statement(found)
    yield from map(citation_marks.in_words, found.citations)


def _statement(found: Finding) -> str:
    failed = f" Failed its check. {found.fault}" if found.fault else ""
    certainty = citation_marks.word_certainty(found.certainty, found.flawed)
    return f"Finding ({certainty.lower()}): {found.statement}{failed}"


def _solution(reported: Position) -> Iterator[str]:
    if reported.answer:
        yield f"**{inline(plain(reported.answer))}**"
    yield prose(reported.text)
    if check := reported.check:
        yield f"{check_text.outcome(check)}."
    for found in reported.findings:
        yield bullets([_statement(found)])
        for cited in found.citations:
            yield from citation_marks.in_markdown(cited)


def _agreeing(reported: Found) -> str:
    authors = dict.fromkeys(each.author for each in reported.agreeing or [])
    return f"Drafts that agree with it: {', '.join(authors)}." if authors else ""


def _map(found: Map) -> Iterator[str]:
    for title, points in sentences.map_parts(found):
        yield f"## {title}"
        yield "\n".join(line for point in points for line in _quoted(point, found))
    if found.unsettled:
        yield from ("## What would settle it", bullets(map(plain, found.unsettled)))
    yield inline(sentences.map_caveat(found))


def _point(point: Point, found: Map) -> str:
    return f"{plain(point.statement)} ({sentences.support(point, found.drafts)})"


def _quoted(point: Point, found: Map) -> Iterator[str]:
    yield f"- {inline(_point(point, found))}"
    for side, quotes in ("for", point.backing), ("against", point.against):
        how = f", {side}" if point.against else ""
        for each in quotes:
            yield "  - " + inline(f"{each.author}{how}: “{sentences.quote(each.quote)}”")


def _place(entry: Place) -> str:
    name = entry.name or sentences.gist(entry)
    return f"{entry.place}{'=' if entry.tied else '.'} Option {entry.position}: {name}"


def _ranking(ranking: list[Place]) -> Iterator[str]:
    yield "## Ranking"
    if any(entry.tied for entry in ranking):
        yield "The ballots do not separate options that share a place, marked =."
    for entry in ranking:
        yield from (f"### {inline(_place(entry))}", inline(f"{sentences.record(entry)}."))
        yield from _reasons({"Judges in favour": entry.arguments, "Against": entry.criticisms})


def _dissent(reported: Found) -> Iterator[str]:
    yield f"## {sentences.dissent_title(reported)}" if reported.solution else "## Positions"
    for case in reported.dissent:
        yield f"### Position {case.position}"
        yield from _solution(case)
        yield inline(sentences.authorship(case))
        yield from _reasons({"Judges in favour": case.arguments, "Worth keeping": case.insights})


def _reasons(by_title: dict[str, list[str]]) -> Iterator[str]:
    for title, reasons in by_title.items():
        if reasons:
            yield from (f"{title}:", bullets(reasons))
