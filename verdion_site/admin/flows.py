from __future__ import annotations

from typing import Any

from django import forms
from django.contrib import admin
from django.db import models
from django.http import HttpRequest

from judging.estimates import estimate_runs
from rings.errors import BadInput
from rings.models import Cluster, Flow, Stack, Step
from tournaments.intake.panels import freeze
from verdion_site.admin.scoped import NamedAdmin, Rows, Scoped


class Steps(Rows):
    def fault(self, kept: list[Any]) -> Any:
        return self.instance.fault(kept)

    def clean(self) -> None:
        steps = [form.instance for form in self.forms]
        for step in (step for step in steps if step.order is None):
            step.order = 1 + max(each.order or 0 for each in steps)
        super().clean()


class StepForm(forms.ModelForm):  # type: ignore[type-arg]
    order = forms.IntegerField(required=False, min_value=0, max_value=999, help_text="Empty: last.")


class StepInline(Scoped, admin.TabularInline):  # type: ignore[type-arg]
    team_path = "flow__team"
    model = Step
    formset = Steps
    form: Any = StepForm
    fields = ["order", "ring", "brief"]
    formfield_overrides = {models.TextField: {"widget": forms.Textarea({"rows": 2, "cols": 60})}}

    def get_extra(self, request: HttpRequest, obj: Any = None, **_: object) -> int:
        return 0 if obj else 3


class MemberInline(StepInline):
    form = forms.ModelForm
    fields = ["ring", "topics"]
    verbose_name, verbose_name_plural = "member Ring", "member Rings"


def _fieldsets(*rings: str, about: str) -> Any:
    limits = ["returns", "inherits", "budget_usd", "budget_calls"]
    return [
        (None, {"fields": ["team", "name", "purpose", *rings, "figures"], "description": about}),
        ("Limits", {"fields": limits, "classes": ["collapse"]}),
        ("Criteria and example task", {"fields": ["criteria", "example"], "classes": ["collapse"]}),
    ]


class FlowAdmin(NamedAdmin):
    list_display = ["name", "purpose", "team"]
    readonly_fields = ["figures"]

    @admin.display(description="As last saved")
    def figures(self, edited: Flow) -> str:
        if not (flow := Flow.objects.filter(pk=edited.pk).first()):
            return "Save it to see its call estimate."
        try:
            return str(estimate_runs(freeze(flow), 0))
        except BadInput as fault:
            return str(fault)


@admin.register(Stack)
class StackAdmin(FlowAdmin):
    inlines = [StepInline]
    fieldsets = _fieldsets(
        about="Each Ring hands its Consensus to the next, which may refuse it. Give two or "
        "more steps below, each with a Ring and a brief that says what its part is."
    )


@admin.register(Cluster)
class ClusterAdmin(FlowAdmin):
    inlines = [MemberInline]
    fieldsets = _fieldsets(
        "planner",
        "synthesis",
        about="One Ring divides the task, members take the subtasks by topic, and one Ring "
        "combines their results. One Ring may do both. Give each member its topics, with commas "
        "between them.",
    )
