from __future__ import annotations

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from rings.access import team_of, user_of, visitor_of
from rings.forms import faults_on
from rings.models import Flow, Ring
from tournaments.access import open_run
from tournaments.follow_ups import earlier_result
from tournaments.forms import AskForm, guest_forms, guests_of
from tournaments.models import Task
from tournaments.runs import start_run


def ask(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    code = request.POST.get("follows") or request.GET.get("follows")
    earlier = open_run(visitor_of(request), code, "reads_all").run if code else None
    team = earlier.team if earlier else team_of(request)
    rings = list(team.askables().values())
    last_used = team.run_set.filter(owner=user, parent=None).values_list("ring_name", flat=True)
    chosen = _chosen(
        rings, request.GET.get("ring"), earlier.ring_name if earlier else last_used.last()
    )
    example = chosen.example if chosen and "example" in request.GET else ""
    form = AskForm(
        team, request.POST or None, initial={"ring": chosen and chosen.key, "text": example}
    )
    guests = guest_forms(request.POST)
    if form.is_valid() and not any(row.errors for row in guests):
        given = form.cleaned_data
        task = Task(**{name: given[name] for name in ("text", "criteria", "answer_form")})
        with faults_on(form):
            task.context = {"earlier_result": earlier_result(earlier)} if earlier else {}
            options = {"guests": guests_of(guests), "follows_up": earlier, **form.checked()}
            return redirect(start_run(given["ring"], task, owner=user, **options))
    further = ("criteria", "answer_form", "budget_usd", "budget_calls")
    shown = {
        "form": form,
        "team": team,
        "rings": rings,
        "earlier": earlier,
        "guests": guests,
        "has_guests": any(row.is_bound for row in guests),
        "opened": any(request.POST.get(name, "") not in ("", "open") for name in further),
    }
    return render(request, "ask/ask.html", shown)


def _chosen(rings: list[Ring | Flow], key: str | None, name: str | None) -> Ring | Flow | None:
    newest = max((r for r in rings if isinstance(r, Ring)), key=lambda r: r.pk, default=None)
    return next((r for r in rings if (r.key == key if key else r.name == name)), newest)
