"""Save or remove a Ring. The Rings page, Admin and Ring files all come through here."""

from __future__ import annotations

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db.models import Q

from rings.config import seat_checks
from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput
from rings.models import Ring, Seat
from rings.text import free_name


def save_ring(ring: Ring, seats: Sequence[Seat]) -> None:
    """These become its only seats. A neuron that is not stored yet is stored with its seat."""
    with writing(locks.team(ring.team_id)):
        if ring.pk and not Ring.objects.filter(pk=ring.pk).exists():
            raise BadInput(f"The Ring “{ring}” has been removed meanwhile.")
        try:
            ring.full_clean()
        except ValidationError as error:
            raise BadInput(error.messages[0]) from None
        if fault := seat_checks.fault(ring, seats):
            raise BadInput(fault)
        ring.save()
        before = {(seat.neuron_id, seat.weight, seat.fixed) for seat in ring.seats.all()}
        ring.seats.exclude(pk__in=[seat.pk for seat in seats if seat.pk]).delete()
        for seat in seats:
            if not seat.neuron.pk:
                taken = ring.team.neuron_set.values_list("name", flat=True)
                seat.neuron.name = free_name(seat.neuron.name, set(taken))
                seat.neuron.save()
            if (seat.neuron.pk, seat.weight, seat.fixed) not in before:
                seat.fixed_at = None
            seat.ring = ring
            seat.save()


def remove_ring(ring: Ring) -> None:
    """Its track record goes with it. Its runs and its neurons stay."""
    with writing(locks.team(ring.team_id)):
        uses = Q(steps__ring=ring) | Q(planner=ring) | Q(synthesis=ring)
        if flow := ring.team.flow_set.filter(uses).first():
            raise BadInput(
                f"“{ring}” is part of the {flow.get_shape_display()} “{flow}”. "
                "Take it out of that first."
            )
        Ring.objects.filter(pk=ring.pk).delete()
