"""Refuse a check that could not fail, or could not run, before anything is spent on it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from django.conf import settings

from judging import sandbox
from judging.checks.task_files import named_in
from rings.errors import BadInput
from tournaments.files.attachments import File
from tournaments.models import Task
from tournaments.text.json_text import is_schema

_PASSES_ANYTHING = (
    "The check tests nothing: it passes a solution that does no work. If the solution's function "
    "has the name of a built-in, write “from solution import …”."
)


def vet_task(sender: object, task: Task, members: Sequence[object], **_: Any) -> None:
    """A task with no members is only being saved, and has not got its files yet."""
    for check in filter(None, [task.check_source, task.expected_check]):
        if members:
            vet(check, task.files)
        else:
            _refuse_as_read(check)


def vet(check: str, files: Sequence[File] = ()) -> None:
    if is_schema(check):
        _vet_schema(check)
        return
    given = named_in(files, check)
    if fault := _find_fault(check, given) if given else _recall_fault(check, settings.SANDBOX):
        raise BadInput(fault)


def proofread(check: str) -> None:
    """For a check that is still being typed. It runs nothing, and does not wait for the build."""
    if sandbox.is_ready():
        _refuse_as_read(check)


def _vet_schema(check: str) -> None:
    from judging.checks import schemas  # Slow to load, and seldom needed.

    schemas.vet(check)


def _refuse_as_read(check: str) -> None:
    if is_schema(check):
        _vet_schema(check)
        return
    with suppress(sandbox.Unavailable):  # That is for the start of a run to report.
        if (read := sandbox.read_check(check)).refused:
            raise BadInput(read.error)


@lru_cache(maxsize=256)
def _recall_fault(check: str, kind_of_sandbox: str) -> str:
    return _find_fault(check, {})


def _find_fault(check: str, files: sandbox.Files) -> str:
    """A check of any use fails a solution that only raises, or else one that only returns None."""
    tried = sandbox.try_check(check, "raises", files)
    if tried.status == "passed" or tried.idle:
        tried = sandbox.try_check(check, "returns", files)
    if tried.idle:
        return f"The check tests nothing. {tried.error}"
    if tried.status == "passed":
        return _PASSES_ANYTHING
    return tried.error if tried.refused else ""
