"""What a check does to a reply: a solution that fails goes back once, and then stands as it is."""

from __future__ import annotations

from collections.abc import Sequence

from judging.checks import outcomes
from judging.checks.sources import with_fence
from judging.evidence.trails import CHECK
from rings.db import locks
from rings.db.transactions import writing
from tournaments.models import Assignment, TrailStep
from tournaments.protocol.replies import Checked, Draft, Reply, Revision, dump_reply, has_new_text

_UNCHECKED = Checked().model_dump() | {"expected_check": None}


def step_or_reply(
    assignment: Assignment, trail: Sequence[TrailStep], given: Reply | TrailStep
) -> Reply | TrailStep:
    """A step to store, or the reply as it will stand. A neuron's own word on its check is wiped."""
    if not isinstance(given, Draft | Revision):
        return given
    task, given = assignment.run.task, given.model_copy(update=_UNCHECKED)
    if not has_new_text(given):
        return given
    answer = given.answer
    if assignment.work == "combine":  # The rules carry the draft's answer over.
        answer = answer or assignment.brief["solution"]["answer"]
    if task.check_source:
        before = returned(trail)
        if before and (before.text, before.answer) == (given.text, given.answer):
            found = Checked(**before.model_dump(include=set(Checked.model_fields)))
        else:
            found = outcomes.for_task(task, given.text, answer)
        given = given.model_copy(update=found.model_dump())
        if found.check == "failed" and not before:
            call = {"tool": CHECK, "solution": dump_reply(given)}
            return TrailStep(call=call, output=found.check_output)
    if task.expected_check:
        score = outcomes.outcome(task.expected_check, given.text, answer, task.files)
        given = given.model_copy(update={"expected_check": score.check})
    return given


def from_person(assignment: Assignment, given: Reply) -> Reply | None:
    """None if it goes back to them."""
    if not (assignment.run.task.check_source or assignment.run.task.expected_check):
        return given
    if isinstance(given, Draft | Revision):
        given = given.model_copy(update={"text": with_fence(given.text)})
    trail = list(assignment.trail.all())
    if not isinstance(step := step_or_reply(assignment, trail, given), TrailStep):
        return step
    with writing(locks.family(assignment.family)):
        waits = Assignment.objects.filter(
            pk=assignment.pk, reply__isnull=True, run__ended_at=None
        ).exists()
        if waits and not assignment.trail.exists():
            step.assignment = assignment
            step.save()
    # Too late to count, it is not sent back, or the check could be tried without end.
    return None if waits else given


def returned(trail: Sequence[TrailStep]) -> Draft | None:
    """The solution that went back for failing the task's check, and not for its citations."""
    solutions = (s.call["solution"] for s in trail if s.call["tool"] == CHECK)
    failed = (each for each in solutions if each.get("check") == "failed")
    return next(map(Draft.model_validate, failed), None)
