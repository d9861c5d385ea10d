"""One attempt at an assignment, and the one place that decides what a failure leads to."""

from __future__ import annotations

import logging
import random
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b

from django.conf import settings
from django.db import connection

from judging import neurons
from judging.checks import drafts as checked_drafts
from judging.contract import Request, read_request
from judging.evidence import pictures, trails
from judging.failures import CutOff, Failure, NotMyJob, Unreadable
from judging.models import Call
from judging.neurons.call_state import Asking
from judging.providers import PicturesRefused
from judging.worker import leases
from rings.db import disk, locks, rows, sql
from rings.db.transactions import DATABASE_AWAY, together, writing
from rings.text import storable
from tournaments.live import drafts
from tournaments.models import Assignment, Run, TrailStep
from tournaments.models.passages import LONG, Passages
from tournaments.protocol.phrases import say
from tournaments.protocol.replies import MAX_NOTE, Gap, Reply, clip
from tournaments.scheduler import journal, queue, sight
from tournaments.scheduler.sight import Sight
from tournaments.scheduler.usage import Spend
from tournaments.text.phrasebook import worded

ATTEMPTS = 4
ATTEMPTS_WHEN_BUSY = 8
LONGEST_WAIT = 120
_WAITS_FOR_DATABASE = [0.1, *[1] * 3600]
_OTHER_SIGHT = "It was not sent the same pictures as in its other calls, so it is asked again."
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Attempt:
    """A call that has been made, and has yet to be recorded."""

    assignment: Assignment
    outcome: Reply | TrailStep | Failure
    call: Call
    passages: Passages
    spend: Spend
    sight: Sight | None  # what it was sent of the task's pictures, if there are any


def attempt(
    assignment: Assignment, then: Callable[[], Assignment | None] = lambda: None
) -> Assignment | None:
    """`then` claims what comes next."""
    with leases.holding(assignment):
        try:
            made = make(assignment)
        except DATABASE_AWAY:
            raise
        except Exception as error:
            queue.halt(assignment, error, Spend())
            return then()
        # The call is paid for, so its reply waits for a database that is away.
        for wait in _WAITS_FOR_DATABASE:
            try:
                with together():
                    record(made)
                    return then()
            except DATABASE_AWAY as error:
                cause = disk.fault() or error
                logger.warning("Cannot record yet: %s", cause, extra={"run": assignment.run.code})
                connection.close()
                time.sleep(wait)
            except Exception as error:
                _record_cost(made, error)
                return None
        record(made)
    return None


def make(assignment: Assignment) -> Attempt:
    asking = Asking(assignment.run.member(assignment.seat), _request(assignment, []))
    asking.more_room = bool(assignment.repair.get("cut_off"))
    shown = pictures.shown_with(assignment)
    asking.pictures, asking.pictures_left_out = shown.pictures, shown.left_out
    started = time.monotonic()
    with drafts.shown(assignment) as hear:
        asking.on_text = hear
        outcome = _outcome(assignment, asking)
    seconds, exchange = time.monotonic() - started, asking.exchange
    passages, sent = Passages(assignment.family), storable(exchange.request)
    if len(sent) > LONG:
        sent = passages.out_of_request(sent, [asking.shared, asking.request.model_dump()])
    call = Call(
        assignment_id=assignment.pk,
        attempt=assignment.attempt,
        seconds=seconds,
        input_tokens=exchange.input_tokens,
        output_tokens=exchange.output_tokens,
        cost=asking.cost,
        failure=storable(clip(str(outcome), MAX_NOTE)) if isinstance(outcome, Failure) else "",
        request=sent,
        response=storable(exchange.response),
    )
    return Attempt(assignment, outcome, call, passages, _spend(asking), shown.sight)


def _spend(asking: Asking) -> Spend:
    return Spend(
        input_tokens=asking.exchange.input_tokens or 0,
        output_tokens=asking.exchange.output_tokens or 0,
        cost=asking.cost,
        cached_tokens=asking.exchange.cache_read_tokens,
        saved=asking.saved,
    )


def record(made: Attempt) -> None:
    """Safe to repeat, since a commit can succeed and still be reported as failed."""
    assignment, outcome, call = made.assignment, made.outcome, made.call
    spend = made.spend
    with writing(locks.family(assignment.family)):
        if not rows.select(sql.CALL_IS_UNRECORDED, assignment.pk, call.attempt):
            return
        made.passages.store()
        rows.insert(Call, [call])
        facts = {"key": assignment.key, "attempt": call.attempt, "seconds": round(call.seconds, 3)}
        journal.note(assignment.run, "call failed" if call.failure else "call answered", **facts)
        if isinstance(outcome, Unreadable):
            _unreadable(assignment, isinstance(outcome, CutOff), call.failure, spend)
        elif _goes_to_text(made):
            queue.postpone(assignment, call.failure, spend)
        elif isinstance(outcome, Failure):
            _failed(assignment, outcome, call.failure, spend)
        elif made.sight and not sight.fix(assignment, made.sight):
            queue.postpone(assignment, _OTHER_SIGHT, spend)
        elif isinstance(outcome, TrailStep):
            queue.record_step(assignment, outcome, spend)
        else:
            queue.record_reply(assignment, outcome, spend)


def _goes_to_text(made: Attempt) -> bool:
    """Not if the seat has answered with pictures before. Then a refusal is a failure."""
    refused = isinstance(made.outcome, PicturesRefused) and made.sight and made.sight.saw
    return bool(refused) and sight.fix(made.assignment, Sight(refused=True))


def _record_cost(made: Attempt, error: Exception) -> None:
    """Recording broke. Left alone, the lease would run out, and the call be paid for again."""
    assignment, call = made.assignment, made.call
    with writing(locks.family(assignment.family)):
        if not rows.select(sql.CALL_IS_UNRECORDED, assignment.pk, call.attempt):
            raise error  # It was the next claim that broke.
        made.passages.store()
        rows.insert(Call, [call])
        queue.halt(assignment, error, made.spend)


def _request(assignment: Assignment, trail: list[TrailStep]) -> Request:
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


def _outcome(assignment: Assignment, asking: Asking) -> Reply | TrailStep | Failure:
    try:
        if trail := trails.trail_of(assignment):
            asking.request = _request(assignment, trail)
        given = trails.step_or_reply(assignment, trail, neurons.ask(asking))
        return checked_drafts.step_or_reply(assignment, trail, given)
    except DATABASE_AWAY as error:
        connection.close()
        return Failure(f"The database could not be read: {error}", busy=True)
    except NotMyJob:
        return Gap(gap="declined", cause=say("not_its_work", work=assignment.work))
    except Failure as failure:
        return failure
    except Exception as error:
        run = assignment.run.code
        logger.exception("%s of run %s broke", assignment, run, extra={"run": run})
        return Failure(f"{type(error).__name__}: {error}", permanent=True)


def _unreadable(assignment: Assignment, cut_off: bool, cause: str, spend: Spend) -> None:
    if not assignment.repair:
        queue.postpone(assignment, cause, spend, repair={"fault": cause, "cut_off": cut_off})
    elif assignment.work == "submit":
        queue.give_up(assignment, cause, spend)
    else:
        queue.record_reply(assignment, Gap(gap="spoiled", cause=cause), spend)


def _failed(assignment: Assignment, failure: Failure, cause: str, spend: Spend) -> None:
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
