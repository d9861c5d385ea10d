"""Take up whatever a lost message, a dead process or a wait has left lying."""

from __future__ import annotations

from collections.abc import Iterable

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from rings.db import locks
from rings.db.transactions import writing
from tournaments.models import Assignment, Run
from tournaments.people.attendance import pass_deadlines
from tournaments.scheduler import billing, drivers, family, queue, usage
from tournaments.scheduler.activity import SLOW
from tournaments.scheduler.advance import change
from tournaments.signals import announce_work

# A woken worker stays in its lane, so a few a sweep soon fill it, without flooding the broker.
_NUDGES = 8
_HAS_ROOM = "It paused at the team's monthly cap, which now has room. It can be resumed."


def sweep(nudge: bool = True) -> None:
    drivers.stay_awake()
    if queue.has_any(Assignment.State.WORKING):
        _free_slots()
    billing.charge_lost_calls()
    if queue.has_any(Assignment.State.AWAITED):
        pass_deadlines()
    if nudge:
        nudge_openings()


def nudge_openings() -> None:
    announce_work(
        [lane for lane, room in queue.openings().items() for _ in range(min(room, _NUDGES))]
    )


def _free_slots() -> None:
    """Those whose lease has run out or whose process has died, and those of a paused run."""
    working = Assignment.objects.filter(state=Assignment.State.WORKING)
    queue.release(working.filter(due_at__lt=timezone.now()))
    holders = set(working.values_list("run__driver", "run__pause"))
    for driver in {driver for driver, _ in holders if not drivers.is_alive(driver)}:
        queue.release(working.filter(run__driver=driver))
    if any(pause == Run.Pause.ASKED for _, pause in holders):
        slow = working.filter(run__pause=Run.Pause.ASKED, since__lt=timezone.now() - SLOW)
        owed = Assignment.objects.filter(state=Assignment.State.OWED, run__status="running")
        queue.release(slow.filter(lane__in=owed.values("lane")))


def reword_cap_pauses() -> None:
    """A cap can be changed, and a month can end, while a run waits."""
    paused = Run.objects.filter(status=Run.Status.PAUSED, pause=Run.Pause.CAP, parent=None)
    for team_id in set(paused.values_list("team", flat=True)):
        cause = usage.cap_reached(team_id) or _HAS_ROOM
        for run in paused.filter(team=team_id).exclude(cause=cause):
            with writing(locks.family(run.pk)):
                for each in family.unended(run):
                    if each.pause == Run.Pause.CAP:
                        change(each, cause=cause)


def adopt_orphans() -> None:
    running = Run.objects.filter(status=Run.Status.RUNNING)
    for driver in set(running.values_list("driver", flat=True)):
        if not drivers.is_alive(driver):
            _adopt(running.filter(driver=driver))


def _adopt(orphans: QuerySet[Run]) -> None:
    for root_id in {run.family for run in orphans.only("root")}:
        with writing(locks.family(root_id)):
            for run in orphans.filter(Q(pk=root_id) | Q(root=root_id)):
                queue.adopt(run)


def hand_back(calls: Iterable[Assignment]) -> None:
    """On the way out, so that whoever comes next need not wait for leases to run out."""
    queue.closed.set()
    if not settings.REDIS_URL:
        queue.release(Assignment.objects.filter(run__driver=drivers.current()))
        drivers.retire()
    for call in calls:
        queue.release(Assignment.objects.filter(pk=call.pk, attempt=call.attempt))
