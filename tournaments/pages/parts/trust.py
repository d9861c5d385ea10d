"""How far a Ring's Consensus can be trusted: how often luck gives one, and how often it held."""

from __future__ import annotations

from dataclasses import dataclass
from hashlib import sha256

from django.core.cache import cache
from django.db.models import Count, Q

from tournaments.models import Outcome
from tournaments.protocol import Spec
from tournaments.protocol.luck import Luck, for_luck, luck, luck_of_taste

_KEPT_SECONDS = 30 * 24 * 3600


@dataclass(frozen=True)
class Trust:
    coin: Luck
    taste: Luck
    right: int
    known: int  # Consensuses of which people have said how they turned out


def trust_in(spec: Spec, ring_id: int | None) -> Trust:
    return Trust(*_both_lucks(spec), *times_right(ring_id))


def _both_lucks(spec: Spec) -> tuple[Luck, Luck]:
    """Kept across restarts, since working them out slows every run in this process."""
    key = f"luck-{sha256(for_luck(spec).model_dump_json().encode()).hexdigest()}"
    found: tuple[Luck, Luck] | None = cache.get(key)
    if not found:
        cache.set(key, found := (luck(spec), luck_of_taste(spec)), _KEPT_SECONDS)
    return found


def times_right(ring_id: int | None) -> tuple[int, int]:
    """How often its Consensus was marked right, and how often it was marked at all."""
    marked = Outcome.objects.filter(ring=ring_id or 0, counts=True, right__isnull=False)
    record = marked.aggregate(held=Count("pk", filter=Q(right=True)), known=Count("pk"))
    return record["held"], record["known"]
