"""Owe a team's webhooks the news of a run. It is stored with the change that it tells of."""

from __future__ import annotations

import json

from django.utils import timezone

from rings.db import rows
from tournaments.models import Delivery, Run
from tournaments.reports.report import report


def owe(run: Run) -> None:
    active = rows.select("SELECT id FROM rings_webhook WHERE team_id = %s AND active", run.team_id)
    if active:
        event = f"run.{run.status}"
        # Whoever reads it may have a seat.
        reported = report(run, blind=bool(run.people) and not run.ended)
        body = json.dumps(
            {"type": event, "timestamp": timezone.now().isoformat(), "data": reported}
        )
        Delivery.objects.bulk_create(
            Delivery(webhook_id=pk, run_id=run.pk, event=event, body=body) for (pk,) in active
        )
