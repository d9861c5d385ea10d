"""Deleting runs, by hand or by age. The task, prompts, replies, comments and links go too."""

from __future__ import annotations

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from rings.errors import BadInput
from rings.models import Letter, Team
from tournaments.actions.imports import remove_import
from tournaments.files import attachments
from tournaments.models import Assignment, Attachment, Event, Run, Settlement, Snapshot, Task
from tournaments.reports import tiebreak_requests
from tournaments.scheduler import family
from tournaments.scheduler.advance import change
from tournaments.scheduler.family import acting_on
from tournaments.signals import announce_change

# A few at a time, so that a shortened setting never holds up the sweep.
_AT_ONCE = 10


def delete_run(run: Run) -> None:
    with acting_on(run):
        # A ruling may have reopened it since it was read, or a second click deleted it.
        if not (stored := Run.objects.filter(pk=run.pk).first()):
            return
        if not stored.ended:
            raise BadInput("Cancel the run before deleting it.")
        if run.parent_id or run.breaks_id:
            raise BadInput("This is part of a larger run, and is deleted with it.")
        if _in_flight().filter(family=run.pk).exists():
            raise BadInput("A call is still in flight, and has yet to be charged. Try again soon.")
        announce_change(run.pk, run.team_id, timezone.now())
        _reopen_rejection(run)
        files = [file["id"] for file in run.task.files]
        files += [each.file["id"] for each in Snapshot.objects.filter(run__in=family.members(run))]
        members = list(family.members(run).only("code", "task_id"))
        members += tiebreak_requests.tiebreaks_of(run)
        paths = [each.get_absolute_url() for each in members]
        Letter.objects.filter(state=Letter.State.OWED, path__in=paths).delete()
        Task.objects.filter(pk__in=[each.task_id for each in members]).delete()
        Attachment.objects.filter(code__in=files, tasks=None).delete()


def delete_expired() -> None:
    attachments.clear_unused()
    busy = _in_flight().values("family")
    for team in Team.objects.exclude(keep_days=None):
        oldest = timezone.now() - timedelta(team.keep_days or 0)
        imports = team.importedrun_set.filter(is_example=False, at__lt=oldest)
        for imported in imports.only("team")[:_AT_ONCE]:
            remove_import(imported)
        expired = team.run_set.filter(ended_at__lt=oldest)
        for run in expired.filter(parent=None, breaks=None).exclude(pk__in=busy)[:_AT_ONCE]:
            with acting_on(run):
                still_expired = expired.filter(pk=run.pk).exclude(pk__in=busy).exists()
                if still_expired and not tiebreak_requests.awaited(run).exists():
                    delete_run(run)


def _reopen_rejection(following: Run) -> None:
    """One that was carried on in this run would be left with no way forward."""
    if settled := Settlement.objects.filter(next_run=following).first():
        with acting_on(rejected := settled.run):
            action = "reopened it: the next run was deleted."
            Event.objects.create(run=rejected, action=action, detail=settled.note)
            settled.delete()
            change(rejected)


def _in_flight() -> QuerySet[Assignment]:
    return Assignment.objects.filter(state=Assignment.State.WORKING)
