"""`python` neurons: classes that installed packages register. The built-in ones load alike."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial

from pydantic import BaseModel

from judging import contract
from judging.failures import Failure, Unsuitable
from judging.neurons.call_state import Answer, Asking
from judging.replies.validation import validate_reply
from judging.watchdog import CalledOff, watched
from rings.config.lineup import Member
from rings.config.programs import installed_programs
from rings.errors import BadInput
from tournaments.models import Task

CHECK_SECONDS = 10  # Someone is waiting for the Ask page.


def ask(asking: Asking) -> Answer:
    request = asking.request
    asking.exchange.request = request.model_dump_json()
    work = getattr(_program(asking.member.program), request.kind)
    given = _within(asking.member.timeout_seconds, lambda: work(request))
    reply = validate_reply(request, given.model_dump() if isinstance(given, BaseModel) else given)
    asking.exchange.response = reply.model_dump_json(exclude_defaults=True)
    return reply


def check_task(task: Task, members: Sequence[Member], **_: object) -> None:
    for name in (member.program for member in members if member.kind == "python"):
        try:
            _within(CHECK_SECONDS, partial(_check, name, contract.Task(**task.as_sent())))
        except Unsuitable as reason:
            raise BadInput(str(reason)) from None
        except Exception as error:
            raise BadInput(f"The program “{name}” could not look at the task: {error}") from error


def _check(name: str, task: contract.Task) -> None:
    _program(name).check(task)


def _within(seconds: float, work: Callable[[], object]) -> object:
    """On a thread of its own, which is left behind if it hangs: nothing can interrupt it."""
    outcome, over = Future[object](), threading.Event()
    outcome.add_done_callback(lambda _: over.set())

    def call() -> None:
        try:
            outcome.set_result(work())
        except SystemExit as stop:
            outcome.set_exception(Failure(f"It exited with {stop.code!r}.", permanent=True))
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=call, daemon=True).start()
    with watched(seconds, over.set) as watch:
        over.wait()
    if outcome.done():
        return outcome.result()
    if watch.called_off:
        raise CalledOff
    raise Failure(f"The program gave no reply within {seconds} seconds.", permanent=True)


def _program(name: str) -> contract.Program:
    if name not in installed_programs():
        raise Failure(f"The program “{name}” is not installed.", permanent=True)
    program: contract.Program = installed_programs()[name].load()()
    return program
