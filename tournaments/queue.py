"""The edges' door to a run: claim an assignment, then say how the call went.

A call may be billed twice, but is never counted twice and never lost.
"""

from __future__ import annotations

from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from rings.writing import writing
from tournaments import drivers
from tournaments.advance import advance, change, pause, too_few
from tournaments.history import replies_of
from tournaments.models import Assignment, Event, Run
from tournaments.protocol import play
from tournaments.protocol.replies import REPLY_TO, Gap, Reply, dump_reply
from tournaments.signals import announce_change

LEASE = timedelta(seconds=30)
State = Assignment.State


@dataclass(frozen=True)
class Spend:
    input_tokens: int = 0
    output_tokens: int = 0
    cost: Decimal | None = Decimal(0)  # None: the price is unknown


def claim(lane: str) -> Assignment | None:
    """The oldest run's next assignment in this lane, if the lane has a free slot."""
    with writing():
        now = timezone.now()
        waiting = due().filter(lane=lane).select_related("run__task").order_by("run_id", "id")
        if not (assignment := waiting.first()):
            return None
        run = assignment.run
        busy = Assignment.objects.filter(state=State.WORKING, lane=lane, due_at__gt=now).count()
        if busy >= run.lineup[assignment.seat]["slots"]:
            return None
        if spent := _spent(run):
            pause(run, Run.Pause.BUDGET, spent)
            return claim(lane)
        assignment.state, assignment.since, assignment.due_at = State.WORKING, now, now + LEASE
        assignment.attempt += 1
        assignment.save(update_fields=["state", "since", "due_at", "attempt"])
        # Counted as it starts, so that calls in flight cannot overshoot the budget in calls.
        change(run, calls=run.calls + 1)
        return assignment


def due() -> QuerySet[Assignment]:
    return Assignment.objects.filter(
        state=State.OWED,
        due_at__lte=timezone.now(),
        run__status=Run.Status.RUNNING,
        run__driver=drivers.current(),
    )


def renew(assignment: Assignment) -> None:
    with writing():
        _held(assignment).update(due_at=timezone.now() + LEASE)


def record_reply(assignment: Assignment, reply: Reply, spend: Spend) -> None:
    """The first reply to arrive counts, even from an attempt whose lease has run out."""
    if not isinstance(reply, REPLY_TO[assignment.work] | Gap):
        raise TypeError(f"{type(reply).__name__} is no reply to {assignment.work}")
    with writing():
        run, totals = _billed(assignment, spend)
        if run.ended:
            return _drop(run, assignment, totals)
        if isinstance(reply, Gap) and (reason := _decides(run, assignment, reply)):
            change(run, **totals)
            if _move(assignment, State.FAILED, cause=reply.cause):
                pause(run, Run.Pause.TOO_FEW, f"{reason} {assignment.seat}: {reply.cause}")
            return None
        unanswered = Assignment.objects.filter(run_id=run.pk, reply__isnull=True)
        counted = unanswered.filter(pk=assignment.pk).update(
            state=State.DONE, reply=dump_reply(reply)
        )
        if counted and not unanswered.filter(wave=assignment.wave).exists():
            return advance(run, **totals)
        return change(run, **totals)


def postpone(
    assignment: Assignment,
    cause: str,
    spend: Spend,
    wait: float = 0,
    repair: dict[str, Any] | None = None,
) -> None:
    """Try again later. A repair request is not counted among the failures."""
    with writing():
        run, totals = _billed(assignment, spend)
        if run.ended:
            return _drop(run, assignment, totals)
        _move(
            assignment,
            State.OWED,
            due_at=timezone.now() + timedelta(seconds=wait),
            cause=cause,
            failures=assignment.failures + (repair is None),
            repair=repair or assignment.repair,
        )
        return change(run, **totals)


def give_up(assignment: Assignment, cause: str, spend: Spend) -> None:
    with writing():
        run, totals = _billed(assignment, spend)
        if run.ended:
            return _drop(run, assignment, totals)
        change(run, **totals)
        if not _move(assignment, State.FAILED, cause=cause):
            return None
        if run.on_failure == "pause":
            return pause(run, Run.Pause.FAILURE, f"{assignment.seat} failed: {cause}")
        Event.objects.create(run=run, action="went on without", detail=assignment.seat)
        run.without = {assignment.seat: cause, **run.without}
        return advance(run, without=run.without)


def release(leases: QuerySet[Assignment]) -> None:
    """Owe again what a process was working on and will not finish."""
    with writing():
        working = leases.filter(state=State.WORKING)
        for run_id, team_id in set(working.values_list("run_id", "run__team_id")):
            announce_change(run_id, team_id)
        working.filter(run__ended_at__isnull=False).update(state=State.DROPPED)
        working.update(state=State.OWED, due_at=timezone.now(), since=timezone.now())


def _spent(run: Run) -> str | None:
    if run.cost >= run.budget_usd:
        return f"The budget of ${run.budget_usd} is spent."
    if run.calls >= run.budget_calls:
        return f"The budget of {run.budget_calls:,} calls is spent."
    return None


def _billed(assignment: Assignment, spend: Spend) -> tuple[Run, dict[str, Any]]:
    """The run as it is now, and its totals with this call added."""
    run = Run.objects.select_for_update().get(pk=assignment.run_id)
    if spend == Spend():
        return run, {}
    return run, {
        "input_tokens": run.input_tokens + spend.input_tokens,
        "output_tokens": run.output_tokens + spend.output_tokens,
        "cost": run.cost + (spend.cost or 0),
        "unpriced_calls": run.unpriced_calls + (spend.cost is None),
    }


def _decides(run: Run, assignment: Assignment, gap: Gap) -> str | None:
    # A spoiled ballot is a judge's reply, and a missing revision only keeps the old solution.
    if gap.gap == "spoiled" or assignment.work == "revise":
        return None
    replies = replies_of(run)
    wants = (want for want in play(run.spec, replies).wanted if want.key == assignment.key)
    return next((too_few(run, want, replies, gap) for want in wants), None)


def _held(assignment: Assignment) -> QuerySet[Assignment]:
    """Empty once another attempt has taken over."""
    return Assignment.objects.filter(
        pk=assignment.pk, state=State.WORKING, attempt=assignment.attempt
    )


def _move(assignment: Assignment, state: str, **fields: Any) -> bool:
    return bool(_held(assignment).update(state=state, since=timezone.now(), **fields))


def _drop(run: Run, assignment: Assignment, totals: dict[str, Any]) -> None:
    _move(assignment, State.DROPPED)
    change(run, **totals)
