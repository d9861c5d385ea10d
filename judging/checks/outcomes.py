"""One solution against one check."""

from __future__ import annotations

import builtins
import re
from collections.abc import Sequence
from typing import Any

from judging import sandbox
from judging.checks import vetting
from judging.checks.sources import python_in
from judging.checks.task_files import named_in
from judging.sandbox.jobs import ends_of
from tournaments.files.attachments import File
from tournaments.models import Task
from tournaments.protocol.replies import Checked
from tournaments.text.json_text import is_schema

_PRINTED, _ERROR = 1_500, 2_000  # characters, so that both fit in a note
_NO_CODE = "No Python was found in the solution. It belongs in a ```python block."
_FIRST_ONLY = "Blocks run: {}. The solution is the first that defines what the check uses."


def outcome(check: str, text: str, answer: str | None, files: Sequence[File] = ()) -> Checked:
    if is_schema(check):
        from judging.checks import schemas  # Slow to load, and seldom needed.

        return schemas.check(check, text)
    blocks = python_in(text)
    codes, given = [*blocks.values()], {"text": text, "answer": answer}
    ran = sandbox.check(check, codes, given, named_in(files, "\n".join([check, *codes])))
    hint = _NO_CODE if not blocks and re.search("NameError|ImportError", ran.error) else ""
    tested = tuple(place for n, place in enumerate(blocks) if place and n in ran.tested)
    if ran.status == "failed" and 0 < len(tested) < len(blocks):
        hint = _FIRST_ONLY.format(", ".join(map(str, tested)))
    return Checked(check=ran.status, check_output=_said(ran, hint), tested=tested)


def on_sample(check: str, text: str, answer: str | None, files: Sequence[File] = ()) -> Checked:
    """For a check that belongs to no task yet, and so may have to be refused."""
    vetting.vet(check, files)
    return outcome(check, text, answer, files)


def for_task(task: Task, text: str, answer: str | None) -> Checked:
    """As it is stored, where neurons, guests and exports all find it."""
    found = outcome(task.check_source, text, answer, task.files)
    if task.hide_check:
        return found.model_copy(update={"check_output": _without_check(task, text, found)})
    return found


def check_options(sender: object, task: Task, **_: Any) -> None:
    task.option_checks = [for_task(task, option, None).model_dump() for option in task.options]


def _without_check(task: Task, text: str, found: Checked) -> str:
    """Run without the check, the solution cannot tell of it."""
    if found.check == "passed":
        return ""
    codes = [code for place, code in python_in(text).items() if not place or place in found.tested]
    alone = sandbox.load(codes, named_in(task.files, "\n".join(codes)))
    if alone.status == found.check:
        return _said(alone)
    kinds = re.findall(r"^(\w+Error)\b", found.check_output, re.MULTILINE)
    kind = f"{kinds[-1]}. " if kinds and hasattr(builtins, kinds[-1]) else ""
    return f"{kind}The check is hidden, as is its output."


def _said(ran: sandbox.Outcome, hint: str = "") -> str:
    parts = ends_of(ran.output, _PRINTED).rstrip(), ends_of(ran.error, _ERROR), hint
    return "\n".join(filter(None, parts))
