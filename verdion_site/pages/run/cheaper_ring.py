from __future__ import annotations

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from rings.access import open_team, visitor_of
from tournaments.access import open_run
from tournaments.actions.ring_copies import make_cheaper_ring
from verdion_site.pages.run.controls import show_faults


@require_POST
def make_ring(request: HttpRequest, code: str) -> HttpResponse:
    visitor = visitor_of(request)
    run = open_run(visitor, code, "reads_all").run
    open_team(visitor, run.team_id, as_admin=True)
    with show_faults(request):
        made, depth = make_cheaper_ring(run)
        advice = " Ask it at thorough depth." if depth == "thorough" else ""
        messages.success(request, f"“{made}” is ready.{advice}")
        return redirect("ring", run.team_id, made.pk)
    return redirect(run)
