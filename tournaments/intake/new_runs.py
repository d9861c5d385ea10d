"""Make a run's rows: a root's from what is frozen for it, and a child's from its root's."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

from rings.config.lineup import Member
from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput, check_length
from rings.experts import refuse_inactive
from rings.models import Expert, Ring, Seat, Team, User
from rings.models.rings import MAX_BUDGET_CALLS, MAX_BUDGET_USD, AnswerForm
from rings.security import rates
from rings.text import storable
from tournaments.depths import STANDARD
from tournaments.files import attachments, review_parts
from tournaments.intake import checks
from tournaments.intake.options import checked_options, with_options
from tournaments.intake.panels import Frozen, Panel
from tournaments.kinds.registry import KINDS
from tournaments.models import MAX_CRITERIA, MAX_TASK, Run, Task
from tournaments.protocol import RULES
from tournaments.scheduler import drivers, family, journal, search_words, usage
from tournaments.scheduler.advance import advance, step
from tournaments.signals import task_proposed

# Exports carry the seed, and JavaScript reads no larger whole number exactly.
MAX_SEED = 2**53 - 1


def check_task(task: Task, seats: Sequence[Seat]) -> None:
    task.text, task.criteria = storable(task.text), storable(task.criteria)
    if not task.text.strip():
        raise BadInput("The task is empty.")
    check_length("The task", task.text, MAX_TASK)
    check_length("The criteria", task.criteria, MAX_CRITERIA)
    task.answer_form = task.answer_form or AnswerForm.OPEN.value
    if task.answer_form not in AnswerForm:
        forms = ", ".join(AnswerForm)
        raise BadInput(f"The answer form “{task.answer_form}” is not one of: {forms}.")
    task.options = checked_options(task.options)
    checks.tidy(task)
    task_proposed.send(None, task=task, members=[Member.of(seat.neuron) for seat in seats])


def start(
    team: Team,
    frozen: Frozen,
    task: Task,
    *,
    owner: User | None = None,
    seed: int | None = None,
    ref: str = "",
    budget_usd: Decimal | None = None,
    budget_calls: int | None = None,
    rate: rates.Rate = rates.RUNS,
    prepare: Callable[[Run], object] | None = None,
    **fields: Any,
) -> Run:
    """`prepare` stores whatever else the run needs for its first step."""
    seats = {seat.neuron.name: seat for seat in frozen.seats}
    seed = secrets.randbelow(10**9) if seed is None else seed
    if abs(seed) > MAX_SEED:
        raise BadInput(f"A seed is a whole number up to {MAX_SEED}.")
    if any(seat.neuron.kind == "model" for seat in seats.values()):
        usage.refuse_past_cap(team.pk)
    if owner:
        rate.spend(owner.pk)
        rates.INVITATIONS.spend(owner.pk, cost=sum(not seat.neuron.pk for seat in seats.values()))
    with writing(locks.team(team.pk)):
        run = _create(
            frozen.panel,
            task,
            seed,
            rules=RULES,
            team_id=team.pk,
            owner=owner,
            ref=storable(ref),
            lineup={n: Member.of(s.neuron).model_dump(mode="json") for n, s in seats.items()},
            panels={name: part.model_dump() for name, part in frozen.parts.items()},
            budget_usd=budget_usd or min(frozen.budget_usd, MAX_BUDGET_USD),
            budget_calls=budget_calls or min(frozen.budget_calls, MAX_BUDGET_CALLS),
            driver=drivers.current(),
            **fields,
        )
        attachments.keep_for(task)
        for seat in seats.values():
            if seat.neuron.kind == "human":
                _seat_person(team, run, seat)
        if prepare:
            prepare(run)
        advance(run)
    return run


def panel_of(run: Run, name: str) -> Panel:
    return Panel.model_validate(family.root_of(run).panels[name])


def spawn(parent: Run, key: str, panel: Panel, task: Task, seed: int, **fields: Any) -> Run:
    """Starts a child. If nobody is left to ask, it has ended by the time that this returns."""
    root = family.row(parent.family)
    seats = list(root.lineup) if KINDS[panel.kind].leads else panel.seats
    shared = ("team_id", "owner_id", "budget_usd", "budget_calls", "driver", "pause", "cause")
    child = _create(
        panel,
        task,
        seed,
        parent_id=parent.pk,
        root_id=root.pk,
        key=key,
        lineup={seat: root.lineup[seat] for seat in seats},
        without={seat: why for seat, why in root.without.items() if seat in seats},
        declined=[seat for seat in root.declined if seat in seats],
        **{name: getattr(root, name) for name in (*shared, "status", "rules", "bulk")},
        **fields,
    )
    for person in root.participants.filter(seat__in=child.people):
        # Closed, since it is the root's end that they are told of.
        person.pk, person.run, person.closed, person.letter = None, child, True, None
        person.deadline_hours = panel.deadlines.get(person.seat, person.deadline_hours)
        person.save()
    step(child)
    return child


def _seat_person(team: Team, run: Run, seat: Seat) -> None:
    refuse_inactive(team, seat.neuron.email)
    run.participants.create(
        seat=seat.neuron.name,
        expert=Expert.of(team.pk, seat.neuron.email),
        guest=not seat.pk,
        deadline_hours=seat.deadline_hours,
    )


def _create(panel: Panel, task: Task, seed: int, **fields: Any) -> Run:
    task.team_id = fields["team_id"]
    task.save()
    subject = dict(fields.pop("subject", {}))
    if panel.cautions:
        subject["cautions"] = panel.cautions
    if panel.depth != STANDARD:
        subject["depth"] = panel.depth
    # A Ring can be deleted while a run still has children to start on it.
    gone = "parent_id" in fields and not Ring.objects.filter(pk=panel.ring_id or 0).exists()
    settled = {"seed": seed, "answer_form": task.answer_form, "rules": fields["rules"]}
    if task.tolerance:
        settled["tolerance"] = task.tolerance
    if task.option_checks and panel.kind == "tournament":
        settled["option_checks"] = task.option_checks
    if task.answer_form == "findings" and panel.kind == "tournament":
        members = {seat: Member.model_validate(fields["lineup"][seat]) for seat in panel.seats}
        settled |= review_parts.share_out(members, task.files)
    run = Run.objects.create(
        task=task,
        kind=panel.kind,
        subject=subject,
        ring_id=None if gone else panel.ring_id,
        flow_id=None if "parent_id" in fields else panel.flow_id,
        ring_name=panel.name,
        words="" if "parent_id" in fields else search_words.gather_given(task),
        purpose=panel.purpose,
        seed=seed,
        frozen_spec=with_options(panel, task.options) | settled,
        on_failure=panel.on_failure,
        **fields,
    )
    journal.note(run, "started", ring=panel.name)
    return run
