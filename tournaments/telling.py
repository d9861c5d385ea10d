"""A tournament's answer and dissent: as data, in Markdown, and for the terminal."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict

from tournaments import wording
from tournaments.kinds import Json
from tournaments.marks import block, bullets, inline
from tournaments.protocol.history import View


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
        "gaps": [asdict(gap) for gap in view.gaps],
    }


def paragraphs(told: Json) -> Iterator[str]:
    if told["solution"]:
        yield "## Answer"
        yield from _solution(told["solution"])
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
    for case in told["dissent"]:
        title = f"{'Dissent' if solution else 'Position'} {case['position']} ({case['author']})"
        yield f"{title}: {wording.gist(case)}"


def _position(view: View, label: str) -> Json:
    position, solution = view.positions[label], view.text_of(label)
    return {
        "position": label,
        "text": solution.text,
        "answer": solution.answer,
        "author": solution.author,
        "key_points": solution.key_points,
        "holders": position.holders,
        "rounds_won": position.won,
        **({"plan": solution.plan} if solution.plan else {}),
    }


def _solution(told: Json) -> Iterator[str]:
    if told["answer"]:
        yield f"**{inline(told['answer'])}**"
    yield block(told["text"])
    holders = ", ".join(told["holders"]) or "nobody"
    yield inline(f"Written by {told['author']}. Held at the end by {holders}.")
