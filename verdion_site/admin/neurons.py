from __future__ import annotations

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest

from judging.failures import Failure
from judging.probing import probe_neuron
from rings.keys import validate_key
from rings.lineup import Member
from rings.models import Neuron, Provider
from verdion_site.admin.named import NamedAdmin


class ProviderForm(forms.ModelForm):  # type: ignore[type-arg]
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

    @admin.display(description="key")
    def key_source(self, provider: Provider) -> str:
        if provider.api_key_env:
            return f"from {provider.api_key_env}"
        return "stored" if provider.sealed_key else "none"


@admin.register(Neuron)
class NeuronAdmin(NamedAdmin):
    list_display = ["name", "kind", "detail", "provider", "team"]
    list_filter = ["kind", "team"]
    list_select_related = ["provider", "team"]
    actions = ["test"]
    fieldsets = [
        (None, {"fields": ["team", "name", "kind", "timeout_seconds"]}),
        ("For a model", {"fields": ["provider", "model", "bias", "max_tokens", "context_tokens"]}),
        ("Its price", {"fields": ["input_price", "output_price"], "classes": ["collapse"]}),
        ("For a program", {"fields": ["url", "program", "max_concurrency"]}),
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
