"""Bring a run's rows up to date with what the centre says. Call these inside `writing()`."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from django.utils import timezone

from rings import rows
from rings.errors import Conflict
from rings.models import User
from tournaments import alerts, journal, webhooks
from tournaments.history import store_rounds
from tournaments.models import Assignment, Event, Run
from tournaments.protocol import State, play
from tournaments.protocol.replies import Gap, Reply, dump_reply, load_reply
from tournaments.protocol.wants import Want, shortfall
from tournaments.signals import announce_change, announce_work


def change(run: Run, **fields: Any) -> None:
    """Every write to a run goes through here, so that none goes unannounced."""
    rows.update(run, changed_at=timezone.now(), **fields)
    announce_change(run.pk, run.team_id, run.changed_at)


def pause(run: Run, kind: str, cause: str, user: User | None = None) -> None:
    if run.status == Run.Status.RUNNING:
        change(run, status=Run.Status.PAUSED, pause=kind, cause=cause)
        Event.objects.create(run=run, user=user, action="paused", detail=cause)
        journal.note(run, "paused", pause=kind)
        alerts.paused(run, by=user)
        webhooks.owe(run)


def still_open(run: Run) -> None:
    run.refresh_from_db()
    if run.ended:
        raise Conflict(f"This run is already {run.status}.")


def advance(run: Run, **fields: Any) -> None:
    """`fields` are written along with the run's own changes."""
    stored = dict(
        rows.select('SELECT "key", reply FROM tournaments_assignment WHERE run_id = %s', run.pk)
    )
    replies = {key: load_reply(key, json.loads(reply)) for key, reply in stored.items() if reply}
    assigned = set(stored)
    while True:
        state = play(run.spec, replies)
        _assign(run, [want for want in state.wanted if want.key not in assigned])
        assigned.update(want.key for want in state.wanted)
        if not _excuse(run, state.wanted, replies):
            break
    change(run, **fields, **_progress(run, state))
    if run.result:
        journal.note(run, "finished", result=run.result, calls=run.calls)
        webhooks.owe(run)
    if run.result == "rejection":
        alerts.escalated(run, state.view)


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
    counts = (
        "SELECT lane, COUNT(*) FROM tournaments_assignment WHERE state = 'working' GROUP BY lane"
    )
    return Counter(dict(rows.select(counts)))


def too_few(run: Run, want: Want, replies: Mapping[str, Reply], gap: Gap) -> str | None:
    """Why the run could not be won with this gap in it."""
    lacking = dict.fromkeys(run.without, "absent") | dict.fromkeys(run.declined, "declined")
    prefix = f"{want.work}/{want.match}/" if want.match else f"{want.work}/"
    for seat in run.lineup:
        keys = [prefix + seat + order for order in (("/ab", "/ba") if want.match else ("",))]
        given = [replies[key] for key in keys if key in replies]
        gaps = {reply.gap for reply in given if isinstance(reply, Gap)}
        if "declined" in gaps:
            lacking[seat] = "declined"
        # What is in stands, whoever has come or gone since. But a heat looks ahead to the final.
        elif "absent" in gaps and not want.heat:
            lacking[seat] = "absent"
        elif len(given) == (1 if seat in run.people else len(keys)) and not want.heat:
            lacking.pop(seat, None)
    lacking[want.seat] = gap.gap
    absent, declined = ([s for s in lacking if lacking[s] == k] for k in ("absent", "declined"))
    return shortfall(run.spec, want, absent, declined)


def _assign(run: Run, wants: Sequence[Want]) -> None:
    created = [
        Assignment(
            run_id=run.pk,
            key=want.key,
            work=want.work,
            seat=want.seat,
            wave=want.wave,
            lane=run.lineup[want.seat]["lane"],
            slots=run.lineup[want.seat]["slots"],
            brief=want.brief(),
            **awaiting(run, want.seat) if want.seat in run.people else {},
        )
        for want in wants
    ]
    rows.insert(Assignment, created)
    wake(run, [want.seat for want in wants])


def _gap_for(run: Run, want: Want) -> Gap | None:
    """What stands for the reply of a seat that is not to be asked."""
    if want.seat in run.declined:
        return Gap(gap="declined", cause="Declined this run.")
    # Whether a person revises is theirs to say, so the frozen spec cannot hold it.
    asks_person = want.work == "revise" and want.seat in run.people
    if asks_person and not run.participants.get(seat=want.seat).revises:
        return Gap(gap="declined", cause="Did not ask to revise.")
    return Gap(gap="absent", cause=run.without[want.seat]) if want.seat in run.without else None


def _excuse(run: Run, wanted: Sequence[Want], replies: dict[str, Reply]) -> bool:
    """Write the gaps that are due, or pause if one would decide the run. Says whether any was."""
    gaps = [(want, _gap_for(run, want)) for want in wanted]
    under_way = {want.match or want.wave for want, gap in gaps if not gap}
    written = {}
    for want, gap in ((want, gap) for want, gap in gaps if gap):
        row = run.assignments.filter(key=want.key)
        if reason := too_few(run, want, replies, gap):
            row.update(state=Assignment.State.FAILED, cause=gap.cause, since=timezone.now())
            pause(run, Run.Pause.TOO_FEW, f"{reason} {want.seat}: {gap.cause}")
        # A gap is for good, so a person's waits until it is all that the run is waiting for.
        elif want.seat in run.people and (want.match or want.wave) in under_way:
            row.update(state=Assignment.State.AWAY)
        else:
            row.update(state=Assignment.State.DONE, reply=dump_reply(gap))
            written[want.key] = gap
    replies |= written
    return bool(written)


def _progress(run: Run, state: State) -> dict[str, Any]:
    if state.result:
        won = state.view.text_of(state.result.winner) if state.result.winner else None
        return {
            "answer": f"{won.answer or ''}\n{won.text}" if won else "",
            "status": Run.Status.FINISHED,
            "result": state.result.kind,
            "outcome": store_rounds(run, state.view),
            "ended_at": timezone.now(),
            **dict.fromkeys(("stage", "pause", "cause"), ""),
        }
    if not state.view.rounds:
        return {"stage": "First drafts"}
    latest = state.view.rounds[-1]
    if latest.confirming:
        return {"stage": "Confirming final"}
    if latest.played:
        return {"stage": f"Revising after round {latest.number}"}
    part = "heats" if latest.stages[-1][0].kind == "heat" else "final"
    return {"stage": f"Round {latest.number}: {part}"}
