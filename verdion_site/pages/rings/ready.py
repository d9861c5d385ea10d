"""Add a ready Ring, or try its example."""

from __future__ import annotations

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from judging import uploads
from judging.estimates import estimate_runs
from rings.access import open_team, visitor_of
from rings.config import seat_checks
from rings.config.ready_rings import ReadyRing, add_ready_ring, ready_rings
from rings.config.roster import Roster
from rings.errors import BadInput
from rings.models import Team
from tournaments.actions.runs import start_run
from tournaments.intake.panels import freeze_draft
from tournaments.models import Task
from verdion_site.pages.rings.editor import locate_card
from verdion_site.pages.run.controls import show_faults


def list_offers(team: Team, roster: Roster) -> list[dict[str, Any]]:
    """Lists each ready Ring, with the team's copy if any, and what its example would take."""
    added, found = {ring.ready: ring for ring in team.ring_set.exclude(ready="")}, []
    for ready in ready_rings().values():
        ring = added.get(ready.name) or ready.ring_for(team)
        seats = ring.seating() if ring.pk else roster.seats_for(ready.biases)
        offer: dict[str, Any] = {"ready": ready, "ring": added.get(ready.name)}
        if not seat_checks.fault(ring, seats):
            offer["estimate"] = estimate_runs(
                freeze_draft(ring, seats),
                len(ready.example + ring.criteria),
                options=[*map(len, ready.options)],
            )
        found.append(offer)
    return found


@require_POST
def add(request: HttpRequest, team_id: int) -> HttpResponse:
    team = open_team(visitor_of(request), team_id, as_admin=True).team
    with show_faults(request):
        ring = add_ready_ring(team, _find_ready(request))
        messages.success(request, f"The Ring “{ring}” is ready for the whole team.")
        return redirect(locate_card(ring))
    return redirect("rings", team_id)


@require_POST
def try_example(request: HttpRequest, team_id: int) -> HttpResponse:
    me = open_team(visitor_of(request), team_id)
    with show_faults(request):
        ready = _find_ready(request)
        ring = me.team.ring_set.filter(ready=ready.name).first()
        if not (ring or me.is_admin):
            raise BadInput("An admin has to add this Ring first.")
        ring = ring or add_ready_ring(me.team, ready)
        files = [
            uploads.store(me.team, me.user, name, text.encode())
            for name, text in ready.files.items()
        ]
        task = Task(text=ready.task, options=ready.options)
        return redirect(start_run(ring, task, files=files, owner=me.user))
    return redirect("rings", team_id)


def _find_ready(request: HttpRequest) -> ReadyRing:
    if ready := ready_rings().get(request.POST.get("ready", "")):
        return ready
    raise BadInput("There is no such ready Ring.")
