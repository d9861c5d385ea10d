"""The buttons that mark an evaluation's answer right or wrong."""

from __future__ import annotations

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from rings.access import visitor_of
from tournaments.access import open_run
from tournaments.actions import overruling
from verdion_site.pages.run.controls import show_faults


@require_POST
def overrule(request: HttpRequest, code: str, number: int) -> HttpResponse:
    access = open_run(visitor_of(request), code, "rules")
    with show_faults(request):
        overruling.overrule(access.run, access.user, number, request.POST.get("said", ""))
        return redirect(f"{access.run.get_absolute_url()}#row-{number}")
    return redirect(access.run)
