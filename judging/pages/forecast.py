"""What a run is likely to take, and who will see its text. The Ask page loads this."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.html import escape
from django.views.decorators.http import require_POST

from judging.estimates import Estimate, estimate_runs
from rings.access import team_of, visitor_of
from rings.config import seat_checks
from rings.config.lineup import Member
from rings.errors import BadInput
from rings.experts import Invitee
from rings.models import Ring, Team
from rings.text import storable
from tournaments.access import open_run
from tournaments.actions.runs import asked_in
from tournaments.files import attachments
from tournaments.intake.follow_ups import earlier_result
from tournaments.intake.options import stand_ins, with_options
from tournaments.intake.panels import Frozen, freeze
from tournaments.kinds.convergence.rerun_plan import freeze_test
from tournaments.models import Run
from tournaments.pages.forms import BudgetForm, ConvergenceForm, guest_forms, guests_of
from tournaments.pages.parts.option_rows import option_rows
from tournaments.pages.parts.trust import trust_in
from tournaments.protocol import Spec
from tournaments.protocol.spec import MAX_OPTIONS
from tournaments.reports.pictures import count_in
from tournaments.scheduler import usage


@require_POST
def forecast(request: HttpRequest) -> HttpResponse:
    team, given = team_of(request), request.POST
    form, guests = ConvergenceForm(team, given), _guests(given)
    form.is_valid()
    length = len(given.get("text", "")) + len(given.get("criteria", ""))
    if code := given.get("like"):
        return _going_on(request, open_run(visitor_of(request), code, "reads_all").run)
    checks = given.get("checks")
    first = open_run(visitor_of(request), checks, "reads_all").run if checks else None
    try:
        ring = asked_in(first) if first else form.askables.get(given.get("ring", ""))
        if not ring:
            return HttpResponse()
        plan = form.plan()
        frozen = freeze_test(ring, plan, guests, bool(first)) if plan else freeze(ring, guests)
        files = (
            first.task.files
            if first
            else attachments.manifest(attachments.uploaded(team, storable(given.getlist("file"))))
        )
        if code := given.get("follows"):
            length += len(str(earlier_result(open_run(visitor_of(request), code, "reads_all").run)))
    except BadInput as fault:
        return render(request, "ask/_forecast.html", {"fault": fault})
    length += sum(len(file["text"] or "") for file in files) + (
        len(first.task.text) if first else 0
    )
    offered = [row.length for row in option_rows(team, given)][:MAX_OPTIONS]
    offered = [*map(len, first.task.options)] if first else offered
    options = offered if len(offered) > 1 else []
    estimate = estimate_runs(
        frozen,
        length,
        looks=bool(files),
        known=bool(first),
        options=options,
        pictures=count_in(files),
    )
    shown = outlook(request, team, frozen, estimate)
    shown["pictures"] = count_in(files)
    shown["options"] = len(offered)
    # Whether a file goes whole depends on the others, so only the whole form can tell.
    shown["whole"] = [file["name"] for file in files if file["text"]]
    shown["searched"] = [file["name"] for file in files if not file["text"]]
    shown["no_steps"] = isinstance(ring, Ring) and not ring.steps
    shown["compares_memory"] = plan and team.memory_set.exists()
    shown["example"] = "" if first else ring.example
    if isinstance(ring, Ring):
        shown["cautions"] += seat_checks.cautions(ring, frozen.seats)
    else:
        shown["flow"] = ring
    return render(request, "ask/_forecast.html", shown)


@require_POST
def luck(request: HttpRequest) -> HttpResponse:
    """Empty unless one Ring is to make one run. Faults are for the forecast to tell."""
    team, given = team_of(request), request.POST
    form = ConvergenceForm(team, given)
    form.is_valid()
    ring = form.askables.get(given.get("ring", ""))
    if not isinstance(ring, Ring) or form.plan():
        return HttpResponse()
    try:
        panel = freeze(ring, _guests(given)).panel
    except BadInput:
        return HttpResponse()
    offered = min(len(option_rows(team, given)), MAX_OPTIONS)
    spec = Spec.model_validate(with_options(panel, stand_ins(offered if offered > 1 else 0)))
    return render(request, "ask/_luck.html", {"trust": trust_in(spec, ring.pk)})


def _going_on(request: HttpRequest, like: Run) -> HttpResponse:
    """One line, for a Rejection that is run again or passed on."""
    ring, task = like.team.askables().get(request.POST.get("ring", "")), like.task
    if not ring:
        return HttpResponse()
    try:
        frozen = freeze(ring)
    except BadInput as fault:
        return HttpResponse(escape(fault))
    length = len(task.text + task.criteria) + sum(len(file["text"] or "") for file in task.files)
    options = [*map(len, task.options)]
    estimate = estimate_runs(
        frozen, length, looks=bool(task.files), options=options, pictures=count_in(task.files)
    )
    shown = outlook(request, like.team, frozen, estimate)
    return render(request, "ask/_outlook.html", shown | {"like": like})


def _guests(given: QueryDict) -> list[Invitee]:
    """Under one name, or every letter typed would simulate the Ring afresh."""
    return [replace(guest, name="guest") for guest in guests_of(guest_forms(given))]


def outlook(request: HttpRequest, team: Team, frozen: Frozen, estimate: Estimate) -> dict[str, Any]:
    budget = BudgetForm(request.POST)
    budget.is_valid()
    neurons = [seat.neuron for seat in frozen.seats]
    machines = {each.name: Member.of(each) for each in neurons if each.kind != "human"}
    return {
        **{name: budget.cleaned_data.get(name) or getattr(frozen, name) for name in budget.fields},
        "estimate": estimate,
        "unpriced": sorted(estimate.unpriced),
        "places": sorted({neuron.place for neuron in neurons if neuron.kind != "human"}),
        "seeing": [name for name, member in machines.items() if member.sees_pictures],
        "unseeing": [name for name, member in machines.items() if not member.sees_pictures],
        "people": [seat for seat in frozen.seats if seat.neuron.kind == "human"],
        "cautions": [*frozen.panel.cautions],
        "capped": (estimate.cost or estimate.unpriced) and usage.cap_reached(team.pk),
    }
