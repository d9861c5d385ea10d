"""The edges' door to a run: claim an assignment, then say how the call went.

A call may be billed twice, but is never counted twice and never lost. A `spend` of None means
that there is no call to charge, since it was charged when its answer was kept.
"""

from __future__ import annotations

import threading
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from rings.db import locks, rows, sql
from rings.db.transactions import writing
from tournaments.models import Assignment, Event, Run, TrailStep
from tournaments.protocol.replies import REPLY_TO, Gap, Reply, dump_reply
from tournaments.reports.sentences import count
from tournaments.scheduler import billing, drivers, family, journal, usage
from tournaments.scheduler.advance import advance, change, pause, pause_for_fault
from tournaments.scheduler.assignments import busy_slots, played, too_few
from tournaments.scheduler.briefs import as_readers_see
from tournaments.scheduler.stored_runs import replies_of, task_of
from tournaments.scheduler.usage import Spend
from tournaments.text.phrasebook import words

State = Assignment.State
# Set by a process on its way out, which then claims nothing more.
closed = threading.Event()
# A kept answer whose step kills every worker would otherwise go round for ever, outside any budget.
_TRIES_OF_AN_ANSWER = 3


def claim(lane: str) -> Assignment | None:
    """The assignment whose turn it is in this lane, if the lane has a free slot."""
    # Half of all claims find nothing, and need no lock to know it.
    while rows.select(sql.ANY_IN_LANE, lane, rows.stored(timezone.now()), drivers.current()):
        # One run to a transaction: two claims that each held several could wait on each other.
        with writing(locks.lane(lane)):
            due = rows.first(
                Assignment, sql.NEXT_IN_LANE, lane, rows.stored(timezone.now()), drivers.current()
            )
            if not due or closed.is_set() or not _has_slot(due):
                return None
            with writing(locks.family(due.family)):
                if _lease(due):
                    return due
    return None


def openings() -> dict[str, int]:
    """How many calls could start now in each lane that has any, in the order of their turns."""
    due = rows.select(sql.DUE_BY_LANE, rows.stored(timezone.now()), drivers.current())
    busy = busy_slots()
    return {lane: min(owed, slots - busy[lane]) for lane, owed, slots in due if slots > busy[lane]}


def has_any(state: str) -> bool:
    """Lets an idle server pass over a chore, without building the chore's queries."""
    return bool(rows.select(sql.ANY_IN_STATE, state))


def renew(assignment: Assignment) -> None:
    with writing(locks.family(assignment.family)):
        rows.update(assignment, _held(assignment), due_at=_lease_end())


def still_wanted(calls: Sequence[Assignment]) -> set[tuple[int, int]]:
    """The id and attempt of each of these that its run is waiting for."""
    held = Assignment.objects.filter(pk__in=[call.pk for call in calls], state=State.WORKING)
    return set(held.filter(run__ended_at=None).values_list("pk", "attempt"))


def keep_answer(assignment: Assignment, answer: dict[str, Any], spend: Spend) -> None:
    """The attempt goes on. If it is lost, the next one starts from this, and makes no call."""
    with writing(locks.family(assignment.family)):
        run, totals = _with_spend(assignment, spend)
        change(run, **totals)
        rows.update(assignment, _held(assignment), received={"answer": answer, "tries": 0})


