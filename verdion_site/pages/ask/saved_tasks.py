"""The list of a team's saved tasks, and their editor. They are used on the Ask page."""

from __future__ import annotations

from copy import deepcopy
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render

from rings.access import open_team, visitor_of
from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput
from rings.models import Team
from rings.security.tokens import digest
from tournaments.depths import DEPTHS, STANDARD
from tournaments.models import SavedTask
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
    version = forms.CharField(required=False, widget=forms.HiddenInput)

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
        initial = _read_stored(saved)
    if saved and "delete" in request.POST:
        library.delete(me, saved)
        messages.success(request, f"“{saved}” is deleted. Its runs are kept.")
        return redirect("saved-tasks", team_id)
    # The Ask page sends what is typed on it, which has no name yet.
    given = request.POST.copy() if "name" in request.POST else None
    form = SavedTaskForm(me.team, given, initial=initial | {"version": _name_version(initial)})
    # Each task that comes from Ask has a draft of its own, so that no other draft replaces it.
    draft = f"saved/{team_id}/{me.user_id}/{saved_id or form['version'].value()}"
    if given and form.is_valid():
        with faults_on(form), writing(locks.team(team_id)):
            if saved:
                _refuse_stale(saved, given)
            messages.success(request, f"“{library.save(me, form.cleaned_data, saved)}” is saved.")
            request.session["stored_draft"] = draft
            return redirect("saved-tasks", team_id)
    shown = {"form": form, "saved": saved, "team": me.team, "draft": draft}
    return render(request, "saved_tasks/edit.html", shown)


def _read_stored(saved: SavedTask) -> dict[str, Any]:
    ring = saved.asked.key if saved.asked else ""
    return {"name": saved.name, "text": saved.text, "ring": ring, **saved.settings}


def _name_version(values: dict[str, Any]) -> str:
    names = ("name", "text", "ring", *library.SETTINGS)
    return digest(repr([values.get(name) for name in names]))[:16] if values else ""


def _refuse_stale(saved: SavedTask, given: QueryDict) -> None:
    """The form comes back with the stored version, so saving a second time goes through."""
    stored = _name_version(_read_stored(SavedTask.objects.filter(pk=saved.pk).first() or saved))
    if given.get("version") != stored:
        given["version"] = stored
        raise BadInput("This has changed since you opened it. Save again to replace that change.")
