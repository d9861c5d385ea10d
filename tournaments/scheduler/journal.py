"""Log lines about runs. They carry the run's id, and none of its text."""

from __future__ import annotations

import logging

from django.db import transaction

from tournaments.models import Run

logger = logging.getLogger(__name__)


def note(run: Run, event: str, **facts: object) -> None:
    """Logged once it is true, which is on commit."""
    if logger.isEnabledFor(logging.INFO):
        extra = {"run": run.code, "team": run.team_id, "event": event, **facts}
        transaction.on_commit(lambda: logger.info("Run %s: %s", run, event, extra=extra))
