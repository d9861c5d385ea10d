"""Connect a model. The key stays in the browser's form until the end, and is never sent back."""

from __future__ import annotations

import json
import time
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect, retarget

from judging import providers
from judging.failures import Failure
from judging.worker.probe import probe_models
from rings.access import membership_of
from rings.config import connected_ring, profiles, seat_checks
from rings.config.endpoints import endpoint_of
from rings.config.presets import HOSTED, PRESETS, Preset
from rings.errors import BadInput
from rings.models import Neuron, Provider, Ring, Team
from rings.models.neurons import validate_address
from rings.security.headers import HeadersField
from rings.security.keys import validate_key
from verdion_site.pages.forms import refuse_faults

OTHER = "other"
_OTHER = {OTHER: Preset("Another compatible server", "", "", False, example="http://HOST:8000/v1")}


class ProviderForm(forms.Form):
    preset = forms.ChoiceField(label="Provider", choices=[(n, n) for n in PRESETS | _OTHER])
    api = forms.ChoiceField(label="API format", choices=Provider.Api.choices, required=False)
    base_url = forms.CharField(label="Address", max_length=500, validators=[validate_address])
    key = forms.CharField(label="Key", required=False, validators=[validate_key])
    headers = HeadersField(label="Extra headers", required=False)

    def provider(self, team: Team) -> Provider:
        refuse_faults(self)
        name, address, key = (self.cleaned_data[n] for n in ("preset", "base_url", "key"))
        preset = (PRESETS | _OTHER)[name]
        if preset.needs_key and not key and address == preset.base_url:
            raise BadInput(f"{preset.label} needs a key.")
        provider = Provider(team=team, name=name, preset=name, api=preset.api, base_url=address)
        if name == OTHER:
            provider.name, provider.preset = provider.host[:50], ""
            provider.api = self.cleaned_data["api"] or Provider.Api.OPENAI
        # A server of one's own takes calls in turn, and the wait would count against the deadline.
        provider.max_concurrency = 4 if key or preset.sign_in else 1
        provider.set_key(key)
        provider.set_headers(self.cleaned_data["headers"])
        return provider


def connect(request: HttpRequest) -> HttpResponse:
    me = membership_of(request)
    team, anywhere = me.team, me.user.is_superuser
    if not (anywhere or me.is_admin):
        raise PermissionDenied("Only an admin can connect a model.")
    if request.method != "POST":
        shown = {
            "presets": PRESETS | _OTHER if anywhere else HOSTED,
            "apis": Provider.Api.choices,
            "team": team,
        }
        return render(request, "connect/connect.html", shown)
    try:
        provider = ProviderForm(request.POST).provider(team)
        if not (anywhere or provider.is_hosted):
            raise PermissionDenied("Only a site admin can point Verdion at an address.")
        if request.POST.get("step") != "create":
            return render(request, "connect/_models.html", _show_choices(provider))
        ring, models = _choose_ring(team, request.POST), _read_models(request.POST)
        _note_listed(provider, models, request.POST)
        probe_models(provider, models, me.user)
        connected_ring.seat_models(provider, models, ring)
    except (BadInput, ValidationError) as error:
        said = " ".join(error.messages) if isinstance(error, ValidationError) else str(error)
        response = render(request, "_fault.html", {"fault": said})
        return retarget(response, "#fault") if request.POST.get("step") == "create" else response
    messages.success(request, f"The Ring “{ring}” is ready, with {ring.seats.count()} seats.")
    return HttpResponseClientRedirect(f"{reverse('ask')}?ring={ring.pk}")


def _show_choices(provider: Provider) -> dict[str, Any]:
    team = provider.team
    rings = team.ring_set.all()
    shown = {
        "rings": rings.filter(seats__neuron__kind="model").distinct(),
        "name": team.free_name("panel"),
    }
    try:
        listed = providers.describe_models(endpoint_of(provider))
    except Failure as failure:
        return shown | {"fault": str(failure)}
    models = []
    for name, facts in sorted(listed.items()):
        profile = profiles.preview(provider, name, facts)
        models.append((name, profile.pictures, profiles.describe_shutdown(profile)))
    return shown | {"models": models, "listed": json.dumps(listed)}


def _note_listed(provider: Provider, models: list[str], given: QueryDict) -> None:
    """The form carries what the provider's list said from one step to the next."""
    listed = forms.JSONField(required=False).clean(given.get("listed"))
    for model in models:
        if isinstance(listed, dict) and isinstance(facts := listed.get(model), dict):
            with profiles.changing(provider, model) as record:
                record.listed, record.listed_at = profiles.check_facts(facts), time.time()


def _choose_ring(team: Team, given: QueryDict) -> Ring:
    rings = {str(ring.pk): ring for ring in team.ring_set.all()}
    if ring := rings.get(given.get("ring", "")):
        return ring
    ring = Ring(team=team, name=given.get("name", "").strip())
    if not ring.name or ring.name in (each.name for each in rings.values()):
        raise BadInput("Give the new Ring a name that no other Ring has.")
    ring.full_clean()
    return ring


def _read_models(given: QueryDict) -> list[str]:
    named = [*given.getlist("models"), *given.get("typed", "").split(",")]
    models = list(dict.fromkeys(filter(None, map(str.strip, named))))
    if not 1 <= len(models) <= seat_checks.SIZES[-1]:
        raise BadInput(f"Choose 1 to {seat_checks.SIZES[-1]} models.")
    for model in models:
        Neuron._meta.get_field("model").run_validators(model)
    return models
