"""The tool loop. Steps come a few to a call, so budgets and pauses hold between them."""

from __future__ import annotations

from typing import Any

from judging.contract import ToolCall
from judging.evidence import citations, consulted, file_tools, near_misses, steps
from judging.evidence.cited_steps import Steps
from judging.evidence.sent_files import as_sent, is_skimming
from judging.failures import Unreadable
from tournaments.files import snapshots
from tournaments.files.attachments import File
from tournaments.models import Assignment, Run, TrailStep
from tournaments.protocol.replies import Checked, Draft, Examination, Reply, Revision, dump_reply
from tournaments.work_kinds import WORK_KINDS

CHECK, DONE = "check", "done"


def trail_of(assignment: Assignment) -> list[TrailStep]:
    writes = assignment.work in ("submit", "revise", "combine")
    may_have = (writes or _most_steps(assignment)) and assignment.attempt > 1
    return list(assignment.trail.all()) if may_have else []


def context(assignment: Assignment, trail: list[TrailStep]) -> dict[str, Any]:
    run, taken = assignment.run, _taken(trail)
    given: dict[str, Any] = {}
    if _most_steps(assignment):
        given["tools"] = steps.offer(assignment, trail)
    if assignment.work == "submit":
        given["pages"] = as_sent(_pages(run, taken))
    elif run.spec.tools.for_authors and WORK_KINDS[assignment.work].has_files:
        found = consulted.in_run(run)
        given |= {"consulted": consulted.within_room(found), "pages": as_sent(_pages(run, found))}
    given = {key: value for key, value in given.items() if value}
    if "tools" in given or (run.task.files and assignment.work == "submit"):
        given |= {"steps_left": _steps_left(assignment, trail), "steps": taken}
    if returned := next((step for step in trail[::-1] if step.call["tool"] == CHECK), None):
        given["returned"] = {"solution": returned.call["solution"], "faults": returned.output}
    return given


def take_steps(assignment: Assignment, trail: list[TrailStep], call: ToolCall) -> list[TrailStep]:
    """Take the steps of one reply in turn, for as long as any are left."""
    taken = [_step(assignment, trail, call.model_copy(update={"also": ()}))]
    for each in call.also:
        if _steps_left(assignment, so_far := [*trail, *taken]):
            taken.append(_step(assignment, so_far, each))
    return taken


def step_or_reply(
    assignment: Assignment, trail: list[TrailStep], given: Reply
) -> Reply | TrailStep:
    """Return the reply as it will stand, or the step that sends it back."""
    if isinstance(given, Examination):
        return _with_citations_checked(assignment.run, _taken(trail), given)
    if not isinstance(given, Draft | Revision):
        return given
    if assignment.work == "submit" and assignment.run.task.answer_form == "findings":
        given = given.model_copy(update={"skimmed": is_skimming(assignment)})
    taken = _taken(trail)
    checked = _with_citations_checked(assignment.run, taken, given) if given.findings else given
    faults = [*citations.faults(checked), *near_misses.faults(checked.answer, taken)]
    if faults and not any(step.call["tool"] == CHECK for step in trail):
        # A neuron's own word on the task's check must not pass for the reason why it went back.
        draft = dump_reply(checked.model_copy(update=Checked().model_dump()))
        return TrailStep(call={"tool": CHECK, "solution": draft}, output="\n".join(faults))
    return checked


def _step(assignment: Assignment, trail: list[TrailStep], call: ToolCall) -> TrailStep:
    run, has_tools = assignment.run, steps.tools_for(assignment, trail)
    if not ((run.task.files or has_tools) and _steps_left(assignment, trail)):
        raise Unreadable(f"No step is left. Give your {WORK_KINDS[assignment.work].noun}.")
    if call.tool == CHECK or not (has_tools or call.tool in (*file_tools.NAMES, DONE)):
        raise Unreadable(f"There is no tool “{call.tool}”.")
    files = [*run.task.files, *_pages(run, _taken(trail))]
    return steps.take(assignment, trail, files, call)


def _with_citations_checked(
    run: Run, taken: list[consulted.Step], written: citations.Written
) -> citations.Written:
    files = run.task.files
    if run.spec.tools.for_authors or run.parent_id:
        files = snapshots.after(files, snapshots.shared_with(run))
    checked = citations.checked(files, written, Steps(taken, consulted.citable(run)))
    if run.task.answer_form != "findings":
        return checked
    return citations.checked_in_task(run.task.material, checked)


def _taken(trail: list[TrailStep]) -> list[consulted.Step]:
    used = (step for step in trail if step.call["tool"] not in (CHECK, DONE))
    return [step.call | {"output": step.output} for step in used]


def _pages(run: Run, taken: list[consulted.Step]) -> list[File]:
    """The snapshots that these steps read, unless the task came with them."""
    names = {step["file"] for step in taken if step["tool"] == "fetch" and not step.get("failed")}
    names -= {file["name"] for file in run.task.files}
    return [page for page in snapshots.shared_with(run) if page["name"] in names] if names else []


def _most_steps(assignment: Assignment) -> int:
    if assignment.work in ("judge", "examine"):
        return assignment.run.spec.ballot_steps
    return assignment.run.spec.steps if assignment.work == "submit" else 0


def _steps_left(assignment: Assignment, trail: list[TrailStep]) -> int:
    used = [step.call["tool"] for step in trail if step.call["tool"] != CHECK]
    return 0 if DONE in used else max(0, _most_steps(assignment) - len(used))
