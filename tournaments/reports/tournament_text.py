"""A tournament's report in words: in Markdown, and for the terminal."""

from __future__ import annotations

from collections.abc import Iterator

from tournaments.protocol.replies import Json, flawed
from tournaments.reports import check_text, sentences
from tournaments.text import citation_marks
from tournaments.text.markup import bullets, inline, plain
from tournaments.text.prose import prose


def paragraphs(reported: Json) -> Iterator[str]:
    if solution := reported["solution"]:
        yield "## Answer"
        yield from _solution(solution)
        yield from map(inline, filter(None, [sentences.authorship(reported), _agreeing(reported)]))
    if reported["objections"]:
        yield from ("## The auditor objects", bullets(reported["objections"]))
    yield from check_text.paragraphs(reported)
    if reported.get("map"):
        yield from _map(reported["map"])
    if reported.get("ranking"):
        yield from _ranking(reported["ranking"])
    elif reported["dissent"]:
        yield from _dissent(reported)


def in_words(reported: Json) -> Iterator[str]:
    if solution := reported["solution"]:
        yield from (solution["text"], f"Answer: {solution['answer']}" if solution["answer"] else "")
        yield "\n".join(line for found in solution.get("findings", []) for line in finding(found))
        yield sentences.authorship(reported) if reported.get("combining") else ""
    yield from (f"The auditor objects: {each}" for each in reported["objections"] or [])
    yield check_text.in_words(reported)
    if found := reported.get("map"):
        for title, points in sentences.map_parts(found):
            yield "\n".join([f"{title}:", *(f"  {_point(point, found)}" for point in points)])
        yield "\n".join(f"Would settle it: {plain(each)}" for each in found["unsettled"])
    if ranking := reported.get("ranking"):
        yield "\n".join(["Ranking:", *(f"  {_place(e)} ({sentences.record(e)})" for e in ranking)])
        return
    for case in reported["dissent"]:
        noun = "Position"
        if solution:
            noun = "Dissent" if case["holders"] else "Given up: position"
        if case.get("check") == "failed":
            noun = "Failed the check: position"
        yield f"{noun} {case['position']} ({case['author']}): {sentences.gist(case)}"


def finding(found: Json) -> Iterator[str]:
    yield _statement(found)
    yield from map(citation_marks.in_words, found["citations"])


def _statement(found: Json) -> str:
    failed = f" Failed its check. {found['fault']}" if found["fault"] else ""
    certainty = citation_marks.word_certainty(found["certainty"], flawed(found))
    return f"Finding ({certainty.lower()}): {found['statement']}{failed}"


def _solution(reported: Json) -> Iterator[str]:
    if reported["answer"]:
        yield f"**{inline(plain(reported['answer']))}**"
    yield prose(reported["text"])
    if check := reported.get("check"):
        yield f"{check_text.outcome(check)}."
    for found in reported.get("findings", []):
        yield bullets([_statement(found)])
        for cited in found["citations"]:
            yield from citation_marks.in_markdown(cited)


def _agreeing(reported: Json) -> str:
    authors = dict.fromkeys(each["author"] for each in reported.get("agreeing") or [])
    return f"Drafts that agree with it: {', '.join(authors)}." if authors else ""


def _map(found: Json) -> Iterator[str]:
    for title, points in sentences.map_parts(found):
        yield f"## {title}"
        yield "\n".join(line for point in points for line in _quoted(point, found))
    if found["unsettled"]:
        yield from ("## What would settle it", bullets(map(plain, found["unsettled"])))
    yield inline(sentences.map_caveat(found))


def _point(point: Json, found: Json) -> str:
    return f"{plain(point['statement'])} ({sentences.support(point, found['drafts'])})"


def _quoted(point: Json, found: Json) -> Iterator[str]:
    yield f"- {inline(_point(point, found))}"
    for side in ("for", "against"):
        how = f", {side}" if point["against"] else ""
        for each in point[side]:
            yield "  - " + inline(f"{each['author']}{how}: “{sentences.quote(each['quote'])}”")


def _place(entry: Json) -> str:
    name = entry.get("name") or sentences.gist(entry)
    return f"{entry['place']}{'=' if entry['tied'] else '.'} Option {entry['position']}: {name}"


def _ranking(ranking: list[Json]) -> Iterator[str]:
    yield "## Ranking"
    if any(entry["tied"] for entry in ranking):
        yield "The ballots do not separate options that share a place, marked =."
    for entry in ranking:
        yield from (f"### {inline(_place(entry))}", inline(f"{sentences.record(entry)}."))
        yield from _reasons(entry, ("Judges in favour", "arguments"), ("Against", "criticisms"))


def _dissent(reported: Json) -> Iterator[str]:
    yield f"## {sentences.dissent_title(reported)}" if reported["solution"] else "## Positions"
    for case in reported["dissent"]:
        yield f"### Position {case['position']}"
        yield from _solution(case)
        yield inline(sentences.authorship({"solution": case}))
        yield from _reasons(case, ("Judges in favour", "arguments"), ("Worth keeping", "insights"))


def _reasons(case: Json, *lists: tuple[str, str]) -> Iterator[str]:
    for title, name in lists:
        if case[name]:
            yield from (f"{title}:", bullets(case[name]))
