"""The tool loop. Each step is a call of its own, so budgets and pauses hold between steps."""

from __future__ import annotations

from typing import Any

from judging.contract import ToolCall
from judging.evidence import citations, tools
from judging.failures import Unreadable
from rings.text import storable
from tournaments.models import Assignment, Task, TrailStep
from tournaments.protocol.replies import Draft, Reply, Revision, dump_reply

CHECK, DONE = "check", "done"
_SENT = ("name", "lines", "opening", "text", "tables", "notes")


def trail_of(assignment: Assignment) -> list[TrailStep]:
    may_have = assignment.work in ("submit", "revise", "combine") and assignment.attempt > 1
    return list(assignment.trail.all()) if may_have else []


def context(assignment: Assignment, trail: list[TrailStep]) -> dict[str, Any]:
    task = assignment.run.task
    given: dict[str, Any] = {}
    if task.files:
        given["files"] = files_of(task)
        if assignment.work == "submit":
            given |= {"steps_left": _steps_left(assignment, trail)}
            used = (step for step in trail if step.call["tool"] not in (CHECK, DONE))
            given["steps"] = [step.call | {"output": step.output} for step in used]
    if returned := next((step for step in trail if step.call["tool"] == CHECK), None):
        given["returned"] = {"solution": returned.call["solution"], "faults": returned.output}
    return given


def files_of(task: Task) -> Any:
    return [{name: file[name] for name in _SENT} for file in task.files]


def follow_up(
    assignment: Assignment, trail: list[TrailStep], given: Reply | ToolCall
) -> Reply | TrailStep:
    """A step to store, or the reply as it will stand."""
    files = assignment.run.task.files
    if isinstance(given, ToolCall):
        if not (files and _steps_left(assignment, trail)):
            raise Unreadable("No step through files is left. Give your solution.")
        output = tools.use(files, given)
        call = given.model_dump(exclude_defaults=True)
        return TrailStep(call=call, output=storable(output.text), lines_read=output.lines_read)
    if not isinstance(given, Draft | Revision) or not given.findings:
        return given
    checked = citations.checked(files, given)
    if (faults := citations.faults(checked)) and not any(s.call["tool"] == CHECK for s in trail):
        return TrailStep(
            call={"tool": CHECK, "solution": dump_reply(given)}, output="\n".join(faults)
        )
    return checked


def _steps_left(assignment: Assignment, trail: list[TrailStep]) -> int:
    used = [step.call["tool"] for step in trail if step.call["tool"] != CHECK]
    return 0 if DONE in used else max(0, assignment.run.spec.steps - len(used))
