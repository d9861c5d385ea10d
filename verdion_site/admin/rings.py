from __future__ import annotations

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join

from judging.estimates import estimate_runs
from rings.access import user_of
from rings.config import seat_checks
from rings.config.connected_ring import BIASES
from rings.config.ring_changes import remove_ring
from rings.experts import save_and_invite
from rings.models import Ring, Seat
from tournaments.actions.ring_copies import clone_ring, stack_from
from tournaments.intake.panels import freeze_ring
from tournaments.protocol import Spec
from tournaments.track_record.weights import explanation, weighing_of
from verdion_site.admin.scoped import NamedAdmin, Rows, Scoped
from verdion_site.pages.run.parts.trust import work_out_trust

PRESETS = {
    "quick": {"wins": 2, "rounds": 2, "revision": False},
    "standard": {"wins": 2, "rounds": 3, "revision": True},
    "rigorous": {"wins": 3, "rounds": 5, "revision": True},
}


class RingForm(forms.ModelForm):  # type: ignore[type-arg]
    preset = forms.ChoiceField(
        required=False,
        choices=[
            ("", "As set below"),
            ("quick", "2 of 2, with no revision"),
            ("standard", "2 of 3"),
            ("rigorous", "3 of 5"),
        ],
        help_text="Sets wins, rounds and revision when you save.",
    )

    def clean(self) -> dict[str, Any]:
        super().clean()
        return self.cleaned_data | PRESETS.get(self.cleaned_data.get("preset", ""), {})


class Seats(Rows):
    def fault(self, kept: list[Any]) -> str | None:
        return seat_checks.fault(self.instance, kept)


class SeatInline(Scoped, admin.TabularInline):  # type: ignore[type-arg]
    team_path = "ring__team"
    model = Seat
    formset = Seats

    def get_extra(self, request: HttpRequest, obj: Ring | None = None, **_: object) -> int:
        return 0 if obj else len(BIASES)


@admin.register(Ring)
class RingAdmin(NamedAdmin):
    form = RingForm
    list_display = ["name", "purpose", "wins", "rounds", "team"]
    inlines = [SeatInline]
    readonly_fields = ["figures"]
    actions = ["clone", "stack"]
    fieldsets = [
        (None, {"fields": ["team", "name", "purpose"]}),
        (
            "Rules",
            {"fields": ["preset", ("wins", "rounds"), "figures", "self_judging", "revision"]},
        ),
        ("The answer", {"fields": ["answer_form", "combine", "editor"]}),
        ("Investigations", {"fields": ["steps", "auditor"]}),
        ("Tools", {"fields": ["python", "judges_python", "fetch", "web", "mcp"]}),
        ("Limits", {"fields": ["on_failure", "budget_usd", "budget_calls"]}),
        ("Criteria and example task", {"fields": ["criteria", "example"], "classes": ["collapse"]}),
    ]

    def save_model(self, request: HttpRequest, obj: Ring, form: Any, change: bool) -> None:
        """A Ring is saved with its seats, below."""

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        formset.save(commit=False)  # which notes what has changed, for the history
        save_and_invite(form.instance, formset.kept(), user_of(request))

    def delete_model(self, request: HttpRequest, obj: Ring) -> None:
        remove_ring(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Ring]) -> None:
        for ring in queryset:
            remove_ring(ring)

    @admin.display(description="As last saved")
    def figures(self, edited: Ring) -> str:
        ring = Ring.objects.filter(pk=edited.pk).first()
        if not ring:
            return "Save the Ring to see its luck figure and call estimate."
        seats = ring.seating()
        if fault := seat_checks.fault(ring, seats):
            return fault
        frozen, weighing = freeze_ring(ring), weighing_of(ring)
        trust = work_out_trust(Spec.model_validate(frozen.panel.spec), ring.pk)
        lines = [
            f"Luck: coin-flip judges reach Consensus in {trust.coin.percent:.1f}% of "
            f"{trust.coin.trials} simulated runs, and judges with fixed, arbitrary tastes in "
            f"{trust.taste.percent:.1f}% of {trust.taste.trials}.",
            f"Known outcomes: its Consensus was right in {trust.right} of {trust.known}."
            if trust.known
            else "Known outcomes: nobody has marked how a Consensus of it turned out.",
            str(estimate_runs(frozen, 0)),
            explanation(weighing),
            *(
                f"{judge['name']} now weighs {judge['weight'] / 1000:g}."
                for judge in weighing.judges
                if judge["weight"] != judge["configured"]
            ),
            *seat_checks.advice(ring, seats),
        ]
        return format_html_join("", "<div>{}</div>", ((line,) for line in lines))

    @admin.action(description="Clone, with the same seats", permissions=["add"])
    def clone(self, request: HttpRequest, rings: QuerySet[Ring]) -> None:
        for ring in rings:
            messages.success(request, f"Created “{clone_ring(ring)}”.")

    @admin.action(description="Make a Stack: analysis, synthesis, evaluation", permissions=["add"])
    def stack(self, request: HttpRequest, rings: QuerySet[Ring]) -> None:
        for ring in rings:
            made = stack_from(ring)
            messages.success(
                request, f"Created the Stack “{made}”, of three Rings with these seats."
            )
