"""From a provider and some of its models to a Ring that can run."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from itertools import cycle

from rings.config import seat_checks
from rings.config.presets import PRESETS
from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput
from rings.models import Neuron, Provider, Ring, Seat
from rings.models.neurons import PRICE_FIELDS
from rings.text import free_name

# One for each seat of a new Ring. Four judges agree by mere taste twice as often as five.
BIASES = (
    *("", "conservative", "creative", "consistency-focused"),
    "Practical: Ask whether the reader could act on it, and what would go wrong if they did.",
)


def seat_models(provider: Provider, models: Sequence[str], ring: Ring) -> None:
    """A new Ring is filled up to a full panel, by seating models again with other biases.

    A model that the Ring already seats from this address keeps its seat, and gets the new key.
    """
    wanted = [(model, "") for model in models]
    if not ring.pk and len(models) < len(BIASES):
        wanted = list(zip(cycle(models), BIASES))
    with writing(locks.team(provider.team_id)):
        ring.save()
        address = provider.api, provider.base_url
        seated = {
            neuron.model: neuron.provider
            for neuron in (seat.neuron for seat in ring.seating())
            if neuron.provider
            and neuron.model in models
            and (neuron.provider.api, neuron.provider.base_url) == address
        }
        for known in seated.values():
            known.sealed_key, known.api_key_env = provider.sealed_key, ""
            known.sealed_headers = provider.sealed_headers or known.sealed_headers
            known.preset = provider.preset or known.preset
            known.profiles |= provider.profiles
            known.save()
        provider = _stored(provider) if {*models} - {*seated} else provider
        taken = set(provider.team.neuron_set.values_list("name", flat=True))
        for model, bias in wanted:
            if model in seated:
                continue
            name = neuron_name(model, bias, taken)
            taken.add(name)
            neuron = provider.team.neuron_set.create(
                name=name,
                kind=Neuron.Kind.MODEL,
                provider=provider,
                model=model,
                bias=bias,
                **_prices(provider, model),
            )
            Seat.objects.create(ring=ring, neuron=neuron)
        if fault := seat_checks.fault(ring, ring.seating()):
            raise BadInput(fault)


def neuron_name(model: str, bias: str, taken: Collection[str]) -> str:
    """With a preset's name, or the word in front of a colon, as in "Sceptic: Doubt each claim"."""
    named = re.match(r"\s*([\w -]{1,20}?)\s*(?::|\Z)", bias)
    name = f"{model.rpartition('/')[2][:36]} {named[1].lower() if named else ''}"
    return free_name(name.strip(), taken)


def _prices(provider: Provider, model: str) -> Mapping[str, object]:
    """A model keeps its price in a new seat, or budgets would miss its calls."""
    priced = Neuron.objects.filter(provider=provider, model=model).exclude(input_price=None)
    return priced.order_by("pk").values(*PRICE_FIELDS).last() or {}


def _stored(provider: Provider) -> Provider:
    """Connecting twice must not double the number of calls that a server gets at once."""
    known = list(provider.team.provider_set.all())
    for each in known:
        with suppress(BadInput):
            if _access(each) == _access(provider):
                each.profiles |= provider.profiles
                each.save(update_fields=["profiles"])
                return each
    provider.name = free_name(provider.name, {each.name for each in known})
    provider.save()
    return provider


def _access(provider: Provider) -> tuple[object, ...]:
    preset = PRESETS.get(provider.preset)
    sign_in = preset.sign_in if preset else ""
    return provider.api, provider.base_url, provider.key(), provider.headers(), sign_in
