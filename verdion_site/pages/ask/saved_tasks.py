"""The list of a team's saved tasks, and their editor. They are used on the Ask page."""

from __future__ import annotations

from copy import deepcopy
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from rings.access import open_team, visitor_of
from rings.models import Team
from tournaments.depths import DEPTHS, STANDARD
from tournaments.saved_tasks import library
from verdion_site.pages.ask.check_form import CheckForm
from verdion_site.pages.forms import Prose, faults_on
from verdion_site.pages.run_forms import AskForm


class SavedTaskForm(forms.Form):
    name = forms.CharField(max_length=64, widget=forms.TextInput({"dir": "auto"}))
    text = Prose(
        8,
        "Review this contract with {{supplier}}. We care most about {{our concern}}.",
        label="Task",
        help_text="Write {{a name}} for each blank, here or in the criteria. "
        r"To keep double braces as text, write \{{ for {{.",
    )
    ring = forms.ChoiceField(required=False)
    depth = forms.ChoiceField(
        choices=[(depth, depth.capitalize()) for depth in DEPTHS], initial=STANDARD, required=False
    )

    def __init__(self, team: Team, data: Any, **options: Any) -> None:
        super().__init__(data, **options)
        rings = [(key, each.name) for key, each in team.askables().items()]
        self.fields["ring"] = forms.ChoiceField(
            choices=[("", "Chosen each time"), *rings], required=False
        )
        for name in library.OF_THE_TASK:
            self.fields[name] = deepcopy(AskForm.base_fields[name])
        self.fields |= {name: CheckForm().fields[name] for name in library.OF_THE_CHECK}


def list_saved_tasks(request: HttpRequest, team_id: int) -> HttpResponse:
    me = open_team(visitor_of(request), team_id)
    rows = [
        (each, library.blanks_of(each), library.may_change(me, each))
        for each in me.team.savedtask_set.select_related("ring", "flow", "user")
    ]
    shown = {"team": me.team, "rows": rows, "stored_draft": request.session.pop("stored_draft", "")}
    return render(request, "saved_tasks/list.html", shown)


def edit(request: HttpRequest, team_id: int, saved_id: int | None = None) -> HttpResponse:
    me, saved, initial = open_team(visitor_of(request), team_id), None, request.POST.dict()
    if saved_id is not None:
        saved = get_object_or_404(me.team.savedtask_set, pk=saved_id)
        if not library.may_change(me, saved):
            raise PermissionDenied(library.NOT_YOURS)
        ring = saved.asked.key if saved.asked else ""
        initial = {"name": saved.name, "text": saved.text, "ring": ring, **saved.settings}
    if saved and "delete" in request.POST:
        library.delete(me, saved)
        messages.success(request, f"“{saved}” is deleted. Its runs are kept.")
        return redirect("saved-tasks", team_id)
    # The Ask page sends what is typed on it, which has no name yet.
    form = SavedTaskForm(me.team, request.POST if "name" in request.POST else None, initial=initial)
    draft = f"saved/{team_id}/{me.user_id}/{saved_id or ''}"
    if form.is_valid():
        with faults_on(form):
            messages.success(request, f"“{library.save(me, form.cleaned_data, saved)}” is saved.")
            request.session["stored_draft"] = draft
            return redirect("saved-tasks", team_id)
    shown = {"form": form, "saved": saved, "team": me.team, "draft": draft}
    return render(request, "saved_tasks/edit.html", shown)
