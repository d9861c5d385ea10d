"""Deleting runs, by hand or by age. The task, prompts, replies, comments and links go too."""

from __future__ import annotations

from datetime import timedelta

from django.utils import timezone

from rings.errors import BadInput
from rings.models import Letter, Team
from rings.writing import writing
from tournaments.models import Assignment, Run, Task
from tournaments.signals import announce_change

# A few at a time, so that a shortened setting never holds up the sweep.
_AT_ONCE = 10


def delete_run(run: Run) -> None:
    with writing():
        if not run.ended:
            raise BadInput("Cancel the run before deleting it.")
        if run.assignments.filter(state=Assignment.State.WORKING).exists():
            raise BadInput("A call is still in flight, and has yet to be charged. Try again soon.")
        announce_change(run.pk, run.team_id, timezone.now())
        Letter.objects.filter(state=Letter.State.OWED, path=run.get_absolute_url()).delete()
        Task.objects.filter(pk=run.task_id).delete()


def delete_expired() -> None:
    for team in Team.objects.exclude(keep_days=None):
        expired = team.run_set.filter(ended_at__lt=timezone.now() - timedelta(team.keep_days or 0))
        for run in expired.exclude(assignments__state=Assignment.State.WORKING)[:_AT_ONCE]:
            delete_run(run)
