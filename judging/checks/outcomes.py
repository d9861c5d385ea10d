"""One solution against one check."""

from __future__ import annotations

import builtins
import re
from collections.abc import Sequence
from typing import Any

from judging import sandbox
from judging.checks.sources import inputs_read, python_in, runnable
from judging.sandbox.jobs import MAIN, ends_of
from tournaments.files import attachments
from tournaments.files.attachments import File
from tournaments.models import Task
from tournaments.protocol.replies import Checked

_PRINTED, _ERROR = 1_500, 2_000  # characters, so that both fit in a note
_NO_CODE = "No Python was found in the solution. It belongs in a ```python block."


def outcome(check: str, text: str, answer: str | None, files: Sequence[File] = ()) -> Checked:
    code, given = python_in(text), {"text": text, "answer": answer}
    source = runnable(check)
    inputs = {name: given[name] for name in inputs_read(check)}
    ran = sandbox.run(source, inputs=inputs, files=_named(files, check + code), solution=code)
    hint = _NO_CODE if not code and "NameError" in ran.error and ran.status == "failed" else ""
    return Checked(check=ran.status, check_output=_said(ran, hint))


def for_task(task: Task, text: str, answer: str | None) -> Checked:
    """As it is stored, where neurons, guests and exports all find it."""
    found = outcome(task.check_source, text, answer, task.files)
    if not task.hide_check:
        return found
    if found.check == "passed":
        return Checked(check="passed")
    # Run without the check, the solution cannot tell of it.
    code = python_in(text)
    alone = sandbox.run("", files=_named(task.files, code), solution=code)
    if alone.status == found.check:
        return Checked(check=found.check, check_output=_said(alone))
    kinds = re.findall(r"^(\w+Error)\b", found.check_output, re.MULTILINE)
    kind = f"{kinds[-1]}. " if kinds and hasattr(builtins, kinds[-1]) else ""
    return Checked(check=found.check, check_output=f"{kind}The check is hidden, as is its output.")


def refuse_broken(sender: object, task: Task, **_: Any) -> None:
    for check in filter(None, [task.check_source, task.expected_check]):
        runnable(check)


def check_options(sender: object, task: Task, **_: Any) -> None:
    task.option_checks = [for_task(task, option, None).model_dump() for option in task.options]


def _named(files: Sequence[File], source: str) -> dict[str, bytes]:
    """A task's files can come to 100 MB, so code gets only those that it names or imports."""
    named = (file for file in files if file["name"].removesuffix(".py") in source)
    return {file["name"]: attachments.original(file) for file in named}


def _said(ran: sandbox.Outcome, hint: str = "") -> str:
    error = re.sub(rf"(?m)^{MAIN}, line", "check.py, line", ran.error)
    parts = ends_of(ran.output, _PRINTED).rstrip(), ends_of(error, _ERROR), hint
    return "\n".join(filter(None, parts))
