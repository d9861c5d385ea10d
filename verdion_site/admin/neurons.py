from __future__ import annotations

from collections.abc import Collection
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from judging.failures import Failure
from judging.providers import prices
from judging.worker.probe import probe_neuron
from rings.access import user_of
from rings.config import price_list, profiles
from rings.config.lineup import Member
from rings.config.presets import HOSTED, PRESETS
from rings.models import Neuron, Provider
from rings.models.neurons import PRICE_FIELDS
from rings.security.headers import HeadersField
from rings.security.keys import validate_key
from tournaments.reports import sentences
from verdion_site.admin.profiles import draw_profiles
from verdion_site.admin.scoped import NamedAdmin

# What could send a task or a key elsewhere, or read the server's environment.
_ADDRESS = ["api", "base_url", "api_key_env"]
_TO_RESET = "To have Verdion find this out afresh, choose the action “Reset” in the list."


class AddressForm(forms.ModelForm):  # type: ignore[type-arg]
    def add_error(self, field: str | None, error: Any) -> None:
        """The model may ask for an address, which only a site admin's form has."""
        faults = dict(getattr(error, "error_dict", {}))
        if [faults.pop(n) for n in [*faults] if n in (*_ADDRESS, "url") and n not in self.fields]:
            super().add_error(None, "This needs an address, which only a site admin can give.")
            error = faults
        super().add_error(field, error)


class KeyForm(AddressForm):
    key = forms.CharField(
        required=False,
        validators=[validate_key],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="Stored encrypted, and never shown again. Leave it empty to keep the stored key.",
    )
    forget_key = forms.BooleanField(label="Remove the stored key", required=False)

    def clean(self) -> Any:
        given = self.cleaned_data
        if given.get("key") or given.get("forget_key"):
            self.instance.set_key(given.get("key", ""))
        return super().clean()


class ProviderForm(KeyForm):
    headers = HeadersField(
        required=False,
        help_text="One “name: value” to a line. Stored encrypted, and never shown again. Leave "
        "this empty to keep the stored headers.",
    )
    forget_headers = forms.BooleanField(label="Remove the stored headers", required=False)

    def save(self, commit: bool = True) -> Any:
        given = self.cleaned_data
        if given.get("headers") or given.get("forget_headers"):
            self.instance.set_headers(given["headers"])
        return super().save(commit)


def _withheld(request: HttpRequest, provider: Provider | None) -> list[str]:
    """What a team's admin may not change of a provider that a site admin has set up."""
    if user_of(request).is_superuser or not provider or provider.is_hosted:
        return []
    # A header can make a gateway send the task and the key elsewhere.
    names = ["headers", "forget_headers"]
    if (preset := PRESETS.get(provider.preset)) and preset.sign_in:
        names.append("forget_key")  # Without its key, it would use the server's own identity.
    return names


def _without(fieldsets: Any, names: list[str]) -> Any:
    return [
        (title, {**part, "fields": [name for name in part["fields"] if name not in names]})
        for title, part in fieldsets
    ]


def _reset(request: HttpRequest, models: Collection[tuple[Provider, str]]) -> None:
    for provider, model in models:
        profiles.reset(provider, model)
    messages.success(request, f"Reset {sentences.count(len(models), 'profile')}.")


