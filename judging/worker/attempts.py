"""One attempt at an assignment, and the one place that decides what a failure leads to."""

from __future__ import annotations

import logging
import random
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from typing import TypeVar

from django.conf import settings
from django.db import connection

from judging import neurons
from judging.checks import drafts as checked_drafts
from judging.contract import Request, ToolCall, read_request
from judging.evidence import pictures, sent_files, trails
from judging.failures import CutOff, Failure, NotMyJob, TooLong, Unreadable
from judging.models import Call
from judging.neurons.call_state import Answer, Asking
from judging.providers import PicturesRefused
from judging.worker import leases, metering
from rings.db import disk, locks, rows, sql
from rings.db.transactions import DATABASE_AWAY, together, writing
from rings.text import storable
from tournaments.files.allowances import Allowance, allowance_of
from tournaments.live import drafts
from tournaments.models import Assignment, Run, TrailStep
from tournaments.models.passages import LONG, Passages
from tournaments.protocol.phrases import say
from tournaments.protocol.replies import MAX_NOTE, REPLY_TO, Draft, Gap, Reply, Revision, clip
from tournaments.scheduler import journal, queue, shortening, sight
from tournaments.scheduler.sight import Sight
from tournaments.scheduler.usage import Spend
from tournaments.text.phrasebook import worded

ATTEMPTS = 4
ATTEMPTS_WHEN_BUSY = 8
LONGEST_WAIT = 120
_WAITS_FOR_DATABASE = [0.1, *[1] * 3600]
_OTHER_SIGHT = "It was not sent the same pictures as in its other calls, so it is asked again."
logger = logging.getLogger(__name__)
T = TypeVar("T")


@dataclass(frozen=True)
class Bill:
    """A call that has been made, and has yet to be stored and charged."""

    call: Call
    passages: Passages
    spend: Spend
    sight: Sight | None  # what it was sent of the task's pictures, if there are any


@dataclass(frozen=True)
class Attempt:
    """What came of an attempt, which has yet to be recorded."""

    assignment: Assignment
    outcome: Reply | list[TrailStep] | Failure
    bill: Bill | None = None  # None if the call was stored ahead of its check or its tool


def attempt(
    assignment: Assignment, then: Callable[[], Assignment | None] = lambda: None
) -> Assignment | None:
    """`then` claims what comes next."""

    def record_and_go_on() -> Assignment | None:
        with together():
            record(made)
            return then()

    with leases.holding(assignment):
        try:
            made = make(assignment)
        except DATABASE_AWAY:
            raise
        except Exception as error:
            queue.halt(assignment, error, None)
            return then()
        try:
            return _wait_for_database(assignment, record_and_go_on)
        except DATABASE_AWAY:
            raise
        except Exception as error:
            _record_cost(made, error)
            return None


def make(assignment: Assignment) -> Attempt:
    """Calls the neuron, unless its answer was kept, and runs whatever check or tool that needs."""
    trail = _guard(assignment, lambda: trails.trail_of(assignment))
    if isinstance(trail, Failure):
        return Attempt(assignment, trail)
    if assignment.received:
        kept = assignment.received["answer"]
        shape = ToolCall if "tool" in kept else REPLY_TO[assignment.work]
        return Attempt(assignment, _follow_up(assignment, trail, shape.model_validate(kept)))
    answer, bill = _call(assignment, trail)
    if isinstance(answer, Failure):
        return Attempt(assignment, answer, bill)
    if not _takes_time(assignment, answer):
        return Attempt(assignment, _follow_up(assignment, trail, answer), bill)
    if not _wait_for_database(assignment, lambda: _keep(assignment, answer, bill)):
        return Attempt(assignment, Failure(_OTHER_SIGHT), bill)
    return Attempt(assignment, _follow_up(assignment, trail, answer))


