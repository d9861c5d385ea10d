"""A team's spend on models, and its monthly caps.

A call is charged in the transaction that records it, and the caps are read in the one that claims
the next. So runs side by side overshoot a cap by no more than the calls in flight.
"""

from __future__ import annotations

from datetime import date
from decimal import Decimal

from django.db.models import F, Sum
from django.utils import timezone
from pydantic import BaseModel, ConfigDict

from rings.db import rows, sql
from rings.errors import BadInput
from rings.models import Team
from tournaments.models import Run
from tournaments.reports import sentences


class Spend(BaseModel):
    """What one call used."""

    model_config = ConfigDict(frozen=True)

    input_tokens: int = 0
    output_tokens: int = 0
    cost: Decimal = Decimal(0)
    cached_tokens: int = 0  # of the input tokens
    saved: Decimal = Decimal(0)  # by the cache. Filling one can cost extra, so it may be negative.
    estimated: bool = False  # The cost rests on the length of a text, or on the cautious price.
    cautious: bool = False

    def beyond(self, charged: Spend) -> Spend:
        """Gives what is left to charge, after an estimate of this same call."""
        amounts = ("input_tokens", "output_tokens", "cost")
        left = {name: max(0, getattr(self, name) - getattr(charged, name)) for name in amounts}
        return Spend.model_validate(left)


def this_month() -> date:
    return timezone.now().date().replace(day=1)


def charge(run: Run, model: str, spend: Spend, calls: int = 1) -> None:
    charge_to(run.team_id, run.owner_id, run.ring_name, model, spend, calls)


def charge_to(
    team_id: int, user_id: int | None, ring: str, model: str, spend: Spend, calls: int = 1
) -> None:
    key = team_id, this_month(), user_id, ring, model
    counts = calls, int(spend.estimated), int(spend.cautious)
    tokens = spend.input_tokens + spend.output_tokens
    rows.execute(sql.ADD_USAGE, *key, *counts, tokens, spend.cost, spend.cached_tokens, spend.saved)


def cap_reached(team_id: int) -> str | None:
    if not rows.select(sql.TEAM_HAS_CAP, team_id):
        return None
    team = Team.objects.get(pk=team_id)
    spent = team.usage_set.filter(month=this_month()).aggregate(
        usd=Sum("cost", default=0),
        unpriced=Sum(F("unpriced_calls") + F("cautious_calls"), default=0),
    )
    # SQLite adds in floats, which can fall a hair short of a cap that is met exactly.
    if team.cap_usd is not None and round(spent["usd"], 8) >= team.cap_usd:
        cap = f"${team.cap_usd:,}"
    elif team.cap_unpriced_calls is not None and spent["unpriced"] >= team.cap_unpriced_calls:
        cap = f"{sentences.count(team.cap_unpriced_calls, 'call')} of unknown price"
    else:
        return None
    return f"The team has reached its cap of {cap} for this month. An admin can raise it."


def refuse_past_cap(team_id: int) -> None:
    if capped := cap_reached(team_id):
        raise BadInput(capped)
