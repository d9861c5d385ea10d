"""What a run is likely to take, and who will see its text. The Ask page loads this."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from judging.estimates import Estimate, estimate_runs
from rings import seating
from rings.access import team_of, visitor_of
from rings.errors import BadInput
from rings.models import Ring, Team
from tournaments import spending
from tournaments.access import open_run
from tournaments.follow_ups import earlier_result
from tournaments.forms import BudgetForm, guest_forms, guests_of
from tournaments.panels import Frozen, freeze
from tournaments.protocol import Spec
from tournaments.protocol.luck import luck


@require_POST
def forecast(request: HttpRequest) -> HttpResponse:
    team = team_of(request)
    if not (ring := team.askables().get(request.POST.get("ring", ""))):
        return HttpResponse()
    guests = guests_of(guest_forms(request.POST))
    length = len(request.POST.get("text", "")) + len(request.POST.get("criteria", ""))
    try:
        # Under one name, or every letter typed would simulate the Ring afresh.
        frozen = freeze(ring, [replace(guest, name="guest") for guest in guests])
        if code := request.POST.get("follows"):
            length += len(str(earlier_result(open_run(visitor_of(request), code, "reads_all").run)))
    except BadInput as fault:
        return render(request, "ask/_forecast.html", {"fault": fault})
    shown = outlook(request, team, frozen, estimate_runs(frozen, length))
    shown["example"] = ring.example
    if isinstance(ring, Ring):
        shown["cautions"] += seating.cautions(ring, frozen.seats)
        shown["luck"] = luck(Spec.model_validate(frozen.panel.spec))
    else:
        shown["flow"] = ring
    return render(request, "ask/_forecast.html", shown)


def outlook(request: HttpRequest, team: Team, frozen: Frozen, estimate: Estimate) -> dict[str, Any]:
    budget = BudgetForm(request.POST)
    budget.is_valid()
    neurons = [seat.neuron for seat in frozen.seats]
    return {
        **{name: budget.cleaned_data.get(name) or getattr(frozen, name) for name in budget.fields},
        "estimate": estimate,
        "unpriced": sorted(estimate.unpriced),
        "places": sorted({neuron.place for neuron in neurons if neuron.kind != "human"}),
        "people": [seat for seat in frozen.seats if seat.neuron.kind == "human"],
        "cautions": [*frozen.panel.cautions],
        "capped": (estimate.cost or estimate.unpriced) and spending.cap_reached(team.pk),
    }