def record_reply(assignment: Assignment, reply: Reply, spend: Spend | None) -> None:
    """The first reply to arrive counts, even from an attempt whose lease has run out."""
    if not isinstance(reply, REPLY_TO[assignment.work] | Gap):
        raise TypeError(f"{type(reply).__name__} is no reply to {assignment.work}")
    with writing(locks.family(assignment.family)):
        # The totals go with the run's other changes, which spares each reply a write.
        run, totals = _with_spend(assignment, spend)
        if run.ended:
            _move(assignment, State.DROPPED)
            return change(run, **totals)
        if isinstance(reply, Gap) and (reason := _decides(run, assignment, reply)):
            change(run, **totals)
            cause = words(reply.cause)
            if _move(assignment, State.FAILED, cause=cause):
                pause(run, Run.Pause.TOO_FEW, f"{reason} {assignment.seat}: {cause}")
            return None
        reply = as_readers_see(assignment, reply)
        done = {"state": State.DONE, "since": timezone.now(), "reply": dump_reply(reply)}
        counted = rows.update(assignment, sql.HAS_NO_REPLY, received=None, **done)
        if counted and not rows.select(sql.WAVE_IS_OPEN, run.pk, assignment.wave):
            return advance(run, **totals)
        return change(run, **totals)


def postpone(
    assignment: Assignment,
    cause: str,
    spend: Spend | None,
    wait: float = 0,
    repair: dict[str, Any] | None = None,
) -> None:
    """Try again later. A repair request is not counted among the failures."""
    with writing(locks.family(assignment.family)):
        if _bill(assignment, spend).ended:
            return
        _move(
            assignment,
            State.OWED,
            due_at=timezone.now() + timedelta(seconds=wait),
            cause=cause,
            failures=assignment.failures + 1 if repair is None else assignment.failures,
            repair=repair or assignment.repair,
            received=None if repair else assignment.received,
        )


def record_steps(assignment: Assignment, steps: list[TrailStep], spend: Spend | None) -> None:
    """The assignment is owed again, with these steps behind it. Late ones would fork the trail."""
    with writing(locks.family(assignment.family)):
        if _bill(assignment, spend).ended:
            return
        if _move(assignment, State.OWED, due_at=timezone.now(), cause="", failures=0, repair={}):
            for step in steps:
                step.assignment_id = assignment.pk
            rows.insert(TrailStep, steps)


def give_up(assignment: Assignment, cause: str, spend: Spend | None) -> None:
    with writing(locks.family(assignment.family)):
        run = _bill(assignment, spend)
        if run.ended or not _move(assignment, State.FAILED, cause=cause):
            return None
        if run.engine.is_optional(run.spec, assignment.key, replies_of(run)):
            return _go_without(run, assignment, cause)
        if run.on_failure == "pause":
            return pause(run, Run.Pause.FAILURE, f"{assignment.seat} failed: {cause}")
        Event.objects.create(run=run, action="went on without", detail=assignment.seat)
        run.without = {assignment.seat: cause, **run.without}
        return advance(run, without=run.without)


def halt(assignment: Assignment, error: Exception, spend: Spend | None) -> None:
    """Verdion could not make or read this call. It is made again once someone resumes the run."""
    with writing(locks.family(assignment.family)):
        run = _bill(assignment, spend)
        if not run.ended:
            _move(assignment, State.OWED, due_at=timezone.now())
            pause_for_fault(run, error)


def release(leases: QuerySet[Assignment]) -> None:
    """Owe again what is being worked on. A process that is still making the call ends it."""
    for root_id in set(leases.filter(state=State.WORKING).values_list("family", flat=True)):
        with writing(locks.family(root_id)):
            working = leases.filter(state=State.WORKING, family=root_id)
            for run in Run.objects.filter(pk__in=working.values("run")):
                journal.note(run, "calls released")
                change(run)
            working.filter(run__ended_at__isnull=False).update(state=State.DROPPED)
            working.update(state=State.OWED, due_at=timezone.now(), since=timezone.now())
            billing.charge_lost_calls_of(root_id)


def adopt(run: Run) -> None:
    """Drive this run from this process. A driver that is still alive finishes its calls."""
    if not drivers.is_alive(run.driver):
        release(run.assignments.all())
    change(run, driver=drivers.current())


