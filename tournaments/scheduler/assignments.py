"""Runs that seat neurons: from what the centre wants to assignments, and to gaps."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any, Protocol

from django.utils import timezone

from rings.db import rows, sql
from tournaments.kinds.registry import Kind, kind_of
from tournaments.models import Assignment, Run, TrailStep
from tournaments.models.passages import Passages
from tournaments.protocol import Spec
from tournaments.protocol.history import View
from tournaments.protocol.phrases import say
from tournaments.protocol.replies import Gap, Json, Reply, dump_reply, load_reply
from tournaments.protocol.wants import Want
from tournaments.scheduler.advance import pause
from tournaments.scheduler.briefs import brief_of
from tournaments.scheduler.stored_runs import replies_of, stored_replies, stored_view
from tournaments.signals import announce_work
from tournaments.text.phrasebook import words


class Played(Protocol):
    @property
    def wanted(self) -> list[Want]: ...
    @property
    def view(self) -> View: ...


class Seated(Kind):
    def play(self, spec: Spec, subject: Json, replies: Mapping[str, Reply]) -> Played:
        raise NotImplementedError

    def progress(self, run: Run, state: Any) -> Json:
        raise NotImplementedError

    def replayed(self, state: Any, record: Json) -> Json:
        raise NotImplementedError

    def step(self, run: Run) -> Json:
        stored = dict(rows.select(sql.ASSIGNED, run.pk))
        replies = {key: load_reply(key, json.loads(said)) for key, said in stored.items() if said}
        assigned = set(stored)
        while True:
            state = self.play(run.spec, run.subject, replies)
            _assign(run, [want for want in state.wanted if want.key not in assigned])
            assigned.update(want.key for want in state.wanted)
            if not _excuse(run, state.wanted, replies):
                return self.progress(run, state)

    def view(self, run: Run) -> View:
        if run.outcome is not None:
            return stored_view(run)
        return self.play(run.spec, run.subject, replies_of(run)).view

    def record(self, run: Run) -> Json:
        trails: dict[str, list[Json]] = {}
        for step in TrailStep.objects.filter(assignment__run=run).select_related("assignment"):
            trails.setdefault(step.assignment.key, []).append(step.call | {"output": step.output})
        return {"replies": stored_replies(run), "trails": trails}

    def replay(self, record: Json, children: Mapping[str, Json]) -> Json:
        replies = {key: load_reply(key, reply) for key, reply in record["replies"].items()}
        spec = Spec.model_validate(record["spec"])
        return self.replayed(self.play(spec, record["subject"], replies), record)


def played(run: Run, replies: Mapping[str, Reply]) -> Played:
    kind = kind_of(run)
    assert isinstance(kind, Seated)
    return kind.play(run.spec, run.subject, replies)


def awaiting(run: Run, seat: str) -> dict[str, Any]:
    """The fields of an assignment whose person's time starts now."""
    now, hours = timezone.now(), run.participants.get(seat=seat).deadline_hours
    return {"state": Assignment.State.AWAITED, "since": now, "due_at": now + timedelta(hours=hours)}


def wake(run: Run, seats: Sequence[str]) -> None:
    """Nudge a worker for each of these calls that has a slot. The rest follow as slots free up."""
    busy, lanes = busy_slots(), []
    called = (seat for seat in seats if seat not in run.without and seat not in run.people)
    for member in (run.lineup[seat] for seat in called):
        busy[member["lane"]] += 1
        if busy[member["lane"]] <= member["slots"]:
            lanes.append(member["lane"])
    announce_work(lanes)


def busy_slots() -> Counter[str]:
    return Counter(dict(rows.select(sql.BUSY_BY_LANE)))


def too_few(run: Run, want: Want, replies: Mapping[str, Reply], gap: Gap) -> str | None:
    """Why the run could not be won with this gap in it."""
    lacking = dict.fromkeys(run.without, "absent") | dict.fromkeys(run.declined, "declined")
    each_owes = 2 if want.match and want.both_orders else 1
    for seat in run.lineup:
        given = [reply for key, reply in replies.items() if _is_alike(key, want, seat)]
        gaps = {reply.gap for reply in given if isinstance(reply, Gap)}
        if "declined" in gaps:
            lacking[seat] = "declined"
        # What is in stands, whoever has come or gone since. But a heat looks ahead to the final.
        elif "absent" in gaps and not want.heat:
            lacking[seat] = "absent"
        elif len(given) >= (1 if seat in run.people else each_owes) and not want.heat:
            lacking.pop(seat, None)
    lacking[want.seat] = gap.gap
    absent, declined = ([s for s in lacking if lacking[s] == k] for k in ("absent", "declined"))
    return run.engine.shortfall(run.spec, want, absent, declined)


def _is_alike(key: str, want: Want, seat: str) -> bool:
    """Say whether this is a seat's reply in the same sitting, such as any match of one test."""
    if not want.match:
        return key == f"{want.work}/{seat}"
    sitting = f"{want.work}/{want.match}"
    return key.startswith((f"{sitting}/", f"{sitting}.")) and key.split("/")[2] == seat


def _assign(run: Run, wants: Sequence[Want]) -> None:
    if not wants:
        return
    passages = Passages(run.family)
    created = [
        Assignment(
            run_id=run.pk,
            family=run.family,
            key=want.key,
            work=want.work,
            seat=want.seat,
            wave=want.wave,
            lane=run.lineup[want.seat]["lane"],
            slots=run.lineup[want.seat]["slots"],
            turn=run.pk if run.bulk else 0,
            brief=passages.out_of_brief(brief_of(run, want)),
            **awaiting(run, want.seat) if want.seat in run.people else {},
        )
        for want in wants
    ]
    passages.store()
    rows.insert(Assignment, created)
    wake(run, [want.seat for want in wants])


def _gap_for(run: Run, want: Want) -> Gap | None:
    """What stands for the reply of a seat that is not to be asked."""
    if want.seat in run.declined:
        return Gap(gap="declined", cause=say("declined_run"))
    # Whether a person revises is theirs to say, so the frozen spec cannot hold it.
    between_rounds = want.work == "revise" and "challenge" not in want.context
    asks_person = between_rounds and want.seat in run.people
    if asks_person and not run.participants.get(seat=want.seat).revises:
        return Gap(gap="declined", cause=say("does_not_revise"))
    if want.seat not in run.without:
        return None
    # The next in line can edit, map or pool in place of a neuron that the run has gone on without.
    passes = want.work in ("combine", "map", "pool")
    return Gap(gap="declined" if passes else "absent", cause=run.without[want.seat])


def _excuse(run: Run, wanted: Sequence[Want], replies: dict[str, Reply]) -> bool:
    """Write the gaps that are due, or pause if one would decide the run. Says whether any was."""
    gaps = [(want, _gap_for(run, want)) for want in wanted]
    under_way = {want.match or want.wave for want, gap in gaps if not gap}
    written = {}
    for want, gap in ((want, gap) for want, gap in gaps if gap):
        row = run.assignments.filter(key=want.key)
        if reason := too_few(run, want, replies, gap):
            cause = words(gap.cause)
            row.update(state=Assignment.State.FAILED, cause=cause, since=timezone.now())
            pause(run, Run.Pause.TOO_FEW, f"{reason} {want.seat}: {cause}")
        # A gap is for good, so a person's waits until it is all that the run is waiting for.
        elif want.seat in run.people and (want.match or want.wave) in under_way:
            row.update(state=Assignment.State.AWAY)
        else:
            row.update(state=Assignment.State.DONE, reply=dump_reply(gap))
            written[want.key] = gap
    replies |= written
    return bool(written)
