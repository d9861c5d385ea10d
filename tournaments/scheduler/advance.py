"""Bring a run's rows up to date with what the centre says. Call these inside `writing()`."""

from __future__ import annotations

from typing import Any

from django.utils import timezone

from rings.db import rows
from rings.errors import Conflict
from rings.models import User
from tournaments.kinds.registry import kind_of
from tournaments.models import Event, Run
from tournaments.notices import alerts, webhook_events
from tournaments.scheduler import family, journal
from tournaments.signals import announce_change

_TOTALS = ("calls", "unpriced_calls", "input_tokens", "output_tokens", "cost")


def change(run: Run, **fields: Any) -> None:
    """Every write to a run goes through here, so that none goes unannounced, or unbilled above."""
    spent = {name: fields[name] - getattr(run, name) for name in _TOTALS if name in fields}
    rows.update(run, changed_at=timezone.now(), **fields)
    announce_change(run.pk, run.team_id, run.changed_at)
    if run.parent_id:
        parent = family.row(run.parent_id)
        change(parent, **{name: getattr(parent, name) + more for name, more in spent.items()})


def pause(run: Run, kind: str, cause: str, user: User | None = None) -> None:
    if run.status == Run.Status.RUNNING:
        for each in (members := family.unended(run)):
            change(each, status=Run.Status.PAUSED, pause=kind, cause=cause)
        root = members[0]
        Event.objects.create(run=root, user=user, action="paused", detail=cause)
        journal.note(root, "paused", pause=kind)
        alerts.paused(root, by=user)
        webhook_events.owe(root)


def still_open(run: Run) -> None:
    run.refresh_from_db()
    if run.ended:
        raise Conflict(f"This run is already {run.status}.")


def advance(run: Run, **fields: Any) -> None:
    """`fields` are written along with the run's own changes."""
    step(run, **fields)
    while run.ended and run.parent_id:
        step(run := family.row(run.parent_id))


def step(run: Run, **fields: Any) -> None:
    """This run alone. A parent that starts a child looks for itself whether it has ended."""
    kind = kind_of(run)
    fields |= kind.step(run)
    if "reply" not in fields:
        return change(run, **fields)
    cleared = dict.fromkeys(("stage", "pause", "cause"), "")
    fields |= {"status": Run.Status.FINISHED, "ended_at": timezone.now(), **cleared}
    change(run, **fields)
    journal.note(run, "finished", result=run.result, calls=run.calls)
    kind.finished(run)
    return None if run.root_id else webhook_events.owe(run)
