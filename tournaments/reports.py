"""A run in short: the report that commands print, and its readable form."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from tournaments import wording
from tournaments.blindness import blindfold
from tournaments.history import view_of
from tournaments.models import Run, Settlement
from tournaments.protocol.history import Case, View


def report(run: Run, blind: bool = False) -> dict[str, Any]:
    """`blind`: for a reader who may have a seat, before the run has ended."""
    view = view_of(run)
    # The run may have ended since its row was read, and a report must be of one moment.
    if not run.result:
        view.result = None
    if blind:
        blindfold(view)
    return {
        "run": run.code,
        "ref": run.ref or None,
        "ring": run.ring_name,
        "title": run.task.title,
        "seed": None if blind else run.seed,
        "status": run.status,
        "stage": None if run.ended else run.stage,
        "cause": run.cause or None,
        "summary": view.result and f"{wording.headline(view)}. {wording.grounds(view)}",
        **findings(view),
        "settlement": _settlement(run),
        "follows_up": run.follows_up and run.follows_up.code,
        "people": [
            {"seat": each.seat, "guest": each.guest, "attendance": each.attendance}
            for each in (run.participants.all() if run.people and not blind else [])
        ],
        "calls": run.calls,
        "input_tokens": run.input_tokens,
        "output_tokens": run.output_tokens,
        "cost_usd": None if run.unpriced_calls else float(run.cost),
        "started_at": run.started_at.isoformat(),
        "ended_at": run.ended_at and run.ended_at.isoformat(),
    }


def findings(view: View) -> dict[str, Any]:
    """The part of a report that follows from the replies alone."""
    result = view.result
    return {
        "result": result and result.kind,
        "basis": result and result.basis,
        "pattern": result and result.pattern,
        "solution": _position(view, result.winner) if result and result.winner else None,
        "dissent": [_case(view, case) for case in result.cases] if result else [],
        "gaps": [asdict(gap) for gap in view.gaps],
    }


def _position(view: View, label: str) -> dict[str, Any]:
    position, solution = view.positions[label], view.text_of(label)
    return {
        "position": label,
        "text": solution.text,
        "answer": solution.answer,
        "author": solution.author,
        "key_points": solution.key_points,
        "holders": position.holders,
        "rounds_won": position.won,
    }


def _case(view: View, case: Case) -> dict[str, Any]:
    return _position(view, case.position) | asdict(case)


def _settlement(run: Run) -> dict[str, Any] | None:
    settled = run.result == "rejection" and Settlement.objects.filter(run=run).first()
    if not settled:
        return None
    return {
        "way": settled.way,
        "position": settled.position or None,
        "note": settled.note,
        "by": str(settled.user) if settled.user else None,
        "next_run": settled.next_run.code if settled.next_run else None,
    }


def markdown(run: Run) -> str:
    return "\n\n".join(_paragraphs(run, report(run))) + "\n"


def _paragraphs(run: Run, told: dict[str, Any]) -> Iterator[str]:
    yield f"# {run.standing.capitalize()}"
    yield _inline(told["summary"] or run.cause or f"This run is {run.status}, with no result.")
    if settled := told["settlement"]:
        following = f"run {settled['next_run']}" if settled["next_run"] else "a deleted run"
        did = f"chose position {settled['position']}, which is not a Consensus"
        did = did if settled["position"] else f"carried this on in {following}"
        yield _inline(f"{settled['by'] or 'Someone'} {did}. {settled['note']}")
    yield from ("## Task", _block(run.task.text))
    if earlier := run.task.context.get("earlier_result"):
        yield from ("It follows up on:", _block(earlier["task"]))
    if run.task.criteria:
        yield from ("Criteria:", _block(run.task.criteria))
    for clarification in run.task.context.get("clarifications", []):
        yield from ("Clarification:", _block(clarification))
    if told["solution"]:
        yield "## Answer"
        yield from _solution(told["solution"])
    if told["dissent"]:
        yield "## Dissent" if told["solution"] else "## Positions"
    for case in told["dissent"]:
        yield f"### Position {case['position']}"
        yield from _solution(case)
        for title, said in ("Judges in favour", "arguments"), ("Worth keeping", "insights"):
            if case[said]:
                yield f"{title}:\n\n" + "\n".join(f"- {_inline(line)}" for line in case[said])
    view = view_of(run)
    if view.gaps:
        yield "## Gaps\n\n" + "\n".join(f"- {_inline(wording.gap(gap))}" for gap in view.gaps)
    if told["people"]:
        yield "## People\n\n" + "\n".join(
            f"- {_inline(each['seat'])}: {each['attendance']}" for each in told["people"]
        )
    for number, comment in enumerate(run.comments.select_related("user")):
        yield from ["## Comments"] * (number == 0)
        yield _inline(f"{comment.user or 'Someone'}, {comment.at:%Y-%m-%d %H:%M} UTC:")
        yield _block(comment.text)
    yield "## Record"
    for round_ in view.rounds:
        yield f"{wording.round_title(round_)}:\n\n" + "\n".join(
            f"- {m.kind.capitalize()}, {wording.side(m, 'a')} against {wording.side(m, 'b')}. "
            f"{wording.ending(m)}."
            for m in round_.matches()
        )
    yield f"Run {run}, Ring {_inline(run.ring_name)}, seed {run.seed}. {wording.spend(run)}."


def _solution(told: dict[str, Any]) -> Iterator[str]:
    if told["answer"]:
        yield f"**{_inline(told['answer'])}**"
    yield _block(told["text"])
    holders = ", ".join(told["holders"]) or "nobody"
    yield _inline(f"Written by {told['author']}. Held at the end by {holders}.")


def _block(text: str) -> str:
    """Fenced, so that a solution cannot forge a heading of the report or load an image in it."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}markdown\n{text}\n{fence}"


def _inline(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<&#~]", r"\\\g<0>", " ".join(text.split()))
