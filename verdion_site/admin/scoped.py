"""A team's admin sees that team alone. A site admin sees every team."""

from __future__ import annotations

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.utils import NestedObjects
from django.db import DEFAULT_DB_ALIAS
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseRedirect

from rings.access import current_membership, user_of, visitor_of
from rings.models import Seat, Step
from verdion_site.admin.refusals import Refusable
from verdion_site.pages.accounts.sign_in import read_destination


class _NamedWithTeam(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: Any) -> str:
        return f"{obj} ({obj.team})"


class Scoped:
    """Rights come from roles in teams, so Django's own permissions are not consulted."""

    team_path = "team"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        rows: QuerySet[Any] = super().get_queryset(request)  # type: ignore[misc]
        return rows.filter(**{f"{self.team_path}__in": user_of(request).administered()})

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        teams, rows = user_of(request).administered(), db_field.related_model.objects
        if db_field.name == "team":
            options["queryset"] = teams
        elif hasattr(db_field.related_model, "team"):
            options["queryset"] = rows.filter(team__in=teams)
            if teams.count() > 1:
                by_team = options["queryset"].select_related("team").order_by("team", "name")
                options |= {"queryset": by_team, "form_class": _NamedWithTeam}
        return super().formfield_for_foreignkey(db_field, request, **options)  # type: ignore[misc]

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_staff

    has_module_permission = has_add_permission = has_view_permission
    has_change_permission = has_delete_permission = has_view_permission


class Rows(forms.BaseInlineFormSet):  # type: ignore[type-arg]
    def fault(self, kept: list[Any]) -> str | None:
        """Of the rows together."""
        return None

    def kept(self) -> list[Any]:
        return [f.instance for f in self.forms if f.cleaned_data and not f.cleaned_data["DELETE"]]

    def clean(self) -> None:
        super().clean()
        if any(self.errors) or not getattr(self.instance, "team_id", None):
            return
        if fault := self.fault(self.kept()):
            raise forms.ValidationError(fault)

    def add_fields(self, form: Any, index: int | None) -> None:
        """Django labels an inline's columns for the eye alone."""
        super().add_fields(form, index)
        for name, field in form.fields.items():
            widget = getattr(field.widget, "widget", field.widget)
            widget.attrs["aria-label"] = field.label or name


class Returning:
    """Someone whom a page sent here, with `?next=`, goes back to it on saving."""

    def response_post_save_add(self, request: HttpRequest, obj: Any) -> Any:
        return _back(request) or super().response_post_save_add(request, obj)  # type: ignore[misc]

    def response_post_save_change(self, request: HttpRequest, obj: Any) -> Any:
        return _back(request) or super().response_post_save_change(request, obj)  # type: ignore[misc]


def _back(request: HttpRequest) -> HttpResponseRedirect | None:
    return HttpResponseRedirect(read_destination(request)) if "next" in request.GET else None


def _name_holder(row: Any) -> str:
    holder = row.ring if isinstance(row, Seat) else row.flow if isinstance(row, Step) else row
    kind = getattr(holder, "shape", holder._meta.verbose_name)
    return f"{str(kind).capitalize()}: {holder}"


class NamedAdmin(Returning, Refusable, Scoped, admin.ModelAdmin):  # type: ignore[type-arg]
    search_fields = ["name"]
    list_filter = [("team", admin.RelatedOnlyFieldListFilter)]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return [*self.readonly_fields, "team"] if obj else [*self.readonly_fields]

    def get_form(self, request: HttpRequest, obj: Any = None, *more: Any, **options: Any) -> Any:
        class Form(super().get_form(request, obj, *more, **options)):  # type: ignore[misc]
            def _get_validation_exclusions(self) -> set[str]:
                """With the team read-only, Django would not check that the name is free in it."""
                excluded: set[str] = super()._get_validation_exclusions()
                return excluded - {"team"} if obj else excluded

        return Form

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would name a seat or a step after the very thing that it keeps from deletion."""
        *going, protected = super().get_deleted_objects(objs, request)
        if protected:
            (collector := NestedObjects(DEFAULT_DB_ALIAS, objs)).collect(objs)
            protected = sorted({*map(_name_holder, collector.protected)})
        return *going, protected

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        here = current_membership(visitor_of(request))
        return {"team": here and here.team, **super().get_changeform_initial_data(request)}
