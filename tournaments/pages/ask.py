from __future__ import annotations

from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from rings.access import team_of, user_of
from rings.errors import BadInput
from tournaments.forms import AskForm
from tournaments.models import Task
from tournaments.runs import start_run


def ask(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    team = team_of(user)
    rings = list(team.ring_set.annotate(size=Count("seats")).order_by("name"))
    by_id = {str(ring.pk): ring for ring in rings}
    last_used = team.run_set.filter(owner=user).values_list("ring", flat=True).last()
    newest = max(rings, key=lambda ring: ring.pk, default=None)
    chosen = by_id.get(request.GET.get("ring", str(last_used)), newest)
    example = chosen.example if chosen and "example" in request.GET else ""
    form = AskForm(team, request.POST or None, initial={"ring": chosen, "text": example})
    if form.is_valid():
        given = form.cleaned_data
        task = Task(
            text=given["text"], criteria=given["criteria"], answer_form=given["answer_form"]
        )
        try:
            return redirect(start_run(given["ring"], task, owner=user, **form.checked()))
        except BadInput as error:
            form.add_error(None, str(error))
    further = ("criteria", "answer_form", "budget_usd", "budget_calls")
    opened = any(request.POST.get(name, "") not in ("", "open") for name in further)
    return render(request, "ask/ask.html", {"form": form, "rings": rings, "opened": opened})
