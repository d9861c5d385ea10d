"""A root run with all of the runs below it. They pause, resume and end together."""

from __future__ import annotations

from contextlib import AbstractContextManager

from django.db.models import Q, QuerySet

from rings.db import locks, rows, sql
from rings.db.transactions import writing
from tournaments.models import Run

TOTALS = (
    *("calls", "estimated_calls", "cautious_calls", "cost", "saved"),
    *("input_tokens", "output_tokens", "cached_tokens"),
)
_OF_SPEND = ("id", "team_id", "parent_id", "budget_usd", "budget_calls", *TOTALS)


def acting_on(run: Run) -> AbstractContextManager[None]:
    """The transaction of what a person does. It may reach the team's people and its other runs."""
    return writing(locks.team(run.team_id), locks.family(run.family))


def row(pk: int) -> Run:
    found = rows.first(Run, sql.BY_ID, pk)
    assert found
    return found


def spend_row(pk: int) -> Run:
    """Only its totals and budget. Each call of a child needs them, and a root's row is large."""
    found = rows.first(Run, sql.BY_ID, pk, only=_OF_SPEND)
    assert found
    return found


def root_of(run: Run) -> Run:
    return row(run.root_id) if run.root_id else run


def members(run: Run) -> QuerySet[Run]:
    return Run.objects.filter(Q(pk=run.family) | Q(root=run.family)).order_by("pk")


def unended(run: Run) -> list[Run]:
    """The root first. `run` stands for itself, so that whoever holds it sees what is changed."""
    return [run if each.pk == run.pk else each for each in members(run).filter(ended_at=None)]
