"""`python` neurons: classes that installed packages register. The built-in ones load alike."""

from __future__ import annotations

from collections.abc import Sequence

from pydantic import BaseModel

from judging import contract
from judging.failures import Failure, Unsuitable
from judging.neurons.asking import Asking
from judging.reading import validate
from rings.errors import BadInput
from rings.lineup import Member
from rings.programs import installed_programs
from tournaments.models import Task
from tournaments.protocol.replies import Reply


def ask(asking: Asking) -> Reply:
    request = asking.request
    asking.exchange.request = request.model_dump_json()
    given = getattr(_program(asking.member.program), request.kind)(request)
    reply = validate(request.kind, given.model_dump() if isinstance(given, BaseModel) else given)
    asking.exchange.response = reply.model_dump_json(exclude_defaults=True)
    return reply


def check_task(task: Task, members: Sequence[Member], **_: object) -> None:
    for name in (member.program for member in members if member.kind == "python"):
        try:
            _program(name).check(contract.Task(**task.as_sent()))
        except Unsuitable as reason:
            raise BadInput(str(reason)) from None
        except Exception as error:
            raise BadInput(f"The program “{name}” could not look at the task: {error}") from error


def _program(name: str) -> contract.Program:
    if name not in installed_programs():
        raise Failure(f"The program “{name}” is not installed.", permanent=True)
    program: contract.Program = installed_programs()[name].load()()
    return program
