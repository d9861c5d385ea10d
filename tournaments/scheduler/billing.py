"""Charge each call once: when it is recorded, or by its estimate when it is lost.

A call to a model is noted as open before it is sent. If its process dies, the note is the bill.
"""

from __future__ import annotations

from typing import Any

from rings.db import locks, rows, sql
from rings.db.transactions import writing
from tournaments.models import Assignment, OpenCall, Run
from tournaments.scheduler import family, usage
from tournaments.scheduler.advance import change
from tournaments.scheduler.usage import Spend


def open_call(assignment: Assignment, spend: Spend) -> bool:
    """Notes a call that is about to be sent. False means that this attempt is no longer wanted."""
    with writing(locks.family(assignment.family)):
        if not rows.select(sql.IS_WORKING_ON, assignment.pk, assignment.attempt):
            return False
        noted = spend.model_dump(mode="json")
        call = OpenCall(assignment_id=assignment.pk, attempt=assignment.attempt, spend=noted)
        rows.insert(OpenCall, [call])
        return True


def raise_estimate(assignment: Assignment, spend: Spend) -> None:
    with writing(locks.family(assignment.family)):
        if call := _open_call_of(assignment):
            rows.update(call, sql.IS_UNCHARGED, spend=spend.model_dump(mode="json"))


def charge_lost_calls() -> None:
    for root_id in {root_id for _, root_id in rows.select(sql.LOST_CALLS)}:
        with writing(locks.family(root_id)):
            charge_lost_calls_of(root_id)


def charge_lost_calls_of(root_id: int) -> None:
    """Call this under the family's lock."""
    lost = [pk for pk, owner in rows.select(sql.LOST_CALLS) if owner == root_id]
    for call in OpenCall.objects.filter(pk__in=lost).select_related("assignment"):
        rows.update(call, charged=True)
        run = family.row(call.assignment.run_id)
        change(run, **_charge(run, call.assignment, Spend(**call.spend)))


def charge_call(run: Run, assignment: Assignment, spend: Spend | None) -> dict[str, Any]:
    """Gives the run's totals with this call added, for the caller to write with its own changes."""
    if spend is None:
        return {}
    if model_of(run, assignment) and (call := _open_call_of(assignment)):
        rows.execute(sql.CLOSE_CALL, call.pk)
        if call.charged:
            return _charge(run, assignment, spend.beyond(Spend(**call.spend)), calls=0)
    return _charge(run, assignment, spend)


def model_of(run: Run, assignment: Assignment) -> str:
    """Names the seat's model, if it is one. Only models cost money."""
    member = run.lineup[assignment.seat]
    return member["model"] if member["kind"] == "model" else ""


def _open_call_of(assignment: Assignment) -> OpenCall | None:
    return rows.first(OpenCall, sql.OF_ATTEMPT, assignment.pk, assignment.attempt)


def _charge(run: Run, assignment: Assignment, spend: Spend, calls: int = 1) -> dict[str, Any]:
    if model := model_of(run, assignment):
        usage.charge(run, model, spend, calls)
    if not (spend.input_tokens or spend.output_tokens or spend.cost):
        return {}
    rows.execute(sql.ADD_COST, spend.cost, spend.estimated, assignment.pk)
    return {
        "input_tokens": run.input_tokens + spend.input_tokens,
        "output_tokens": run.output_tokens + spend.output_tokens,
        "cached_tokens": run.cached_tokens + spend.cached_tokens,
        "cost": run.cost + spend.cost,
        "saved": run.saved + spend.saved,
        "estimated_calls": run.estimated_calls + spend.estimated,
        "cautious_calls": run.cautious_calls + spend.cautious,
    }
