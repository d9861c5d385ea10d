"""What a follow-up task inherits: the earlier task, its result and its dissent."""

from __future__ import annotations

from typing import Any

from rings.errors import BadInput
from tournaments.models import Run
from tournaments.protocol.handoffs import cut, passages
from tournaments.reports.report import report

# Every call of the follow-up carries these, so they are bounded.
_TASK_LENGTH, _SOLUTION_LENGTH, _DISSENT_LENGTH = 4_000, 8_000, 6_000


def earlier_result(run: Run) -> dict[str, Any]:
    if not run.result or run.kind == "convergence":
        raise BadInput(
            "Only a run with a result can be followed up. Of a test, open one of its runs."
        )
    reported = report(run)
    chosen = (reported["settlement"] or {}).get("position")
    others = [case for case in reported["dissent"] if case["position"] != chosen]
    won = reported["solution"] or next(
        (c for c in reported["dissent"] if c["position"] == chosen), None
    )
    outcome = "The panel reached no Consensus."
    if won:
        outcome += " A person chose this position:"
    room = _DISSENT_LENGTH if won else _DISSENT_LENGTH + _SOLUTION_LENGTH
    return {
        "task": cut(run.task.text, _TASK_LENGTH),
        "result": run.result,
        "outcome": "The panel reached this Consensus:" if reported["solution"] else outcome,
        "solution": won and passages([won], _SOLUTION_LENGTH)[0],
        "dissent": passages(others, room),
    }
