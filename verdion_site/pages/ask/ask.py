from __future__ import annotations

from typing import Any

from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from rings.access import user_of, visitor_of
from rings.models import Flow, Ring, Team, User
from rings.text import storable
from tournaments.access import open_run
from tournaments.actions.runs import choose_form, recheck, start_run
from tournaments.files import attachments
from tournaments.kinds.convergence.rerun_plan import Plan
from tournaments.models import Task
from verdion_site.pages.ask.ask_first import add_answers, read_facts, show_facts
from verdion_site.pages.ask.check_form import CheckForm
from verdion_site.pages.ask.option_rows import add_blanks, read_option_rows, reopen_rows
from verdion_site.pages.ask.origin import read_origin
from verdion_site.pages.forms import faults_on
from verdion_site.pages.run_forms import AskForm, ConvergenceForm, make_guest_forms, read_guests


def ask(request: HttpRequest) -> HttpResponse:
    user, origin = user_of(request), read_origin(request)
    team = origin.team
    rings = list(team.askables().values())
    chosen = _find_chosen(
        rings, request.GET.get("ring"), origin.ring_name or _name_usual(team, user)
    )
    example = chosen.example if chosen and "example" in request.GET else ""
    initial = {"ring": chosen and chosen.key, "text": example} | origin.initial
    initial["depth"] = request.GET.get("depth") or initial.get("depth")
    form = AskForm(team, request.POST or None, initial=initial)
    check_form = CheckForm(request.POST or None, initial=origin.initial)
    draft = f"ask/{team.pk}/{user.pk}/{origin.key}"
    guests, facts = make_guest_forms(request.POST), read_facts(request.POST)
    if form.is_bound:
        offered, codes = (
            read_option_rows(team, request.POST),
            storable(request.POST.getlist("file")),
        )
    else:
        # The page keeps its files in its address, so that they outlive a reload as typed text does.
        offered = reopen_rows(team, origin.options, request.GET)
        codes = storable(request.GET.getlist("file", origin.files))
    if form.is_valid() and not any(row.errors for row in guests):
        given = form.cleaned_data
        task = Task(**{name: given[name] for name in ("text", "criteria", "answer_form")})
        with faults_on(form):
            check_form.fill_in(task)
            task.options = [row.text() for row in offered]
            task.option_names = [row.name for row in offered]
            origin.complete(task, request.POST)
            add_answers(task, facts)
            options = {
                "guests": read_guests(guests),
                **form.checked(),
            }
            options |= {
                "files": attachments.uploaded(team, codes),
                "follows_up": origin.follows_up,
                "use_memory": given["use_memory"],
                "depth": given["depth"],
            }
            options["test"] = form.plan()
            ring = given["ring"]
            reviews = isinstance(ring, Ring) and choose_form(ring, task) == "findings"
            options["again"] = origin.earlier_review if reviews and not options["test"] else None
            run = start_run(ring, task, owner=user, **options)
            request.session["stored_draft"] = draft
            return redirect(run)
    further = ("criteria", "answer_form", "budget_usd", "budget_calls")
    shown = {
        "form": form,
        "check_form": check_form,
        "team": team,
        "rings": rings,
        "chosen": chosen,
        **origin.shown(request.POST),
        **show_facts(facts),
        "guests": guests,
        "options": add_blanks(offered),
        "has_options": bool(offered),
        "options_shown": max(2, len(offered)),
        "attached": team.attachment_set.filter(code__in=codes[: attachments.MAX_FILES]).order_by(
            "pk"
        ),
        "tested": any(form[name].value() for name in vars(Plan())),
        "remembers": team.memory_set.exists(),
        "has_guests": any(row.is_bound for row in guests),
        "draft": draft,
        "restores": not (form.is_bound or example),
        "opened": check_form["tolerance"].value()
        or any(form[name].value() not in (None, "", "open") for name in further),
    }
    return render(request, "ask/ask.html", shown)


def check(request: HttpRequest, code: str) -> HttpResponse:
    access = open_run(visitor_of(request), code, "reads_all")
    run = access.run
    form = ConvergenceForm(run.team, request.POST or None, initial={"runs": "adaptive"})
    runs: Any = form.fields["runs"]
    runs.choices = runs.choices[1:]
    if form.is_valid():
        with faults_on(form):
            return redirect(recheck(run, form.plan(), owner=access.user, **form.checked()))
    return render(request, "ask/check.html", {"form": form, "run": run})


def _name_usual(team: Team, user: User) -> str | None:
    """Names what they asked last, passing over the starter Ring once a model has a seat."""
    asked = team.run_set.filter(owner=user, parent=None)
    if team.ring_set.filter(seats__neuron__kind="model").exists():
        starters = team.ring_set.exclude(seats__neuron__kind="model").exclude(example="")
        asked = asked.exclude(ring__in=starters)
    return asked.values_list(Coalesce("ring__name", "flow__name", "ring_name"), flat=True).last()


def _find_chosen(rings: list[Ring | Flow], key: str | None, name: str | None) -> Ring | Flow | None:
    named = (each for each in rings if (each.key == key if key else each.name == name))
    return next(named, None) or _find_newest(rings)


def _find_newest(rings: list[Ring | Flow]) -> Ring | None:
    """Prefers a Ring that is more than a part of a Stack or Cluster."""
    parts = {part for flow in rings if isinstance(flow, Flow) for part in flow.rings()}
    plain = (each for each in rings if isinstance(each, Ring))
    return max(plain, key=lambda ring: (ring not in parts, ring.pk), default=None)
