from __future__ import annotations

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest

from judging.failures import Failure
from judging.worker.probe import probe_neuron
from rings.access import user_of
from rings.config.lineup import Member
from rings.config.presets import HOSTED
from rings.models import Neuron, Provider
from rings.security.keys import validate_key
from verdion_site.admin.scoped import NamedAdmin

# What could send a task or a key elsewhere, or read the server's environment.
_ADDRESS = ["api", "base_url", "api_key_env"]


class AddressForm(forms.ModelForm):  # type: ignore[type-arg]
    def add_error(self, field: str | None, error: Any) -> None:
        """The model may ask for an address, which only a site admin's form has."""
        faults = dict(getattr(error, "error_dict", {}))
        if [faults.pop(n) for n in [*faults] if n in (*_ADDRESS, "url") and n not in self.fields]:
            super().add_error(None, "This needs an address, which only a site admin can give.")
            error = faults
        super().add_error(field, error)


class ProviderForm(AddressForm):
    key = forms.CharField(
        required=False,
        validators=[validate_key],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="Stored encrypted, and never shown again. Leave it empty to keep the stored key.",
    )
    forget_key = forms.BooleanField(label="Remove the stored key", required=False)

    def save(self, commit: bool = True) -> Any:
        if self.cleaned_data["key"] or self.cleaned_data["forget_key"]:
            self.instance.set_key(self.cleaned_data["key"])
        return super().save(commit)


@admin.register(Provider)
class ProviderAdmin(NamedAdmin):
    form = ProviderForm
    list_display = ["name", "api", "base_url", "key_source", "max_concurrency", "team"]
    fieldsets = [
        (None, {"fields": ["team", "name", "preset", "api", "base_url", "max_concurrency"]}),
        ("Key", {"fields": ["key", "forget_key", "api_key_env"]}),
    ]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        locked = []
        if not user_of(request).is_superuser:
            locked = [*_ADDRESS, "preset"] if obj else [*_ADDRESS]
        return super().get_readonly_fields(request, obj) + locked

    def formfield_for_choice_field(
        self, db_field: Any, request: HttpRequest, **options: Any
    ) -> Any:
        if db_field.name == "preset" and not user_of(request).is_superuser:
            options["choices"] = [(name, preset.label) for name, preset in HOSTED.items()]
        return super().formfield_for_choice_field(db_field, request, **options)

    @admin.display(description="key")
    def key_source(self, provider: Provider) -> str:
        if provider.api_key_env:
            return f"from {provider.api_key_env}"
        return "stored" if provider.sealed_key else "none"


@admin.register(Neuron)
class NeuronAdmin(NamedAdmin):
    form = AddressForm
    list_display = ["name", "kind", "detail", "provider", "team"]
    list_filter = ["kind", *NamedAdmin.list_filter]
    list_select_related = ["provider", "team"]
    actions = ["test"]
    fieldsets = [
        (None, {"fields": ["team", "name", "kind", "timeout_seconds"]}),
        ("For a model", {"fields": ["provider", "model", "bias", "max_tokens", "context_tokens"]}),
        ("Its price", {"fields": ["input_price", "output_price"], "classes": ["collapse"]}),
        ("For a program", {"fields": ["url", "program", "max_concurrency"]}),
        ("For a person", {"fields": ["email"]}),
    ]

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        """An address may hold a token, so a team's admin does not even read it."""
        if user_of(request).is_superuser:
            return self.fieldsets
        return [
            (title, {**part, "fields": [name for name in part["fields"] if name != "url"]})
            for title, part in self.fieldsets
        ]

    def detail(self, neuron: Neuron) -> str:
        return Member.of(neuron).detail

    @admin.action(description="Test with one small request")
    def test(self, request: HttpRequest, neurons: QuerySet[Neuron]) -> None:
        for neuron in neurons:
            try:
                messages.success(request, f"“{neuron}”: {probe_neuron(neuron)}")
            except Failure as failure:
                messages.error(request, f"“{neuron}”: {failure}")
