"""A tournament's answer and dissent: as data, in Markdown, and for the terminal."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict

from tournaments import wording
from tournaments.marks import block, bullets, inline
from tournaments.protocol.history import View
from tournaments.protocol.replies import Json


def said(view: View) -> Json:
    """The part of a report that follows from the replies alone."""
    result = view.result
    return {
        "result": result and result.kind,
        "basis": result and result.basis,
        "pattern": result and result.pattern,
        "solution": _position(view, result.winner) if result and result.winner else None,
        "dissent": [_position(view, c.position) | asdict(c) for c in result.cases]
        if result
        else [],
        "objections": result and result.objections,
        "gaps": [asdict(gap) for gap in view.gaps],
    }


def paragraphs(told: Json) -> Iterator[str]:
    if told["solution"]:
        yield "## Answer"
        yield from _solution(told["solution"])
    if told["objections"]:
        yield from ("## The auditor objects", bullets(told["objections"]))
    if told["dissent"]:
        yield "## Dissent" if told["solution"] else "## Positions"
    for case in told["dissent"]:
        yield f"### Position {case['position']}"
        yield from _solution(case)
        for title, name in ("Judges in favour", "arguments"), ("Worth keeping", "insights"):
            if case[name]:
                yield from (f"{title}:", bullets(case[name]))


def in_words(told: Json) -> Iterator[str]:
    if solution := told["solution"]:
        yield from (solution["text"], f"Answer: {solution['answer']}" if solution["answer"] else "")
        yield "\n".join(line for found in solution.get("findings", []) for line in finding(found))
    yield from (f"The auditor objects: {each}" for each in told["objections"] or [])
    for case in told["dissent"]:
        title = f"{'Dissent' if solution else 'Position'} {case['position']} ({case['author']})"
        yield f"{title}: {wording.gist(case)}"


def finding(found: Json) -> Iterator[str]:
    failed = f" FAILED ITS CHECK: {found['fault']}" if found["fault"] else ""
    yield f"Finding ({found['certainty'].replace('_', ' ')}): {found['statement']}{failed}"
    yield from citations(found)


def citations(found: Json) -> Iterator[str]:
    for cited in found["citations"]:
        place = f"{cited['file']}{f':{line}' if (line := cited['line']) else ''} “{cited['quote']}”"
        check = f"FAILED ITS CHECK: {cited['fault']}" if cited["fault"] else "Checked."
        query = f"{cited['query']} gives {' '.join(cited['output'].split())}"
        yield f"  Cites {query if cited['query'] else place}. {check}"


def _position(view: View, label: str) -> Json:
    position, solution = view.positions[label], view.text_of(label)
    return {
        "position": label,
        **solution.told(),
        "holders": position.holders,
        "rounds_won": position.won,
    }


def _solution(told: Json) -> Iterator[str]:
    if told["answer"]:
        yield f"**{inline(told['answer'])}**"
    yield block(told["text"])
    yield from (bullets(finding(found)) for found in told.get("findings", []))
    holders = ", ".join(told["holders"]) or "nobody"
    yield inline(f"Written by {told['author']}. Held at the end by {holders}.")