def _has_slot(due: Assignment) -> bool:
    """Slots are left for the calls of other processes whose turn comes first."""
    [(busy, has_question, shared)] = rows.select(
        sql.LANE_LOAD, due.lane, due.lane, drivers.current()
    )
    free: int = due.slots - busy
    # Or each of a question's steps would first wait for a row's call to end.
    if due.turn and has_question and free <= due.slots // 2:
        return False
    if shared and free > 0:
        now = rows.stored(timezone.now())
        for driver in drivers.others_awake():
            ahead = rows.select(sql.DUE_AHEAD, due.lane, now, driver, due.turn, due.pk, due.slots)
            free -= len(ahead)
    return free > 0


def _lease(assignment: Assignment) -> bool:
    """False if the run has moved on since the assignment was picked, or now has to pause."""
    run = family.row(assignment.run_id)
    if run.status != Run.Status.RUNNING:
        return False
    kept = assignment.received
    needs_call = not kept or kept["tries"] >= _TRIES_OF_AN_ANSWER
    if needs_call and (limit := _limit_reached(run, assignment)):
        if run.engine.follows_result(assignment.key):
            _go_without(run, assignment, limit[1])
        else:
            pause(run, *limit)
        return False
    lease = {"since": timezone.now(), "due_at": _lease_end(), "attempt": assignment.attempt + 1}
    if kept:
        lease["received"] = None if needs_call else kept | {"tries": kept["tries"] + 1}
    if not rows.update(assignment, sql.IS_OWED, state=State.WORKING, **lease):
        return False
    # Counted as it starts, so that calls in flight cannot overshoot the budget in calls.
    change(run, calls=run.calls + needs_call)
    assignment.run, run.task = run, task_of(run)
    return True


def _lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)


def _limit_reached(run: Run, assignment: Assignment) -> tuple[str, str] | None:
    root = family.spend_row(run.root_id) if run.root_id else run
    if root.cost >= root.budget_usd:
        how = ", by estimate" if root.estimated_calls else ""
        return Run.Pause.BUDGET, f"The budget of ${root.budget_usd} is spent{how}."
    if root.calls >= root.budget_calls:
        return Run.Pause.BUDGET, f"The budget of {count(root.budget_calls, 'call')} is spent."
    if billing.model_of(run, assignment) and (capped := usage.cap_reached(run.team_id)):
        return Run.Pause.CAP, capped
    return None


def _go_without(run: Run, assignment: Assignment, cause: str) -> None:
    gap = dump_reply(Gap(gap="absent", cause=cause))
    rows.update(assignment, sql.HAS_NO_REPLY, state=State.DONE, since=timezone.now(), reply=gap)
    advance(run)


def _bill(assignment: Assignment, spend: Spend | None) -> Run:
    """Adds a call to its run's totals. A run that has ended wants nothing more of it."""
    run, totals = _with_spend(assignment, spend)
    change(run, **totals)
    if run.ended:
        _move(assignment, State.DROPPED)
    return run


def _with_spend(assignment: Assignment, spend: Spend | None) -> tuple[Run, dict[str, Any]]:
    """The run as it is now, and its totals with this call added."""
    run = family.row(assignment.run_id)
    return run, billing.charge_call(run, assignment, spend)


def _decides(run: Run, assignment: Assignment, gap: Gap) -> str | None:
    # A spoiled ballot is a judge's reply, and a missing revision only keeps the old solution.
    if gap.gap == "spoiled" or assignment.work == "revise":
        return None
    replies = replies_of(run)
    if run.engine.is_optional(run.spec, assignment.key, replies):
        return None
    wants = (want for want in played(run, replies).wanted if want.key == assignment.key)
    return next((too_few(run, want, replies, gap) for want in wants), None)


def _held(assignment: Assignment) -> str:
    """False once another attempt has taken over."""
    return sql.IS_HELD_BY_ATTEMPT.format(attempt=assignment.attempt)


def _move(assignment: Assignment, state: str, **fields: Any) -> bool:
    fields.setdefault("received", None)
    return rows.update(assignment, _held(assignment), state=state, since=timezone.now(), **fields)
