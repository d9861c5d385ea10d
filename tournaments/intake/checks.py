"""A new task's check and tolerance. Whether a check can run is for the edges to say."""

from __future__ import annotations

import re

from rings.errors import BadInput, check_length
from rings.text import storable
from tournaments.models import Task
from tournaments.protocol.rules3.answers.tolerance import Tolerance
from tournaments.text.code_blocks import as_pasted
from tournaments.text.json_text import is_schema

MAX_CHECK = 100_000


def checked_source(source: str) -> str:
    source = as_pasted(storable(source))
    check_length("A check", source, MAX_CHECK)
    return source


def tidy(task: Task) -> None:
    task.check_source = checked_source(task.check_source)
    task.expected_check = checked_source(task.expected_check)
    if task.hide_check and not task.check_source:
        raise BadInput("There is no check to hide.")
    if task.hide_check and is_schema(task.check_source):
        raise BadInput("A JSON Schema cannot be hidden, since the authors have to follow it.")
    task.tolerance = _tolerance(task.tolerance)
    if task.tolerance and task.options:
        raise BadInput("A tolerance is for numbers that neurons work out, and not for options.")
    if task.answer_form == "findings" and (task.options or task.check_source):
        raise BadInput("A review lists findings, so it takes neither options nor a check.")
    if task.tolerance and task.answer_form in ("text", "findings"):
        raise BadInput("A tolerance needs the answer form “number”.")
    if task.tolerance:
        task.answer_form = "number"


def _tolerance(given: str) -> str:
    text = "".join(given.lower().split()).removeprefix("±")
    # A comma before three digits could also part thousands, so that one is refused.
    text = re.sub(r"^0,|,(?!\d{3}(?!\d))", lambda found: found[0].replace(",", "."), text)
    try:
        Tolerance.read(text)
    except ValueError as error:
        raise BadInput(f"“{storable(given)[:40]}” will not do: {error}.") from None
    return text
