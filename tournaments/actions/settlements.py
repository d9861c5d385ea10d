"""The ways forward from a Rejection. The fourth, asking a person, is in `tiebreaks`."""

from __future__ import annotations

from typing import Any

from rings.errors import BadInput, Conflict, check_length
from rings.experts import Invitee
from rings.models import Ring, User
from rings.text import storable
from tournaments.actions.outcomes import learn
from tournaments.actions.runs import start_run
from tournaments.models import Outcome, Run, Settlement
from tournaments.models.runs import searchable
from tournaments.protocol.passages import passages
from tournaments.reports.report import refuse_damaged, report
from tournaments.reports.tiebreak_requests import refuse_while_awaited
from tournaments.scheduler.advance import change
from tournaments.scheduler.family import acting_on
from tournaments.scheduler.stored_runs import view_of
from tournaments.text.phrasebook import worded

MAX_NOTE = 10_000
_INHERITED_LENGTH = 24_000


def choose_position(
    run: Run, user: User | None, label: str, note: str = "", tiebreak: Run | None = None
) -> None:
    _check_open(run)
    view = view_of(run)
    labels = sorted(position.label for position in view.standing())
    if label not in labels:
        raise BadInput(f"Pick one of the positions: {', '.join(labels) or 'there are none'}.")
    chosen = {"position": label, "note": checked_note(note), "tiebreak": tiebreak}
    with acting_on(run):
        _check_open(run)
        _settle(run, user, way=Settlement.Way.CHOSEN, **chosen)
        solution = view.text_of(label)
        change(run, answer=searchable(solution.answer, solution.text))
        learn(run, user, Outcome.Source.SETTLED, label)


def pass_to_ring(run: Run, user: User | None, ring: Ring, clarification: str = "") -> Run:
    return _hand_on(run, user, ring, Settlement.Way.PASSED, clarification)


def rerun(run: Run, user: User | None, clarification: str) -> Run:
    if not clarification.strip():
        raise BadInput("Say what the Ring should do differently.")
    if not run.ring:
        raise BadInput(f"The Ring “{run.ring_name}” no longer exists. Pass this to another.")
    return _hand_on(run, user, run.ring, Settlement.Way.RERUN, clarification)


def settle_by_rerun(run: Run, user: User | None, following: Run) -> None:
    """Does nothing if the run was no Rejection, is settled already, or awaits a person."""
    with acting_on(run):
        try:
            _check_open(run)
        except BadInput:
            return
        _settle(run, user, way=Settlement.Way.RERUN, next_run=following)


def checked_note(note: str) -> str:
    note = storable(note).strip()
    check_length("A note", note, MAX_NOTE)
    return note


def check_unsettled(run: Run) -> None:
    if run.parent_id or run.kind != "tournament":
        raise BadInput("Only a Ring's own run is settled this way. A flow takes a ruling.")
    refuse_damaged(run)
    if Run.objects.get(pk=run.pk).result != "rejection":
        raise Conflict("Only a run that ended in Rejection can be settled.")
    if Settlement.objects.filter(run=run).exists():
        raise Conflict("Someone has already settled this run.")


def _hand_on(run: Run, user: User | None, ring: Ring, way: str, note: str) -> Run:
    _check_open(run)
    note = checked_note(note)
    context = {k: v for k, v in run.task.context.items() if k != "clarifications"}
    context["earlier_positions"] = worded(passages(report(run)["dissent"], _INHERITED_LENGTH))
    if said := [*run.task.context.get("clarifications", []), *filter(None, [note])]:
        context["clarifications"] = said
    task = run.task.again()
    task.context = context
    guests = list_guests(run, ring) if way == Settlement.Way.RERUN else []

    def settle(following: Run) -> None:
        with acting_on(run):
            _check_open(run)
            _settle(run, user, way=way, note=note, next_run=following)

    options: dict[str, Any] = {"owner": user, "follows_up": run.follows_up, "prepare": settle}
    options |= {"budget_usd": run.budget_usd, "budget_calls": run.budget_calls}
    return start_run(ring, task, guests=guests, depth=run.depth, **options)


def list_guests(run: Run, ring: Ring) -> list[Invitee]:
    """Those who may and would be asked again: it is the task that they were invited to."""
    seats = {seat.name: seat for seat in run.spec.seats}
    seated = {seat.neuron.email for seat in ring.seating()}
    invited = run.participants.filter(guest=True).exclude(seat__in=run.declined)
    return [
        Invitee(
            p.expert.email, p.seat, seats[p.seat].submits, seats[p.seat].judges, p.deadline_hours
        )
        for p in invited
        if p.expert and p.expert.email not in seated and ring.team.allow_guests
    ]


def _check_open(run: Run) -> None:
    check_unsettled(run)
    refuse_while_awaited(run)


def _settle(run: Run, user: User | None, **fields: Any) -> None:
    Settlement.objects.create(run=run, user=user, **fields)
    change(run)
