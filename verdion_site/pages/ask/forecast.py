"""What a run is likely to take, and who will see its text. The Ask page loads this."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from judging.checks.vetting import proofread
from judging.estimates import Estimate, align_depths, estimate_runs
from judging.neurons.python import check_task
from rings.access import team_of, visitor_of
from rings.config import seat_checks
from rings.config.lineup import Member
from rings.errors import BadInput
from rings.experts import Invitee
from rings.models import Flow, Ring, Team
from rings.text import storable
from tournaments.access import open_run
from tournaments.actions.runs import asked_in, choose_form, freeze_asked
from tournaments.depths import DEPTHS, STANDARD, Depth, depth_named
from tournaments.files import attachments
from tournaments.files.allowances import allowance_of
from tournaments.intake.checks import checked_source
from tournaments.intake.options import with_options
from tournaments.intake.panels import Frozen, freeze
from tournaments.models import Run, Task
from tournaments.protocol import Spec
from tournaments.protocol.rules3.imagined import stand_ins
from tournaments.protocol.spec import MAX_OPTIONS
from tournaments.reports.pictures import count_in
from tournaments.scheduler import usage
from verdion_site.pages.ask.check_form import CheckForm
from verdion_site.pages.ask.forecast_text import draw_forecast
from verdion_site.pages.ask.option_rows import read_option_rows
from verdion_site.pages.ask.origin import read_origin
from verdion_site.pages.ask.tool_notes import describe_tools
from verdion_site.pages.run.parts.trust import Trust, work_out_trust
from verdion_site.pages.run_forms import BudgetForm, ConvergenceForm, make_guest_forms, read_guests


@require_POST
def forecast(request: HttpRequest) -> HttpResponse:
    team, given = team_of(request), request.POST
    form, guests = ConvergenceForm(team, given), _read_guests(given)
    form.is_valid()
    length = len(given.get("text", "")) + len(given.get("criteria", ""))
    if code := given.get("like"):
        return _forecast_again(request, open_run(visitor_of(request), code, "reads_all").run)
    checks = given.get("checks")
    first = open_run(visitor_of(request), checks, "reads_all").run if checks else None
    try:
        ring = asked_in(first) if first else form.askables.get(given.get("ring", ""))
        if not ring:
            return HttpResponse()
        plan = form.plan()
        depth = first.depth if first else depth_named(given.get("depth", ""))
        frozen = {
            each: freeze_asked(ring, plan, guests, each, bool(first))
            for each in _list_depths(given) or [depth]
        }
        files = (
            first.task.files
            if first
            else attachments.manifest(attachments.uploaded(team, storable(given.getlist("file"))))
        )
        checked = first.task if first else Task()
        if not first:
            CheckForm(given).fill_in(checked)
        length += 0 if checked.hide_check else len(checked.check_source)
        length += read_origin(request).length(given)
    except BadInput as fault:
        return render(
            request, "ask/_forecast.html", {"fault": fault, "by_depth": _list_depths(given)}
        )
    criteria = "" if first or given.get("criteria", "").strip() else ring.criteria
    length += len(criteria)
    length += len(first.task.text) if first else 0
    offered = [row.length for row in read_option_rows(team, given)][:MAX_OPTIONS]
    offered = [*map(len, first.task.options)] if first else offered
    options = offered if len(offered) > 1 else []
    typed = Task(text=given.get("text", ""), criteria=given.get("criteria", ""))
    links = len((first.task if first else typed).links)
    has_check, pictures = bool(checked.check_source.strip()), count_in(files)
    estimate = partial(
        estimate_runs,
        length=length,
        known=bool(first),
        options=options,
        links=links,
        checked=has_check,
        form=first.task.answer_form if first else given.get("answer_form", ""),
    )
    estimates = {each: estimate(frozen[each], files=files, pictures=pictures) for each in frozen}
    estimates = align_depths(estimates, lambda each: estimate(frozen[each], learns=False))
    shown = show_outlook(request, team, frozen[depth], estimates[depth])
    shown["by_depth"] = _list_depths(given) and estimates
    shown["criteria"] = criteria
    shown |= describe_tools(team, frozen[depth], links, bool(files), bool(options))
    shown["pictures"] = pictures
    shown["check"] = checked if has_check else None
    shown["check_fault"] = _find_fault(checked.check_source) if has_check else ""
    shown["options"] = len(offered)
    if files:
        shown |= _sort_files(frozen[depth], files)
        without = estimate(frozen[depth], learns=False)
        shown["files_cost"] = estimates[depth].agreeing.cost - without.agreeing.cost
    shown["in_parts"] = not has_check and _reviews(ring, given)
    shown["no_steps"] = isinstance(ring, Ring) and not ring.steps
    shown["compares_memory"] = plan and team.memory_set.exists()
    shown["example"] = "" if first else ring.example
    if isinstance(ring, Ring):
        shown["cautions"] += seat_checks.cautions(ring, frozen.get(STANDARD, frozen[depth]).seats)
    else:
        shown["flow"] = ring
    return draw_forecast(request, shown)


@require_POST
def draw_luck(request: HttpRequest) -> HttpResponse:
    """Draws the luck of the Ring that answers. A test or a review has none.

    The forecast names faults.
    Simulations take seconds, so the chosen depth comes first, and then asks for `?every` one.
    """
    team, given = team_of(request), request.POST
    form = ConvergenceForm(team, given)
    form.is_valid()
    asked = form.askables.get(given.get("ring", ""))
    shown: dict[str, Any] = {"by_depth": _list_depths(given)}
    if asked and not form.plan() and not _reviews(asked, given):
        with suppress(BadInput):
            if "every" in request.GET:
                shown = {"by_depth": {each: _work_out_trust(asked, given, each) for each in DEPTHS}}
            else:
                shown = {
                    "trust": _work_out_trust(asked, given, depth_named(given.get("depth", "")))
                }
                shown["last"] = isinstance(asked, Flow) and asked.rings()[-1]
    return render(request, "ask/_luck.html", shown)


def _reviews(asked: Ring | Flow, given: QueryDict) -> bool:
    options = [row.name for row in read_option_rows(asked.team, given)]
    task = Task(answer_form=given.get("answer_form", ""), options=options)
    return choose_form(asked, task) == "findings"


def _sort_files(frozen: Frozen, files: list[attachments.File]) -> dict[str, list[str]]:
    """Say which files every machine gets whole, and which machines have to search the rest."""
    neurons = [seat.neuron for seat in frozen.seats if seat.neuron.kind != "human"]
    whole = {each.name: allowance_of(Member.of(each), files).whole for each in neurons}
    names = [file["name"] for file in files]
    searched = [name for name in names if any(name not in own for own in whole.values())]
    searching = [seat for seat, own in whole.items() if len(own) < len(names)]
    return {
        "whole": [name for name in names if name not in searched],
        "searched": searched,
        "searching": searching if len(searching) < len(whole) else [],
    }


def _work_out_trust(asked: Ring | Flow, given: QueryDict, depth: Depth) -> Trust:
    frozen = freeze(asked, _read_guests(given), depth)
    panel = frozen.parts[asked.rings()[-1].name] if isinstance(asked, Flow) else frozen.panel
    offered = min(len(read_option_rows(asked.team, given)), MAX_OPTIONS)
    spec = Spec.model_validate(with_options(panel, stand_ins(offered if offered > 1 else 0)))
    return work_out_trust(spec, frozen.panel.ring_id)


def _list_depths(given: QueryDict) -> dict[Depth, None]:
    """Lists the depths that the form has places for, as yet without figures."""
    return dict.fromkeys(DEPTHS if "depth" in given else ())


def _find_fault(check: str) -> str:
    try:
        proofread(checked_source(check))
    except BadInput as fault:
        return str(fault)
    return ""


def _forecast_again(request: HttpRequest, like: Run) -> HttpResponse:
    """Gives one line, for a Rejection that is run again or passed on."""
    ring, task = like.team.askables().get(request.POST.get("ring", "")), like.task
    if not ring:
        return HttpResponse()
    try:
        frozen = freeze(ring, depth=like.depth)
        check_task(task, [Member.of(seat.neuron) for seat in frozen.seats])
    except BadInput as fault:
        return HttpResponse(format_html('<span class="fault">{}</span>', fault))
    length = len(task.text + task.criteria)
    options = [*map(len, task.options)]
    estimate = estimate_runs(
        frozen,
        length,
        files=task.files,
        options=options,
        pictures=count_in(task.files),
        links=len(task.links),
        checked=bool(task.check_source),
        form=task.answer_form,
    )
    shown = show_outlook(request, like.team, frozen, estimate)
    return render(request, "ask/_outlook.html", shown | {"like": like})


def _read_guests(given: QueryDict) -> list[Invitee]:
    """All guests get one name, or every letter typed would simulate the Ring afresh."""
    return [replace(guest, name="guest") for guest in read_guests(make_guest_forms(given))]


def show_outlook(
    request: HttpRequest, team: Team, frozen: Frozen, estimate: Estimate
) -> dict[str, Any]:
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
        "capped": estimate.agreeing.cost and usage.cap_reached(team.pk),
    }
