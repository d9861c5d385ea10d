"""Bring a run's rows up to date with what the centre says. Call these inside `writing()`."""

from __future__ import annotations

import logging
from typing import Any

from django.db import transaction
from django.utils import timezone

from rings.db import rows
from rings.db.transactions import DATABASE_AWAY
from rings.errors import Conflict
from rings.models import User
from tournaments.kinds.registry import kind_of
from tournaments.models import Event, News, Run
from tournaments.notices import alerts, channel_news, webhook_events
from tournaments.scheduler import endings, family, journal, search_words
from tournaments.signals import announce_change

logger = logging.getLogger(__name__)


def change(run: Run, **fields: Any) -> None:
    """Every write to a run goes through here, so that none goes unannounced, or unbilled above."""
    spent = {name: fields[name] - getattr(run, name) for name in family.TOTALS if name in fields}
    rows.update(run, changed_at=timezone.now(), **fields)
    announce_change(run.pk, run.team_id, run.changed_at)
    if run.parent_id:
        parent = family.spend_row(run.parent_id)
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
        channel_news.owe(root, News.Event.PAUSE)


def still_open(run: Run) -> None:
    run.refresh_from_db()
    if run.ended:
        raise Conflict(f"This run is already {run.status}.")


def advance(run: Run, **fields: Any) -> None:
    """`fields` are written along with the run's own changes.

    A fault here must not undo the reply that led to it, or its call would be paid for again.
    """
    try:
        with transaction.atomic():
            step(each := run, **fields)
            while each.ended and each.parent_id:
                step(each := family.row(each.parent_id))
    except DATABASE_AWAY:
        raise
    except Exception as error:
        run.refresh_from_db()
        change(run, **fields)
        pause_for_fault(run, error)


def pause_for_fault(run: Run, error: Exception) -> None:
    logger.error("Run %s cannot go on", run, exc_info=error, extra={"run": run.code})
    fault = endings.name_fault(error)
    cause = f"The next step failed with {fault}. The replies so far are kept, and the log has more."
    pause(run, Run.Pause.FAULT, cause)


def step(run: Run, **fields: Any) -> None:
    """This run alone. A parent that starts a child looks for itself whether it has ended."""
    kind = kind_of(run)
    fields |= kind.step(run)
    if "reply" not in fields:
        change(run, **fields)
        return
    cleared = dict.fromkeys(("stage", "pause", "cause"), "")
    fields |= {"status": Run.Status.FINISHED, "ended_at": timezone.now(), **cleared}
    fields["grade"] = ((fields["reply"] or {}) | fields["facts"]).get("grade") or ""
    change(run, **fields, **search_words.gather_ended(run, fields))
    journal.note(run, "finished", result=run.result, calls=run.calls)
    kind.finished(run)
    if not run.root_id:
        webhook_events.owe(run)
        channel_news.owe(run, News.Event.RESULT)