def record(made: Attempt) -> None:
    """Safe to repeat, since a commit can succeed and still be reported as failed."""
    assignment, outcome, bill = made.assignment, made.outcome, made.bill
    spend, saw = (bill.spend, bill.sight) if bill else (None, None)
    cause = storable(clip(str(outcome), MAX_NOTE)) if isinstance(outcome, Failure) else ""
    with writing(locks.family(assignment.family)):
        if bill:
            if not _store_call(assignment, bill, cause):
                return
        elif not rows.select(sql.ASSIGNMENT_EXISTS, assignment.pk):
            return
        elif cause:
            assignment.calls.filter(attempt=assignment.attempt).update(failure=cause)
        if isinstance(outcome, Unreadable):
            _unreadable(assignment, isinstance(outcome, CutOff), cause, spend)
        elif _goes_to_text(assignment, outcome, saw):
            queue.postpone(assignment, cause, spend)
        elif isinstance(outcome, TooLong) and shortening.shorten(assignment):
            queue.postpone(assignment, cause, spend, repair={})
        elif isinstance(outcome, Failure):
            _failed(assignment, outcome, cause, spend)
        elif saw and not sight.fix(assignment, saw):
            queue.postpone(assignment, _OTHER_SIGHT, spend)
        elif isinstance(outcome, list):
            queue.record_steps(assignment, outcome, spend)
        else:
            queue.record_reply(assignment, outcome, spend)


def _call(assignment: Assignment, trail: list[TrailStep]) -> tuple[Answer | Failure, Bill]:
    member = assignment.run.member(assignment.seat)
    allowance = allowance_of(member, assignment.run.task.files, assignment.work)
    asking = Asking(member, _request(assignment, [], allowance), allowance=allowance)
    asking.more_room = bool(assignment.repair.get("cut_off"))
    shown = pictures.shown_with(assignment)
    asking.pictures, asking.pictures_left_out = shown.pictures, shown.left_out

    def ask() -> Answer:
        if trail:
            asking.request = _request(assignment, trail, allowance)
        try:
            return neurons.ask(asking)
        except NotMyJob:
            cause = say("not_its_work", work=assignment.work)
            return Gap(gap="declined", cause=cause)

    started = time.monotonic()
    with drafts.shown(assignment) as hear, metering.metered(assignment, asking) as open_call:
        asking.on_text, asking.on_send = hear, open_call
        answer = _guard(assignment, ask)
    seconds, spend = time.monotonic() - started, asking.spend()
    passages, sent = Passages(assignment.family), storable(asking.exchange.request)
    if len(sent) > LONG:
        sent = passages.out_of_request(sent, [asking.shared, asking.request.model_dump()])
    call = Call(
        assignment_id=assignment.pk,
        attempt=assignment.attempt,
        seconds=seconds,
        input_tokens=spend.input_tokens or asking.exchange.input_tokens,
        output_tokens=spend.output_tokens or asking.exchange.output_tokens,
        cost=spend.cost,
        estimated=spend.estimated,
        request=sent,
        response=storable(asking.exchange.response),
    )
    return answer, Bill(call, passages, spend, shown.sight)


def _takes_time(assignment: Assignment, answer: Answer) -> bool:
    """Whether a tool, a check or a look at cited files stands between the answer and its record."""
    if isinstance(answer, Draft | Revision):
        task = assignment.run.task
        return bool(task.check_source or task.expected_check or answer.findings)
    return isinstance(answer, ToolCall)


def _keep(assignment: Assignment, answer: Answer, bill: Bill) -> bool:
    """Stores the call, and keeps its answer. False if that answer cannot count."""
    with writing(locks.family(assignment.family)):
        if not rows.select(sql.CALL_IS_UNRECORDED, assignment.pk, assignment.attempt):
            return True
        if bill.sight and not sight.fix(assignment, bill.sight):
            return False
        _store_call(assignment, bill, failure="")
        received = storable(answer.model_dump(mode="json", exclude_defaults=True))
        queue.keep_answer(assignment, received, bill.spend)
    return True


def _follow_up(
    assignment: Assignment, trail: list[TrailStep], answer: Answer
) -> Reply | list[TrailStep] | Failure:
    def steps_or_reply() -> Reply | list[TrailStep]:
        if isinstance(answer, ToolCall):
            return trails.take_steps(assignment, trail, answer)
        given = trails.step_or_reply(assignment, trail, answer)
        given = checked_drafts.step_or_reply(assignment, trail, given)
        return [given] if isinstance(given, TrailStep) else given

    return _guard(assignment, steps_or_reply)


def _store_call(assignment: Assignment, bill: Bill, failure: str) -> bool:
    """False if it has been stored before, or its run has been deleted."""
    call = bill.call
    if not rows.select(sql.CALL_IS_UNRECORDED, assignment.pk, call.attempt):
        return False
    call.failure = failure
    bill.passages.store()
    rows.insert(Call, [call])
    facts = {"key": assignment.key, "attempt": call.attempt, "seconds": round(call.seconds, 3)}
    journal.note(assignment.run, "call failed" if failure else "call answered", **facts)
    return True


