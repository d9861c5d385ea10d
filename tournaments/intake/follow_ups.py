"""What a follow-up task inherits: the earlier task, its result and dissent, and the thread."""

from __future__ import annotations

from typing import Any

from rings.errors import BadInput
from tournaments.models import Run, Task
from tournaments.protocol.passages import cut, passages
from tournaments.protocol.replies import clip
from tournaments.reports.report import read_report, refuse_damaged
from tournaments.reports.shape import Position
from tournaments.text.phrasebook import worded

# Every call of the follow-up carries these, so they are bounded.
_TASK_LENGTH, _SOLUTION_LENGTH, _DISSENT_LENGTH = 4_000, 8_000, 6_000
_OLDER_TURNS, _TURN_LENGTH = 12, 2_000
_CLARIFIED = "\n\nClarification: "


def inherited(run: Run, clarified: bool = True) -> dict[str, Any]:
    """The context of a follow-up. What this run followed up becomes an older turn, in short.

    Leave `clarified` off if the follow-up has this run's clarifications as its own.
    """
    context = thread_in(run.task)
    turns = list(context.get("conversation", []))
    if older := context.get("earlier_result"):
        turns.append({"role": "user", "text": older["task"]})
        turns.append({"role": "assistant", "text": _as_reply(older)})
    if turns:
        kept = turns[-_OLDER_TURNS:]
        context["conversation"] = [t | {"text": _shorten_turn(t["text"])} for t in kept]
    earlier = earlier_result(run)
    if clarified and (said := _list_clarifications(run)):
        earlier["task"] += _CLARIFIED + cut(_CLARIFIED.join(said), _TASK_LENGTH)
    return context | {"earlier_result": earlier}


def _list_clarifications(run: Run) -> list[str]:
    """In a flow, the note with which work was sent back is one too."""
    rulings = run.rulings.order_by("pk").values_list("said", flat=True)
    sent_back = [each["note"] for each in rulings if each["way"] == "again"]
    return [*run.task.context.get("clarifications", []), *sent_back]


def _shorten_turn(text: str) -> str:
    """A long task must not push out what was clarified after it."""
    return "".join(clip(part, _TURN_LENGTH) for part in text.partition(_CLARIFIED))


def thread_in(task: Task) -> dict[str, Any]:
    names = ("instructions", "conversation", "earlier_result")
    return {name: task.context[name] for name in names if name in task.context}


def before(run: Run) -> Run | None:
    """A check of a conclusion stands where the run that it checks does."""
    checked = run.follows_up if run.subject.get("first") else run
    return checked and checked.follows_up


def earlier_result(run: Run) -> dict[str, Any]:
    if not run.result or run.kind == "convergence":
        raise BadInput(
            "Only a run with a result can be followed up. Of a test, open one of its runs."
        )
    refuse_damaged(run)
    reported = read_report(run)
    chosen = reported.settlement and reported.settlement.position
    others = [case for case in reported.dissent if case.position != chosen]
    won: Position | None = reported.solution
    if won:
        outcome = "The panel reached this Consensus:"
    elif won := next((case for case in reported.dissent if case.position == chosen), None):
        outcome = "The panel reached no Consensus. A person chose this position:"
    else:
        outcome = "The panel reached no Consensus."
    room = _DISSENT_LENGTH if won else _DISSENT_LENGTH + _SOLUTION_LENGTH
    return {
        "task": cut(run.task.text, _TASK_LENGTH),
        "result": run.result,
        "outcome": outcome,
        "solution": won and worded(passages([won.as_json()], _SOLUTION_LENGTH)[0]),
        "dissent": worded(passages([each.as_json() for each in others], room)),
    }


def _as_reply(earlier: dict[str, Any]) -> str:
    if not (won := earlier["solution"]):
        return str(earlier["outcome"])
    if earlier["result"] == "consensus":
        return str(won["text"])
    return f"{earlier['outcome']}\n\n{won['text']}"
