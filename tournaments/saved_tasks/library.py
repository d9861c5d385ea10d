"""A team's saved tasks. Any member may add and use one. Its author or an admin changes it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import PermissionDenied

from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput
from rings.models import Membership, Ring, Team
from tournaments.depths import depth_named
from tournaments.intake.new_runs import check_task
from tournaments.models import SavedTask, Task
from tournaments.saved_tasks import blanks

MAX_SAVED = 500
OF_THE_TASK = ("criteria", "answer_form")
OF_THE_CHECK = ("check", "hide_check", "tolerance")
SETTINGS = (*OF_THE_TASK, *OF_THE_CHECK, "depth")
NOT_YOURS = "Only its author or an admin of the team can change a saved task."


def may_change(me: Membership, saved: SavedTask) -> bool:
    return me.is_admin or saved.user_id == me.user_id


def save(me: Membership, given: Mapping[str, Any], saved: SavedTask | None = None) -> SavedTask:
    """`given` has the `name`, the `text`, the key of the `ring`, and any of `SETTINGS`."""
    settings = {name: given[name] for name in SETTINGS if given.get(name)}
    task = Task(text=given["text"], **{n: settings[n] for n in settings if n in OF_THE_TASK})
    task.take_check(settings)
    check_task(task, [])
    depth_named(settings.get("depth", ""))
    name, saved = " ".join(given["name"].split()), saved or SavedTask(team=me.team, user=me.user)
    _refuse_others(me, saved)
    saved.name, saved.text, saved.settings = name, given["text"], settings
    if len(blanks_of(saved)) > blanks.MAX_BLANKS:
        raise BadInput(
            f"A task may have up to {blanks.MAX_BLANKS} blanks. "
            r"To keep double braces as text, write \{{ for {{."
        )
    with writing(locks.team(me.team_id)):
        others = me.team.savedtask_set.exclude(pk=saved.pk).values_list("name", flat=True)
        if name.casefold() in map(str.casefold, others):
            raise BadInput(f"The team already has a saved task called “{name}”.")
        if len(others) >= MAX_SAVED:
            raise BadInput(f"A team may have up to {MAX_SAVED} saved tasks. Delete one first.")
        asked = me.team.askables().get(given["ring"])
        saved.ring, saved.flow = (asked, None) if isinstance(asked, Ring) else (None, asked)
        saved.save()
    return saved


def delete(me: Membership, saved: SavedTask) -> None:
    _refuse_others(me, saved)
    with writing(locks.team(me.team_id)):
        SavedTask.objects.filter(pk=saved.pk).delete()


def called(team: Team, name: str) -> SavedTask:
    if saved := team.savedtask_set.filter(name=name).first():
        return saved
    raise BadInput(f"The team has no saved task called “{name[:100]}”.")


def blanks_of(saved: SavedTask) -> list[str]:
    """A check has none: it is code, and what is filled in has to stay text."""
    return blanks.blanks_in(saved.text, saved.settings.get("criteria", ""))


def filled_in(saved: SavedTask, values: Mapping[str, str]) -> tuple[str, dict[str, Any]]:
    """Its text and settings."""
    names = blanks_of(saved)
    keys = {*map(blanks.key, names)}
    if unknown := [name for name in values if blanks.key(name) not in keys]:
        known = ", ".join(names) or "none"
        raise BadInput(f"“{saved}” has no blank called “{unknown[0][:100]}”. It has: {known}.")
    values = dict.fromkeys(keys, "") | {blanks.key(name): v for name, v in values.items()}
    text = blanks.filled(saved.text, values)
    criteria = blanks.filled(saved.settings.get("criteria", ""), values)
    return text, saved.settings | {"criteria": criteria}


def _refuse_others(me: Membership, saved: SavedTask) -> None:
    if not may_change(me, saved):
        raise PermissionDenied(NOT_YOURS)