@admin.register(Provider)
class ProviderAdmin(NamedAdmin):
    form = ProviderForm
    list_display = ["name", "api", "base_url", "key_source", "max_concurrency", "team"]
    fieldsets = [
        (None, {"fields": ["team", "name", "preset", "api", "base_url", "max_concurrency"]}),
        ("Key", {"fields": ["key", "forget_key", "api_key_env"]}),
        ("Requests", {"fields": ["headers", "forget_headers", "stream"]}),
        ("What its models support", {"fields": ["model_profiles"], "description": _TO_RESET}),
    ]
    readonly_fields = ["model_profiles"]
    actions = ["reset_profiles"]
    change_list_template = "admin/providers.html"

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if "refresh_prices" not in request.POST:
            shown = {"prices_stored_at": price_list.find_stored_at()}
            return super().changelist_view(request, shown)
        if not user_of(request).is_superuser:
            raise PermissionDenied("Only a site admin can change the list prices.")
        try:
            models = sentences.count(prices.refresh_list(), "model")
            messages.success(request, f"The list now has the prices of {models}.")
        except Failure as failure:
            messages.error(request, f"The list prices stay as they were. {failure}")
        return HttpResponseRedirect(request.path)

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        return _without(self.fieldsets, _withheld(request, obj))

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        locked = []
        if not user_of(request).is_superuser:
            locked = [*_ADDRESS, "preset"] if obj else [*_ADDRESS]
        return super().get_readonly_fields(request, obj) + locked + _withheld(request, obj)

    def formfield_for_choice_field(
        self, db_field: Any, request: HttpRequest, **options: Any
    ) -> Any:
        if db_field.name == "preset" and not user_of(request).is_superuser:
            options["choices"] = [(name, preset.label) for name, preset in HOSTED.items()]
        return super().formfield_for_choice_field(db_field, request, **options)

    @admin.display(description="profiles")
    def model_profiles(self, provider: Provider) -> str:
        neurons = Neuron.objects.filter(provider=provider.pk or 0, kind="model")
        return draw_profiles(provider, neurons.values_list("model", flat=True))

    @admin.action(description="Reset the profiles of their models")
    def reset_profiles(self, request: HttpRequest, providers: QuerySet[Provider]) -> None:
        _reset(request, [(each, model) for each in providers for model in each.profiles])

    @admin.display(description="key")
    def key_source(self, provider: Provider) -> str:
        if provider.api_key_env:
            return f"from {provider.api_key_env}"
        if provider.sealed_key:
            return "stored"
        preset = PRESETS.get(provider.preset)
        return "this server’s sign-in" if preset and preset.sign_in else "none"


@admin.register(Neuron)
class NeuronAdmin(NamedAdmin):
    form = AddressForm
    list_display = ["name", "kind", "detail", "price", "provider", "team"]
    list_filter = ["kind", *NamedAdmin.list_filter]
    list_select_related = ["provider", "team"]
    actions = ["test", "reset_profiles"]
    readonly_fields = ["profile"]
    fieldsets = [
        (None, {"fields": ["team", "name", "kind", "timeout_seconds"]}),
        ("For a model", {"fields": ["provider", "model", "bias", "sees_pictures"]}),
        ("Its price", {"fields": [*PRICE_FIELDS]}),
        ("Its thinking", {"fields": ["effort", "judging_effort"]}),
        ("Its limits", {"fields": ["max_tokens", "context_tokens", "idle_seconds"]}),
        ("What its model supports", {"fields": ["profile"], "description": _TO_RESET}),
        ("For a program", {"fields": ["url", "program", "max_concurrency"]}),
        ("For a person", {"fields": ["email"]}),
    ]

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        """An address may hold a token, so a team's admin does not even read it."""
        return _without(self.fieldsets, [] if user_of(request).is_superuser else ["url"])

    def save_model(self, request: HttpRequest, obj: Neuron, form: Any, change: bool) -> None:
        """One model often has a neuron for each bias, and nobody should have to price them all."""
        super().save_model(request, obj, form, change)
        if not (obj.provider and {*PRICE_FIELDS} & {*form.changed_data}):
            return
        before = {name: form.initial.get(name) for name in PRICE_FIELDS}
        alike = Neuron.objects.filter(provider=obj.provider, model=obj.model, **before)
        if others := alike.update(**{name: getattr(obj, name) for name in PRICE_FIELDS}):
            said = f"{sentences.count(others, 'other neuron')} of {obj.model} got this price too."
            messages.success(request, said)

    def profile(self, neuron: Neuron) -> str:
        if neuron.kind != "model" or not neuron.provider:
            return "Only a model has one."
        return draw_profiles(neuron.provider, [neuron.model])

    @admin.action(description="Reset the profiles of their models")
    def reset_profiles(self, request: HttpRequest, neurons: QuerySet[Neuron]) -> None:
        _reset(request, {(n.provider, n.model) for n in neurons.filter(kind="model") if n.provider})

    def detail(self, neuron: Neuron) -> str:
        return Member.of(neuron).detail

    @admin.display(description="price per million tokens")
    def price(self, neuron: Neuron) -> str | None:
        if neuron.kind != "model":
            return None
        if given := Member.of(neuron).prices:
            return "${:f} in, ${:f} out".format(*(price.normalize() for price in given))
        return "Not set"

    @admin.action(description="Test with one small request")
    def test(self, request: HttpRequest, neurons: QuerySet[Neuron]) -> None:
        for neuron in neurons:
            try:
                messages.success(request, f"“{neuron}”: {probe_neuron(neuron, user_of(request))}")
            except Failure as failure:
                messages.error(request, f"“{neuron}”: {failure}")
