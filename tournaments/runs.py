"""What people can do to a run: start, pause, resume and cancel it."""

from __future__ import annotations

import secrets
from collections.abc import Sequence
from decimal import Decimal

from django.utils import timezone

from rings import rates, seating
from rings.errors import BadInput
from rings.experts import Invitee
from rings.lineup import Member
from rings.models import Expert, Neuron, Ring, Seat, User
from rings.text import storable
from rings.writing import writing
from tournaments import drivers, journal, protocol, spending
from tournaments.advance import advance, change, pause, still_open, wake
from tournaments.models import MAX_CRITERIA, MAX_TASK, Assignment, Event, Run, Task
from tournaments.people.attendance import await_again, renew_deadlines
from tournaments.queue import adopt
from tournaments.signals import task_proposed

# Exports carry the seed, and JavaScript reads no larger whole number exactly.
MAX_SEED = 2**53 - 1
MAX_GUESTS = 6
State = Assignment.State


def spec_of(ring: Ring, seats: Sequence[Seat], seed: int = 0, form: str = "open") -> protocol.Spec:
    """Guests, whose seats are not stored, come on top of a Ring that can run without them."""
    if fault := seating.fault(ring, [seat for seat in seats if seat.pk]):
        raise BadInput(f"The Ring “{ring}” cannot run. {fault}")
    rules = ("wins", "rounds", "self_judging", "revision")
    return protocol.Spec.model_validate(
        {name: getattr(ring, name) for name in rules}
        | {"seed": seed, "answer_form": form}
        | {
            "seats": [
                protocol.Seat(
                    name=s.neuron.name,
                    submits=s.submits,
                    judges=s.judges,
                    weight=int(s.weight * 1000),
                    person=s.neuron.kind == "human",
                    judges_heats=s.neuron.kind == "human" and s.judges_heats,
                    revises=s.neuron.kind == "human",
                )
                for s in seats
            ]
        }
    )


def with_guests(ring: Ring, guests: Sequence[Invitee]) -> list[Seat]:
    seats = ring.seating()
    if guests and not ring.team.allow_guests:
        raise BadInput("This team does not allow guests.")
    if len(guests) > MAX_GUESTS:
        raise BadInput(f"A task may have up to {MAX_GUESTS} guests.")
    for guest in guests:
        seats.append(guest.seat(ring, {seat.neuron.name for seat in seats}))
    if twice := seating.seated_twice(seats):
        raise BadInput(twice)
    return seats


def check_task(task: Task, seats: Sequence[Seat]) -> None:
    task.text, task.criteria = storable(task.text), storable(task.criteria)
    if not task.text.strip():
        raise BadInput("The task is empty.")
    for name, text, limit in (
        ("task", task.text, MAX_TASK),
        ("criteria", task.criteria, MAX_CRITERIA),
    ):
        if len(text) > limit:
            raise BadInput(f"The {name} may have up to {limit:,} characters, not {len(text):,}.")
    if task.answer_form not in Task.AnswerForm:
        forms = ", ".join(Task.AnswerForm)
        raise BadInput(f"The answer form “{task.answer_form}” is not one of: {forms}.")
    task_proposed.send(None, task=task, members=[Member.of(seat.neuron) for seat in seats])


def starts_of(team_id: int) -> str:
    """The part of the database that a start writes to. No other write can see its run yet."""
    return f"starts/{team_id}"


def start_run(
    ring: Ring,
    task: Task,
    *,
    owner: User | None = None,
    seed: int | None = None,
    ref: str = "",
    budget_usd: Decimal | None = None,
    budget_calls: int | None = None,
    guests: Sequence[Invitee] = (),
    follows_up: Run | None = None,
    rate: rates.Rate = rates.RUNS,
) -> Run:
    seats = with_guests(ring, guests)
    check_task(task, seats)
    seed = secrets.randbelow(10**9) if seed is None else seed
    if abs(seed) > MAX_SEED:
        raise BadInput(f"A seed is a whole number up to {MAX_SEED}.")
    spec = spec_of(ring, seats, seed, task.answer_form)
    if any(seat.neuron.kind == "model" for seat in seats):
        spending.refuse_past_cap(ring.team_id)
    if owner:
        rate.spend(owner.pk)
        rates.INVITATIONS.spend(owner.pk, cost=len(guests))
    with writing(starts_of(ring.team_id)):
        task.team_id = ring.team_id
        task.save()
        run = Run.objects.create(
            team_id=ring.team_id,
            owner=owner,
            task=task,
            ref=storable(ref),
            follows_up=follows_up,
            ring=ring,
            ring_name=ring.name,
            purpose=ring.purpose,
            seed=seed,
            frozen_spec=spec.model_dump(mode="json"),
            lineup={s.neuron.name: Member.of(s.neuron).model_dump(mode="json") for s in seats},
            on_failure=ring.on_failure,
            budget_usd=budget_usd or ring.budget_usd,
            budget_calls=budget_calls or ring.budget_calls,
            driver=drivers.current(),
        )
        for seat in (seat for seat in seats if seat.neuron.kind == "human"):
            run.participants.create(
                seat=seat.neuron.name,
                expert=Expert.of(ring.team_id, seat.neuron.email),
                guest=not seat.pk,
                deadline_hours=seat.deadline_hours,
            )
        journal.note(run, "started", ring=ring.name)
        advance(run)
    return run


