"""What a follow-up task inherits: the earlier task, its result and its dissent."""

from __future__ import annotations

from typing import Any

from rings.errors import BadInput
from tournaments.history import view_of
from tournaments.models import Run, Settlement
from tournaments.protocol.replies import clip

# Every call of the follow-up carries these, so they are bounded. A cut ends in “…”.
_TASK_LENGTH, _SOLUTION_LENGTH, _DISSENT_LENGTH = 4_000, 8_000, 6_000


def earlier_result(run: Run) -> dict[str, Any]:
    view = view_of(run)
    if not view.result:
        raise BadInput("Only a run with a result can be followed up.")
    winner, outcome = view.result.winner, "The panel reached this Consensus:"
    if not winner:
        winner = Settlement.objects.filter(run=run).values_list("position", flat=True).first()
        chosen = " A person chose this position:" if winner else ""
        outcome = f"The panel reached no Consensus.{chosen}"
    others = [case.position for case in view.result.cases if case.position != winner]
    room = _DISSENT_LENGTH if winner else _DISSENT_LENGTH + _SOLUTION_LENGTH

    def passage(label: str, limit: int) -> dict[str, Any]:
        solution = view.text_of(label)
        answer = solution.answer and clip(solution.answer, 200)
        return {"label": label, "text": clip(solution.text, limit), "answer": answer}

    return {
        "task": clip(run.task.text, _TASK_LENGTH),
        "result": run.result,
        "outcome": outcome,
        "solution": passage(winner, _SOLUTION_LENGTH) if winner else None,
        "dissent": [passage(label, room // len(others)) for label in others],
    }
