"""What each neuron of a run is doing now."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone

from rings.db import rows, sql
from tournaments.kinds.registry import kind_of
from tournaments.models import Assignment, Run
from tournaments.text.phrasebook import words
from tournaments.work_kinds import WORK_KINDS

State = Assignment.State
# A call that has taken this long is named on its page, with a way out.
SLOW = timedelta(seconds=30)
# A seat with several assignments shows the one that most needs attention.
_URGENCY = ["waiting", "queued", "retrying", "working", "awaited", "failed"]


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

    @property
    def slow_at(self) -> datetime:
        assert self.since
        return self.since + SLOW

    @property
    def is_slow(self) -> bool:
        return self.slow_at <= timezone.now()


def activities(run: Run) -> list[Activity]:
    leads = kind_of(run).leads
    seats = sorted(run.lineup) if leads else [seat.name for seat in run.spec.seats]
    members = {seat: run.member(seat) for seat in seats}
    if leads:
        owed = rows.select(sql.UNANSWERED_BELOW_ROOT, run.family)
    else:
        owed = rows.select(sql.UNANSWERED_IN_RUN, run.pk)
    found = {name: Activity(name, member.kind, member.detail) for name, member in members.items()}
    for seat, state, work, since, cause in owed:
        state = ("retrying" if cause else "queued") if state == State.OWED else state
        if _URGENCY.index(state) > _URGENCY.index((now := found[seat]).state):
            now.state, now.since, now.cause, now.work = state, rows.moment(since), cause, work
            now.words = WORK_KINDS[work].doing if state == "working" else state
    for each in found.values():
        if each.seat in run.declined:
            each.state, each.words, each.since = "out", "declined", None
        elif each.seat in run.without:
            each.state, each.cause, each.since = "out", words(run.without[each.seat]), None
            each.words = "absent" if each.seat in run.people else "left out"
        elif run.ended and each.state == "waiting":
            each.state = each.words = "done"
    return list(found.values())
