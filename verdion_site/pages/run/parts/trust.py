"""How far a Ring's Consensus can be trusted: how often luck gives one, and how often it held."""

from __future__ import annotations

from dataclasses import dataclass

from django.db.models import Count, Q

from tournaments.models import Outcome
from tournaments.protocol import Spec
from tournaments.protocol.rules3.luck import Luck
from tournaments.simulations import luck_of_coins, luck_of_taste


@dataclass(frozen=True)
class Trust:
    coin: Luck
    taste: Luck
    right: int
    known: int  # Consensuses of which people have said how they turned out


def work_out_trust(spec: Spec, ring_id: int | None) -> Trust:
    return Trust(luck_of_coins(spec), luck_of_taste(spec), *count_times_right(ring_id))


def count_times_right(ring_id: int | None) -> tuple[int, int]:
    """Counts how often a Ring's Consensus was marked right, and how often at all."""
    marked = Outcome.objects.filter(ring=ring_id or 0, counts=True, right__isnull=False)
    record = marked.aggregate(held=Count("pk", filter=Q(right=True)), known=Count("pk"))
    return record["held"], record["known"]
