"""What each neuron of a run is doing now."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime

from rings import rows
from tournaments.models import Assignment, Run

State = Assignment.State
_DOING = {"submit": "writing", "revise": "revising", "judge": "judging"}
# A seat with several assignments shows the one that most needs attention.
_URGENCY = ["waiting", "queued", "retrying", "working", "awaited", "failed"]
_OWED = """SELECT seat, state, work, since, cause FROM tournaments_assignment
    WHERE run_id = %s AND state NOT IN ('done', 'dropped', 'away') ORDER BY id"""


@dataclass
class Activity:
    seat: str
    kind: str
    detail: str
    state: str = "waiting"
    words: str = "waiting"
    since: datetime | None = None
    cause: str = ""
    work: str = ""


def activities(run: Run) -> list[Activity]:
    members = {seat.name: run.member(seat.name) for seat in run.spec.seats}
    found = {name: Activity(name, member.kind, member.detail) for name, member in members.items()}
    for seat, state, work, since, cause in rows.select(_OWED, run.pk):
        state = ("retrying" if cause else "queued") if state == State.OWED else state
        if _URGENCY.index(state) > _URGENCY.index((now := found[seat]).state):
            now.state, now.since, now.cause, now.work = state, since, cause, work
            now.words = _DOING[work] if state == "working" else state
    for each in found.values():
        if each.seat in run.declined:
            each.state, each.words, each.since = "out", "declined", None
        elif each.seat in run.without:
            each.state, each.cause, each.since = "out", run.without[each.seat], None
            each.words = "absent" if each.seat in run.people else "left out"
        elif run.ended and each.state == "waiting":
            each.state = each.words = "done"
    return list(found.values())
