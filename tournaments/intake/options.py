"""Options: candidates that come with a task, and are its field."""

from __future__ import annotations

from collections.abc import Sequence

from rings.errors import BadInput
from rings.text import storable
from tournaments.intake.panels import Panel
from tournaments.models import Task
from tournaments.protocol.replies import MAX_SOLUTION, Json
from tournaments.protocol.spec import MAX_OPTIONS


def checked_options(given: Sequence[str]) -> list[str]:
    if given and not 2 <= len(given) <= MAX_OPTIONS:
        raise BadInput(f"Give 2 to {MAX_OPTIONS} options, not {len(given):,}.")
    options = [storable(option).strip() for option in given]
    for number, option in enumerate(options, 1):
        if not option:
            raise BadInput(f"Option {number} is empty.")
        if len(option) > MAX_SOLUTION:
            raise BadInput(
                f"Option {number} may have up to {MAX_SOLUTION:,} characters, not {len(option):,}."
            )
        if (first := options.index(option) + 1) < number:
            raise BadInput(f"Options {first} and {number} are the same.")
    return options


def with_options(panel: Panel, options: Sequence[str]) -> Json:
    """The panel's spec, for a task with these options."""
    if not options or panel.kind not in ("tournament", "flow"):
        return panel.spec
    spec: Json = panel.spec | {"options": list(options)}
    if panel.kind == "tournament":
        spec["seats"] = [seat | {"submits": False} for seat in panel.spec["seats"]]
    return spec


def stand_ins(number: int) -> tuple[str, ...]:
    """Options for imagined judges, who read nothing."""
    return tuple(f"Option {n}" for n in range(number))


def task_in(record: Json) -> Task:
    """As much of an export's task as `with_names` reads."""
    given = record["task"]
    return Task(options=given.get("options", []), option_names=given.get("option_names", []))


def with_names(reported: Json, task: Task) -> Json:
    """A report in whose ranking each option has the `name` of its file, if it came from one."""
    if not reported.get("ranking"):
        return reported
    names = dict(zip(task.options, task.option_names, strict=False))
    ranking = [each | {"name": names.get(each["text"]) or None} for each in reported["ranking"]]
    return reported | {"ranking": ranking}
