"""Runs and calls, to read and never to change."""

from __future__ import annotations

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from judging.models import Call
from rings.access import visitor_of
from tournaments.access import audited_runs
from tournaments.models import Run
from tournaments.reports import sentences
from verdion_site.admin.scoped import Scoped

_RUN = ("code", "task", "ring_name", "status", "result", "calls", "spend", "started_at")
_CALL = ("took", "input_tokens", "output_tokens", "spend", "failure")


class ReadOnlyAdmin(Scoped, admin.ModelAdmin):  # type: ignore[type-arg]
    run_path = "pk"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        rows = admin.ModelAdmin.get_queryset(self, request)
        return rows.filter(**{f"{self.run_path}__in": audited_runs(visitor_of(request))})

    def has_add_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission


@admin.register(Run)
class RunAdmin(ReadOnlyAdmin):
    list_display = _RUN
    list_filter = ["status", "result", ("team", admin.RelatedOnlyFieldListFilter)]
    list_select_related = ["task"]
    search_fields = ["code", "task__text"]
    fields = [*_RUN, "ended_at", "owner", "seed", "rules", "cause", "frozen_spec"]

    @admin.display(description="cost")
    def spend(self, run: Run) -> str:
        return sentences.cost(run)


@admin.register(Call)
class CallAdmin(ReadOnlyAdmin):
    run_path = "assignment__run"
    list_display = ["__str__", "run", *_CALL]
    list_select_related = ["assignment__run"]
    search_fields = ["=assignment__run__code", "=assignment__run__root__code", "assignment__seat"]
    fields = ["run", "assignment", "attempt", "ended_at", *_CALL, "sent", "received"]

    def run(self, call: Call) -> Run:
        return call.assignment.run

    @admin.display(ordering="seconds")
    def took(self, call: Call) -> str:
        return f"{call.seconds:.2f} s"

    @admin.display(description="cost")
    def spend(self, call: Call) -> str:
        return "unknown" if call.cost is None else sentences.about(call.cost, call.estimated)

    def sent(self, call: Call) -> str:
        return _verbatim(call.request)

    def received(self, call: Call) -> str:
        return _verbatim(call.response)


def _verbatim(text: str) -> str:
    return format_html('<pre class="verbatim">{}</pre>', text)