def pause_run(run: Run, user: User | None = None) -> None:
    with writing():
        still_open(run)
        pause(run, Run.Pause.ASKED, "No new calls start until the run is resumed.", user)


def cancel_run(run: Run, user: User | None = None) -> None:
    with writing():
        still_open(run)
        unanswered = [State.OWED, State.AWAITED, State.AWAY, State.FAILED]
        run.assignments.filter(state__in=unanswered).update(state=State.DROPPED)
        change(run, status=Run.Status.CANCELLED, ended_at=timezone.now(), pause="", cause="")
        Event.objects.create(run=run, user=user, action="cancelled")
        journal.note(run, "cancelled")


def resume_run(
    run: Run,
    user: User | None = None,
    *,
    without: Sequence[str] = (),
    budget_usd: Decimal | None = None,
    budget_calls: int | None = None,
) -> None:
    """Try again whatever failed, apart from the seats to go on `without`."""
    with writing():
        still_open(run)
        if run.pause == Run.Pause.CAP:
            spending.refuse_past_cap(run.team_id)
        adopt(run)
        _set_budget(run, user, budget_usd or run.budget_usd, budget_calls or run.budget_calls)
        failed = dict(run.assignments.filter(state=State.FAILED).values_list("seat", "cause"))
        if run.pause == Run.Pause.TOO_FEW:
            removed = run.participants.filter(expert=None).values_list("seat", flat=True)
            failed |= run.without
            run.without = {seat: run.without[seat] for seat in removed if seat in run.without}
        for seat in without:
            if seat not in run.lineup:
                raise BadInput(f"This run has no “{seat}”. It seats: {', '.join(run.lineup)}.")
            run.without[seat] = failed.pop(seat, "Left out by hand.")
            Event.objects.create(run=run, user=user, action="went on without", detail=seat)
        for seat in failed:
            if seat in run.people:
                await_again(run, seat)
            else:
                _ask_again(run, user, seat)
        if run.status == Run.Status.PAUSED:
            Event.objects.create(run=run, user=user, action="resumed")
            journal.note(run, "resumed")
            renew_deadlines(run)
        fresh = {"without": run.without, "lineup": run.lineup}
        change(run, status=Run.Status.RUNNING, pause="", cause="", **fresh)
        advance(run)
        if without and run.pause == Run.Pause.TOO_FEW:
            raise BadInput(f"The run cannot go on without {', '.join(without)}. {run.cause}")
        wake(run, list(run.assignments.filter(state=State.OWED).values_list("seat", flat=True)))


def carry_on(run: Run) -> None:
    """Take over from a driver that has died."""
    if run.status == Run.Status.RUNNING and not drivers.is_alive(run.driver):
        with writing():
            run.refresh_from_db()
            adopt(run)


def _set_budget(run: Run, user: User | None, usd: Decimal, calls: int) -> None:
    if (usd, calls) != (run.budget_usd, run.budget_calls):
        change(run, budget_usd=usd, budget_calls=calls)
        detail = f"${usd:.2f} or {calls:,} calls"
        Event.objects.create(run=run, user=user, action="set the budget to", detail=detail)


def _ask_again(run: Run, user: User | None, seat: str) -> None:
    """With the neuron's present settings, since a wrong one may be why it failed."""
    before = run.member(seat)
    neuron = Neuron.objects.exclude(kind="human").filter(pk=before.neuron_id or 0).first()
    if neuron and (member := Member.of(neuron)) != before:
        run.lineup[seat] = member.model_dump(mode="json")
        Event.objects.create(run=run, user=user, action="took up new settings for", detail=seat)
    now = timezone.now()
    run.assignments.filter(seat=seat, state__in=[State.FAILED, State.OWED]).update(
        state=State.OWED,
        lane=run.lineup[seat]["lane"],
        slots=run.lineup[seat]["slots"],
        due_at=now,
        since=now,
        failures=0,
        cause="",
        repair={},
    )
