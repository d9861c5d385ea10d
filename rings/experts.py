"""Experts' standing seats."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.template.defaultfilters import pluralize
from django.urls import reverse

from rings.config import seat_checks
from rings.config.ring_changes import save_ring
from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput
from rings.letters import post, quote
from rings.models import Expert, Neuron, Ring, Seat, Team, User
from rings.models.rings import DEADLINE_HOURS
from rings.security import rates
from rings.signals import announce_access
from rings.teams import owners_of, whole_team_goes
from rings.text import free_name


@dataclass(frozen=True)
class Invitee:
    """Someone asked to a standing seat, or as a guest to one task."""

    email: str
    name: str = ""
    submits: bool = True
    judges: bool = True
    deadline_hours: int = DEADLINE_HOURS

    def seat(self, ring: Ring, taken: set[str]) -> Seat:
        """Not saved. Other experts and readers of a share link see its name, so not the address."""
        name = free_name((" ".join(self.name.split()) or self.email.partition("@")[0])[:60], taken)
        neuron = Neuron(team_id=ring.team_id, name=name, kind="human", email=self.email.lower())
        return Seat(
            ring=ring,
            neuron=neuron,
            submits=self.submits,
            judges=self.judges,
            weight=Decimal(1),
            deadline_hours=self.deadline_hours,
        )


def refuse_inactive(team: Team, email: str) -> None:
    """An expert needs no account, so a seat would let them back in."""
    if (member := team.member_with(email)) and not member.is_active:
        raise BadInput(f"The account of {email} is deactivated, so they can have no seat.")


def seat_expert(ring: Ring, invitee: Invitee, by: User) -> Expert:
    refuse_inactive(ring.team, invitee.email)
    rates.INVITATIONS.spend(by.pk)
    with writing(locks.team(ring.team_id)):
        neurons = ring.team.neuron_set.all()
        seat = invitee.seat(ring, {neuron.name for neuron in neurons})
        seat.neuron = neurons.filter(kind="human", email=seat.neuron.email).first() or seat.neuron
        if fault := seat_checks.fault(ring, [*ring.seating(), seat]):
            raise BadInput(fault)
        seat.neuron.save()
        seat.save()
        return _invite(seat, by)


def save_and_invite(ring: Ring, seats: Sequence[Seat], by: User) -> list[Expert]:
    """Saves a Ring with these seats, and invites each person who had none in it."""
    with writing(locks.team(ring.team_id)):
        seated = set(Seat.objects.filter(ring=ring.pk or 0).values_list("neuron", flat=True))
        new = [s for s in seats if s.neuron.kind == "human" and s.neuron.pk not in seated]
        for seat in new:
            refuse_inactive(ring.team, seat.neuron.email)
        rates.INVITATIONS.spend(by.pk, cost=len(new))
        save_ring(ring, seats)
        return [_invite(seat, by) for seat in new]


def _invite(seat: Seat, by: User) -> Expert:
    ring = seat.ring
    expert = Expert.of(ring.team_id, seat.neuron.email)
    post(
        expert.email,
        f"{by} invites you to a panel of experts",
        f"{by.signature} of the team “{ring.team}” has given you a seat on the panel “{ring}”.",
        quote(ring.purpose) if ring.purpose else None,
        f"When the team puts a question to it, you will get an e-mail asking you to {seat.job} "
        f"within {seat.deadline_hours} hour{pluralize(seat.deadline_hours)}. "
        "You can decline any question, or the seat.",
        button="Open your inbox",
        expert=expert,
        path=reverse("inbox"),
    )
    return expert


def send_fresh_link(expert: Expert, path: str = "") -> None:
    post(
        expert.email,
        "Your link to Verdion",
        f"Here is a fresh link to what the team “{expert.team}” has asked of you.",
        button="Open Verdion",
        expert=expert,
        path=path or reverse("inbox"),
    )


def give_up_seat(seat: Seat) -> None:
    """Runs under way keep them. The team's owners hear of it, since the Ring may now be short."""
    ring = seat.ring
    with writing(locks.team(ring.team_id)):
        Seat.objects.filter(pk=seat.pk).delete()
        fault = seat_checks.fault(ring, ring.seating())
        for owner in owners_of(ring.team):
            post(
                owner.user.email,
                f"{seat} has left the Ring {ring}",
                f"{seat} ({seat.neuron.email}) has given up their seat in the Ring “{ring}”.",
                fault and f"The Ring cannot run now. {fault}",
                button="See the team's experts",
                path=reverse("members", args=[ring.team_id]),
            )


def remove_expert(expert: Expert) -> list[str]:
    """Returns a warning for each Ring that cannot run without them."""
    with writing(locks.team(expert.team_id)):
        rings = seat_checks.rings_seating(expert.team_id, expert.email)
        expert.delete()
    return seat_checks.left_short(rings)


def expert_removed(instance: Expert, origin: object, **_: Any) -> None:
    if not whole_team_goes(origin):
        neurons = instance.team.neuron_set.filter(kind="human", email=instance.email)
        Seat.objects.filter(neuron__in=neurons).delete()
        neurons.delete()
    announce_access(instance.team_id)
