"""Owe a team's webhooks the news of a run. It is stored with the change that it tells of."""

from __future__ import annotations

import json

from django.utils import timezone

from rings.db import rows, sql
from tournaments.models import Delivery, Run
from tournaments.reports.report import outline, report


def owe(run: Run) -> None:
    active = rows.select(sql.ACTIVE_WEBHOOKS, run.team_id)
    if active:
        event = f"run.{run.status}"
        # Whoever reads it may have a seat.
        blind = bool(run.people) and not run.ended
        # The fault may lie in playing the run, which a whole report does.
        reported = outline(run, blind) if run.pause == Run.Pause.FAULT else report(run, blind)
        body = json.dumps(
            {"type": event, "timestamp": timezone.now().isoformat(), "data": reported}
        )
        Delivery.objects.bulk_create(
            Delivery(webhook_id=pk, run_id=run.pk, event=event, body=body) for (pk,) in active
        )