def _wait_for_database(assignment: Assignment, write: Callable[[], T]) -> T:
    """The call is paid for, so its answer waits for a database that is away."""
    for wait in _WAITS_FOR_DATABASE:
        try:
            return write()
        except DATABASE_AWAY as error:
            cause = disk.fault() or error
            logger.warning("Cannot record yet: %s", cause, extra={"run": assignment.run.code})
            connection.close()
            time.sleep(wait)
    return write()


def _goes_to_text(assignment: Assignment, outcome: object, sent: Sight | None) -> bool:
    """Not if the seat has answered with pictures before. Then a refusal is a failure."""
    refused = isinstance(outcome, PicturesRefused) and sent and sent.saw
    return bool(refused) and sight.fix(assignment, Sight(refused=True))


def _record_cost(made: Attempt, error: Exception) -> None:
    """Recording broke. Left alone, the lease would run out, and the call be paid for again."""
    assignment, bill = made.assignment, made.bill
    with writing(locks.family(assignment.family)):
        if bill:
            unrecorded = _store_call(assignment, bill, bill.call.failure)
        else:
            unrecorded = bool(rows.select(sql.IS_WORKING_ON, assignment.pk, assignment.attempt))
        if not unrecorded:
            raise error  # It was the next claim that broke.
        queue.halt(assignment, error, bill.spend if bill else None)


def _request(assignment: Assignment, trail: list[TrailStep], allowance: Allowance) -> Request:
    run = assignment.run
    context = {"purpose": run.purpose, **worded(run.task.context), **assignment.brief["context"]}
    if assignment.work != "submit":
        # Only a first draft sees them: nobody compares more than two solutions.
        context.pop("earlier_positions", None)
        context.pop("refused", None)
    context["today"] = _day_of(run.code)
    if fault := assignment.repair.get("fault"):
        context["repair"] = fault
    context |= trails.context(assignment, trail)
    context |= sent_files.context(assignment, allowance)
    place = f"{run.code}/{assignment.key}"
    if trail:
        place += f"/{len(trail)}"
    return read_request(
        assignment.brief
        | {
            # Opaque, since the key would tell a judge which order it is being shown.
            "id": blake2b(place.encode(), digest_size=12).hexdigest(),
            "kind": assignment.work,
            "task": run.task.as_sent(),
            "context": context,
        }
    )


@lru_cache(maxsize=256)
def _day_of(run_code: str) -> str:
    return Run.objects.values_list("started_at", flat=True).get(code=run_code).date().isoformat()


def _guard(assignment: Assignment, work: Callable[[], T]) -> T | Failure:
    """Turns whatever goes wrong in the work into a failure."""
    try:
        return work()
    except DATABASE_AWAY as error:
        connection.close()
        return Failure(f"The database could not be read: {error}", busy=True)
    except Failure as failure:
        return failure
    except Exception as error:
        run = assignment.run.code
        logger.exception("%s of run %s broke", assignment, run, extra={"run": run})
        return Failure(f"{type(error).__name__}: {error}", permanent=True)


def _unreadable(assignment: Assignment, cut_off: bool, cause: str, spend: Spend | None) -> None:
    if not assignment.repair:
        queue.postpone(assignment, cause, spend, repair={"fault": cause, "cut_off": cut_off})
    elif assignment.work == "submit":
        queue.give_up(assignment, cause, spend)
    else:
        queue.record_reply(assignment, Gap(gap="spoiled", cause=cause), spend)


def _failed(assignment: Assignment, failure: Failure, cause: str, spend: Spend | None) -> None:
    attempts = assignment.failures + 1
    if failure.permanent:
        queue.give_up(assignment, cause, spend)
    elif (failure.retry_after or 0) > LONGEST_WAIT:
        queue.give_up(assignment, f"{cause} (It asks for {failure.retry_after:,.0f} s.)", spend)
    elif attempts >= (ATTEMPTS_WHEN_BUSY if failure.busy else ATTEMPTS):
        queue.give_up(assignment, f"{cause} (Tried {attempts} times.)", spend)
    else:
        backoff = settings.RETRY_SECONDS * 2**assignment.failures * random.uniform(1, 1.5)
        queue.postpone(assignment, cause, spend, wait=max(backoff, failure.retry_after or 0))
