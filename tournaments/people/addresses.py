"""A person's seats in runs follow them to a new address."""

from __future__ import annotations

from django.db.models import Q

from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput
from rings.models import Expert
from rings.signals import announce_access
from tournaments.models import Assignment, Event, Participant
from tournaments.scheduler import family
from tournaments.scheduler.advance import change
from tournaments.scheduler.family import acting_on

# A ruling can set a flow going again.
_MAY_GO_ON = Q(run__ended_at=None) | Q(run__kind="flow", run__result__in=["rejection", "refusal"])


def follow(old: Expert, new: Expert, neuron_id: int | None, **_: object) -> None:
    """With a neuron, its seats in open runs move. With none it is the same person, and all do."""
    with writing(locks.team(old.team_id)):
        for person in old.participant_set.filter(_MAY_GO_ON, run__parent=None):
            if neuron_id in (None, person.run.lineup[person.seat]["neuron_id"]):
                _move(person, new)
        if not neuron_id:
            old.participant_set.update(expert=new)
        if not (old.participant_set.exists() or old.team.neuron_set.filter(email=old.email)):
            old.delete()
        announce_access(new.team_id)


def _move(person: Participant, new: Expert) -> None:
    with acting_on(run := person.run):
        if run.participants.filter(expert=new).exists():
            raise BadInput(f"{new} would have two seats in the run {run}. Let it end first.")
        members = family.members(run)
        Participant.objects.filter(run__in=members, seat=person.seat).update(
            expert=new, letter=None
        )
        owed = Assignment.objects.filter(run__in=members, seat=person.seat, reply__isnull=True)
        owed.update(told=Assignment.Told.NOT_YET)
        Event.objects.create(run=run, action="took up a new address for", detail=person.seat)
        change(run)
