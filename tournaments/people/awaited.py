"""Who is awaited, for what, and whether it could still change anything."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import product

from django.db.models import F, Q, QuerySet

from tournaments.models import Assignment, Event, Participant, Run
from tournaments.protocol import play
from tournaments.protocol.replies import Ballot
from tournaments.reports import sentences
from tournaments.scheduler.stored_runs import replies_of, view_of
from tournaments.work_kinds import is_challenge


@dataclass
class Roll:
    person: Participant
    owes: str = ""
    due_at: datetime | None = None
    could_change: bool | None = None  # None unless a ballot is awaited
    testing: bool = False  # Their ballot is one of a test.
    reason: str = ""  # for which they declined


def awaited_of(people: QuerySet[Participant]) -> QuerySet[Assignment]:
    return Assignment.objects.filter(
        state=Assignment.State.AWAITED,
        run__participants__in=people,
        run__participants__seat=F("seat"),
    )


def next_step(person: Participant) -> str:
    """Changes whenever the person's page has something else to put before them."""
    return name_step(person, person.owed().only("due_at").first())


def name_step(person: Participant, owed: Assignment | None) -> str:
    if person.run.ended:
        return "ended"
    if owed:
        return f"{owed.pk}@{owed.due_at.timestamp():.0f}"
    return "missing" if person.missing().exists() else person.attendance


def roll_call(run: Run) -> list[Roll]:
    if not run.people:
        return []
    awaited = list(run.assignments.filter(state=Assignment.State.AWAITED).defer("brief"))
    ballots = [each.key for each in awaited if each.work == "judge"]
    tests = {each.id for each in view_of(run).matches() if each.kind == "test"} if ballots else ()
    # However the others have voted, one objection in a test leads to a challenge.
    open_ = {m: m in tests or _could_change(run, m, ballots) for m in set(map(_match, ballots))}
    roll, refusals = [], Event.objects.filter(Q(run=run.family) | Q(run__root=run.family))
    reasons = (
        dict(refusals.filter(action="declined").values_list("who", "detail"))
        if run.declined
        else {}
    )
    for person in run.participants.select_related("expert", "letter"):
        owed = [each for each in awaited if each.seat == person.seat]
        matters = [open_[_match(each.key)] for each in owed if each.work == "judge"]
        due_at = min((each.due_at for each in owed), default=None)
        owes = sentences.work(each.work for each in owed)
        if any(is_challenge(each.key) for each in owed):
            owes = "a reply on their objection"
        testing = any(_match(each.key) in tests for each in owed if each.work == "judge")
        reason = reasons.get(person.seat, "") if person.seat in run.declined else ""
        could_change = any(matters) if matters else None
        roll.append(Roll(person, owes, due_at, could_change, testing, reason))
    return roll


def _match(key: str) -> str:
    return key.split("/")[1]


def _could_change(run: Run, match_id: str, keys: Sequence[str]) -> bool:
    """Plays the match out with everyone awaited voting alike, which are the extremes."""
    replies, endings = replies_of(run), set()
    for verdict, same in product(("a", "b", "neither", "tie"), (True, False)):
        imagined = {
            key: Ballot.model_validate({"verdict": _as_shown(verdict, key), "same": same})
            for key in keys
            if _match(key) == match_id
        }
        matches = play(run.spec, replies | imagined).view.matches()
        endings |= {(match.ending, match.winner) for match in matches if match.id == match_id}
    return len(endings) > 1 or ("open", None) in endings


def _as_shown(verdict: str, key: str) -> str:
    return {"a": "b", "b": "a"}.get(verdict, verdict) if key.endswith("/ba") else verdict
