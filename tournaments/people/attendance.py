"""A person answers, declines, misses a deadline or comes back; the owner extends or goes on."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.utils import timezone

from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput
from rings.models import Expert, User
from rings.teams import whole_team_goes
from tournaments.kinds.registry import kind_of
from tournaments.models import Assignment, Event, Participant, Run
from tournaments.people import run_letters
from tournaments.protocol.phrases import Phrased, say
from tournaments.protocol.replies import Reply
from tournaments.reports import sentences
from tournaments.scheduler import drivers, family, journal, queue
from tournaments.scheduler.advance import advance, change, still_open
from tournaments.scheduler.assignments import awaiting, wake
from tournaments.scheduler.family import acting_on

State = Assignment.State


def answer(
    person: Participant, assignment: Assignment, reply: Reply, revises: bool | None = None
) -> bool:
    """Whether it counted. Even one that comes too late shows that the person is back."""
    with acting_on(person.run):
        run = person.run
        run.refresh_from_db()
        assignment.refresh_from_db()
        counts = assignment.state in (State.AWAITED, State.AWAY, State.FAILED)
        missed = (assignment.reply or {}).get("gap") == "absent"
        if run.ended or not (counts or missed):
            return False
        Expert.objects.filter(pk=person.expert_id or 0).update(answered_at=timezone.now())
        if counts and revises is not None:
            person.revises = revises
            person.save(update_fields=["revises"])
        if person.attendance == "absent" or counts:
            come_back(person)
        if counts:
            queue.record_reply(assignment, reply, None)
    return counts


def decline(person: Participant, reason: str = "") -> None:
    """They leave every panel from here on. What they have already sent stands."""
    with acting_on(person.run):
        still_open(run := person.run)
        if person.attendance != "declined":
            Event.objects.create(run=run, who=person.seat, action="declined", detail=reason)
            _note(run, [person.seat], declined=True)
            _go_on(run)


def come_back(person: Participant, asked_by: User | None = None) -> None:
    with acting_on(person.run):
        still_open(run := person.run)
        if person.attendance not in ("absent", "declined") or not person.expert_id:
            return
        if asked_by:
            Event.objects.create(run=run, user=asked_by, action="called back", detail=person.seat)
        else:
            Event.objects.create(run=run, who=person.seat, action="came back")
        _note(run, [person.seat])
        _go_on(run)


def extend(person: Participant, by: User) -> None:
    with acting_on(person.run):
        still_open(run := person.run)
        for assignment in _still_owed(person):
            latest = max(assignment.due_at, timezone.now())
            assignment.due_at = latest + timedelta(hours=person.deadline_hours)
            assignment.save(update_fields=["due_at"])
        detail = f"{person} {sentences.count(person.deadline_hours, 'hour')} more"
        Event.objects.create(run=run, user=by, action="gave", detail=detail)
        run_letters.tell_of_extension(person, by)


def go_on_without(person: Participant, by: User) -> None:
    with acting_on(person.run):
        still_open(run := person.run)
        owed = _still_owed(person)
        Event.objects.create(run=run, user=by, action="went on without", detail=person.seat)
        _note(run, [person.seat], absent=say("went_on_without"))
        if run.assignments.filter(pk__in=[each.pk for each in owed], state=State.FAILED).exists():
            raise BadInput(f"The run cannot go on without {person}: too few would be left.")


def pass_deadlines() -> None:
    """A paused run's deadlines do not pass."""
    overdue = Assignment.objects.filter(
        state=State.AWAITED,
        due_at__lt=timezone.now(),
        run__status=Run.Status.RUNNING,
        run__driver=drivers.current(),
    )
    for run in Run.objects.filter(pk__in=overdue.values("run")).order_by("pk"):
        with acting_on(run):
            if not (late := sorted(set(overdue.filter(run=run).values_list("seat", flat=True)))):
                continue
            run.refresh_from_db()
            # One that missed a deadline elsewhere in the family is already absent here.
            missing = [seat for seat in late if seat not in run.without]
            for seat in missing:
                Event.objects.create(run=run, who=seat, action="missed the deadline")
            _note(run, missing, absent=say("deadline"))


def unpause(members: Sequence[Run], user: User | None = None) -> None:
    """Set a family going under this driver, and give people back the time that its pause took."""
    root, now = members[0], timezone.now()
    paused = root.events.filter(action="paused").last() if root.pause else None
    if paused:
        Event.objects.create(run=root, user=user, action="resumed")
        journal.note(root, "resumed")
    for run in members:
        queue.adopt(run)
        for assignment in run.assignments.filter(state=State.AWAITED):
            assignment.due_at += now - max(assignment.since, paused.at if paused else now)
            assignment.save(update_fields=["due_at"])
        change(run, status=Run.Status.RUNNING, pause="", cause="")
        wake(run, list(run.assignments.filter(state=State.OWED).values_list("seat", flat=True)))


def await_again(run: Run, seat: str) -> None:
    fresh = awaiting(run, seat) | {"told": Assignment.Told.NOT_YET, "cause": ""}
    run.participants.get(seat=seat).missing().update(**fresh)


def withdraw(person: Participant, by: User | None = None) -> None:
    """They lose sight of the run. They count as absent, so their weight stays in the total."""
    with acting_on(person.run):
        still_open(person.run)
        members, seat = family.members(person.run), person.seat
        theirs = Participant.objects.filter(run__in=members, seat=seat).exclude(expert=None)
        if not theirs.update(expert=None):
            return
        Event.objects.create(run_id=person.run.family, user=by, action="took out", detail=seat)
        if seat not in person.run.declined:
            _note(person.run, [seat], absent=say("removed"))


def expert_removed(instance: Expert, origin: object, **_: Any) -> None:
    if whole_team_goes(origin):
        return
    with writing(locks.team(instance.team_id)):
        for person in instance.participant_set.filter(run__parent=None, run__ended_at=None):
            with acting_on(person.run):
                if not family.row(person.run_id).ended:
                    withdraw(person)


def _still_owed(person: Participant) -> list[Assignment]:
    if owed := list(person.owed()):
        return owed
    raise BadInput(f"The run is no longer waiting for {person}.")


def _note(run: Run, seats: Sequence[str], absent: Phrased = "", declined: bool = False) -> None:
    """With neither, they are back. It holds in every part of the family, and in those to come."""
    members = [each for each in family.unended(run) if each.people.intersection(seats)]
    for each in members:
        theirs = [seat for seat in seats if seat in each.people]
        without = {seat: why for seat, why in each.without.items() if seat not in theirs}
        others = [seat for seat in each.declined if seat not in theirs]
        if absent:
            without |= dict.fromkeys(theirs, absent)
        change(each, without=without, declined=others + theirs if declined else others)
        if not (absent or declined):
            for seat in theirs:
                await_again(each, seat)
    for each in members:
        if not kind_of(each).leads:
            each.refresh_from_db()
            advance(each)


def _go_on(run: Run) -> None:
    """A run that paused for want of people resumes by itself once it has enough of them."""
    members = family.unended(run)
    failed = Assignment.objects.filter(run__in=members, state=State.FAILED)
    if members and members[0].pause == Run.Pause.TOO_FEW and not failed.exists():
        unpause(members)
