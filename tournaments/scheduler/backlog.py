"""How long the oldest work of each kind has been due."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Max, Min, QuerySet
from django.db.models.functions import Greatest
from django.utils import timezone

from rings.models import Letter
from tournaments.models import Assignment, Delivery, Notice, Run

State = Assignment.State
# These fall due by the clock alone, so only a missing beat leaves them lying.
_TIMED = ("leases", "deadlines", "letters", "webhooks", "notices")
_NO_WORKER = "Is a worker running?"


@dataclass(frozen=True)
class Backlog:
    ages: dict[str, float]  # in seconds, by kind
    in_flight: int
    # Since a run with calls due last changed. A pause or a full lane makes old work, but no fault.
    unattended: float

    @property
    def oldest(self) -> float:
        return max(self.ages.values())

    def faults(self, patience: float) -> list[str]:
        found = [
            f"Some {kind} have been due for {self.ages[kind]:.0f} s. Is the beat running?"
            for kind in _TIMED
            if self.ages[kind] > patience
        ]
        if self.unattended > patience:
            why = f"All {self.in_flight} threads are waiting." if self.in_flight else _NO_WORKER
            found.append(f"No call has started for {self.unattended:.0f} s. {why}")
        return found


def measure() -> Backlog:
    now = timezone.now()

    def age(rows: QuerySet[Any], moment: Any = Min("due_at")) -> float:  # noqa: B008
        due: datetime | None = rows.filter(due_at__lte=now).aggregate(at=moment)["at"]
        return max(0, round((now - due).total_seconds(), 1)) if due else 0

    running = Assignment.objects.filter(run__status=Run.Status.RUNNING)
    working, calls = (
        Assignment.objects.filter(state=State.WORKING),
        running.filter(state=State.OWED),
    )
    in_flight = working.filter(due_at__gt=now).count()
    ages = {
        "calls": age(calls),
        "leases": age(working),
        "deadlines": age(running.filter(state=State.AWAITED)),
        "letters": age(Letter.objects.filter(state=Letter.State.OWED)),
        "webhooks": age(Delivery.objects.filter(state=Delivery.State.OWED, webhook__active=True)),
        "notices": age(Notice.objects.filter(state=Notice.State.OWED)),
    }
    unattended = age(calls, Min(Greatest("due_at", "run__changed_at")))
    if in_flight:
        # Hung calls can take every thread. Then lanes with none in flight wait, and nothing moves.
        idle = calls.exclude(lane__in=working.values("lane"))
        latest = Run.objects.aggregate(at=Max("changed_at"))["at"]
        unattended = min(age(idle), (now - latest).total_seconds())
    return Backlog(ages, in_flight, unattended)
