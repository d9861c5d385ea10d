"""What a run is likely to take, and who will see its text. The Ask page loads this."""

from __future__ import annotations

from decimal import Decimal

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from judging.prices import price
from judging.providers import Endpoint, Exchange
from rings import seating
from rings.access import team_of, user_of
from rings.lineup import Member
from rings.models import Neuron
from tournaments.forms import BudgetForm
from tournaments.protocol.luck import estimate, luck
from tournaments.runs import spec_of

# Assumed tokens (read besides the task, written) for each kind of work, with solutions of 700.
_TOKENS = {"submit": (250, 700), "revise": (2100, 400), "judge": (1900, 200)}
_CHARACTERS_A_TOKEN = 4


@require_POST
def forecast(request: HttpRequest) -> HttpResponse:
    rings = {str(ring.pk): ring for ring in team_of(user_of(request)).ring_set.all()}
    if not (ring := rings.get(request.POST.get("ring", ""))):
        return HttpResponse()
    seats = ring.seating()
    if fault := seating.fault(ring, seats):
        return render(request, "ask/_forecast.html", {"ring": ring, "fault": fault})
    spec, neurons = spec_of(ring, seats), {seat.neuron.name: seat.neuron for seat in seats}
    calls = estimate(spec)
    length = len(request.POST.get("text", "")) + len(request.POST.get("criteria", ""))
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
        "places": sorted({neuron.place for neuron in neurons.values()}),
        "cautions": seating.cautions(ring, seats),
    }
    return render(request, "ask/_forecast.html", shown)


def _price(neuron: Neuron, work: str, length: int) -> Decimal | None:
    if neuron.kind != "model" or not (provider := neuron.provider):
        return Decimal(0)
    read, written = _TOKENS[work]
    usage = Exchange(input_tokens=read + length // _CHARACTERS_A_TOKEN, output_tokens=written)
    endpoint = Endpoint(provider.api, provider.base_url, preset=provider.preset)
    return price(endpoint, neuron.model, usage, Member.of(neuron).prices)
