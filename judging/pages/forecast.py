"""What a run is likely to take, and who will see its text. The Ask page loads this."""

from __future__ import annotations

from dataclasses import replace
from decimal import Decimal

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from judging.prices import price
from judging.providers import Endpoint, Exchange
from rings import seating
from rings.access import team_of, visitor_of
from rings.errors import BadInput
from rings.lineup import Member
from rings.models import Neuron
from tournaments import spending
from tournaments.access import open_run
from tournaments.follow_ups import earlier_result
from tournaments.forms import BudgetForm, guest_forms, guests_of
from tournaments.protocol.luck import estimate, luck
from tournaments.runs import spec_of, with_guests

# Assumed tokens (read besides the task, written) for each kind of work, with solutions of 700.
_TOKENS = {"submit": (250, 700), "revise": (2100, 400), "judge": (1900, 200)}
_CHARACTERS_A_TOKEN = 4


@require_POST
def forecast(request: HttpRequest) -> HttpResponse:
    rings = {str(ring.pk): ring for ring in team_of(request).ring_set.all()}
    if not (ring := rings.get(request.POST.get("ring", ""))):
        return HttpResponse()
    guests = guests_of(guest_forms(request.POST))
    length = len(request.POST.get("text", "")) + len(request.POST.get("criteria", ""))
    try:
        # Under one name, or every letter typed would simulate the Ring afresh.
        seats = with_guests(ring, [replace(guest, name="guest") for guest in guests])
        spec = spec_of(ring, seats)
        if code := request.POST.get("follows"):
            length += len(str(earlier_result(open_run(visitor_of(request), code, "reads_all").run)))
    except BadInput as fault:
        return render(request, "ask/_forecast.html", {"fault": fault})
    calls, neurons = estimate(spec), {seat.neuron.name: seat.neuron for seat in seats}
    cost, unpriced = Decimal(0), set()
    for (name, work), times in calls.by_seat.items():
        if (each := _price(neurons[name], work, length)) is None:
            unpriced.add(neurons[name].model)
        else:
            cost += each * Decimal(times)
    budget = BudgetForm(request.POST)
    budget.is_valid()
    shown = {
        **{name: budget.cleaned_data.get(name) or getattr(ring, name) for name in budget.fields},
        "ring": ring,
        "calls": calls,
        "cost": cost,
        "unpriced": sorted(unpriced),
        "luck": luck(spec),
        "places": sorted({n.place for n in neurons.values() if n.kind != "human"}),
        "people": [seat for seat in seats if seat.neuron.kind == "human"],
        "cautions": seating.cautions(ring, seats),
        "capped": (cost or unpriced) and spending.cap_reached(ring.team_id),
    }
    return render(request, "ask/_forecast.html", shown)


def _price(neuron: Neuron, work: str, length: int) -> Decimal | None:
    if neuron.kind != "model" or not (provider := neuron.provider):
        return Decimal(0)
    read, written = _TOKENS[work]
    usage = Exchange(input_tokens=read + length // _CHARACTERS_A_TOKEN, output_tokens=written)
    endpoint = Endpoint(provider.api, provider.base_url, preset=provider.preset)
    return price(endpoint, neuron.model, usage, Member.of(neuron).prices)
