"""One attempt at an assignment, and the one place that decides what a failure leads to."""

from __future__ import annotations

import logging
import random
import time
from hashlib import blake2b

from django.conf import settings

from judging import leases, neurons
from judging.contract import Request, read_request
from judging.failures import CutOff, Failure, NotMyJob, Unreadable
from judging.models import Call
from judging.neurons.asking import Asking
from rings import rows
from rings.text import storable
from rings.writing import writing
from tournaments import queue
from tournaments.models import Assignment
from tournaments.protocol.replies import MAX_NOTE, Gap, Reply, clip
from tournaments.spending import Spend

ATTEMPTS = 4
ATTEMPTS_WHEN_BUSY = 8
LONGEST_WAIT = 120
logger = logging.getLogger(__name__)


def attempt(assignment: Assignment) -> Assignment | None:
    """Returns the lane's next assignment, claimed in the slot that this one frees."""
    asking = Asking(assignment.run.member(assignment.seat), _request(assignment))
    asking.more_room = bool(assignment.repair.get("cut_off"))
    started = time.monotonic()
    outcome = _outcome(assignment, asking)
    seconds, exchange = time.monotonic() - started, asking.exchange
    cause = storable(clip(str(outcome), MAX_NOTE)) if isinstance(outcome, Failure) else ""
    spend = Spend(exchange.input_tokens or 0, exchange.output_tokens or 0, asking.cost)
    call = Call(
        assignment_id=assignment.pk,
        attempt=assignment.attempt,
        seconds=seconds,
        input_tokens=exchange.input_tokens,
        output_tokens=exchange.output_tokens,
        cost=spend.cost,
        failure=cause,
        request=storable(exchange.request),
        response=storable(exchange.response),
    )
    with writing():
        rows.insert(Call, [call])
        if isinstance(outcome, Unreadable):
            _unreadable(assignment, isinstance(outcome, CutOff), cause, spend)
        elif isinstance(outcome, Failure):
            _failed(assignment, outcome, cause, spend)
        else:
            queue.record_reply(assignment, outcome, spend)
        return queue.claim(assignment.lane)


def _request(assignment: Assignment) -> Request:
    run = assignment.run
    context = {"purpose": run.purpose, **run.task.context, **assignment.brief["context"]}
    if assignment.work != "submit":
        # Only a first draft sees them: nobody compares more than two solutions.
        context.pop("earlier_positions", None)
    if fault := assignment.repair.get("fault"):
        context["repair"] = fault
    return read_request(
        assignment.brief
        | {
            # Opaque, since the key would tell a judge which order it is being shown.
            "id": blake2b(f"{run.code}/{assignment.key}".encode(), digest_size=12).hexdigest(),
            "kind": assignment.work,
            "task": run.task.as_sent(),
            "context": context,
        }
    )


def _outcome(assignment: Assignment, asking: Asking) -> Reply | Failure:
    try:
        with leases.holding(assignment):
            return neurons.ask(asking)
    except NotMyJob:
        return Gap(gap="declined", cause=f"It does not {assignment.work}.")
    except Failure as failure:
        return failure
    except Exception as error:
        logger.exception("%s of run %s broke", assignment, assignment.run)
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
