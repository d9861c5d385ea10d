"""The list of a team's Rings, Stacks and Clusters, with what each usually takes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from judging.estimates import estimate_runs
from rings.access import open_team, visitor_of
from rings.config import seat_checks
from rings.config.roster import Roster
from rings.errors import BadInput
from rings.models import Flow, Ring, Seat
from tournaments.intake.panels import freeze
from verdion_site.pages.rings.ready import list_offers
from verdion_site.pages.run.parts.trust import count_times_right

RUNS_COUNTED = 50


def list_rings(request: HttpRequest, team_id: int) -> HttpResponse:
    me = open_team(visitor_of(request), team_id)
    askables, roster = me.team.askables().values(), Roster(me.team)
    shown = {
        "me": me,
        "rings": [_show_card(each) for each in askables if isinstance(each, Ring)],
        "flows": [_show_card(each) for each in askables if isinstance(each, Flow)],
        "offers": list_offers(me.team, roster),
        "models": [neuron.model for neuron in roster.varied_models()],
        "stored_draft": request.session.pop("stored_draft", ""),
    }
    return render(request, "rings/rings.html", shown)


def _show_card(asked: Ring | Flow) -> dict[str, Any]:
    card: dict[str, Any] = {"asked": asked, **_show_record(asked)}
    try:
        card["estimate"] = estimate_runs(freeze(asked), 0)
    except BadInput as fault:
        card["fault"] = fault
    if isinstance(asked, Flow):
        seats = {seat.neuron_id: seat for ring in asked.rings() for seat in ring.seating()}
        return card | {"seated": _count_seated([*seats.values()])}
    card["right"], card["known"] = count_times_right(asked.pk)
    card["seats"] = asked.seating()
    card["cautions"] = [] if "fault" in card else seat_checks.cautions(asked, card["seats"])
    return card | {"seated": _count_seated(card["seats"])}


def _count_seated(seats: Sequence[Seat]) -> list[tuple[str, str, int]]:
    """Lists each model, program and person by name, with its kind and its number of seats."""
    neurons = (seat.neuron for seat in seats)
    counted = Counter((n.model if n.kind == "model" else n.name, n.kind) for n in neurons)
    return [(name, kind, times) for (name, kind), times in counted.items()]


def _show_record(asked: Ring | Flow) -> dict[str, Any]:
    runs = asked.team.run_set.filter(parent=None, status="finished").order_by("-pk")
    if isinstance(asked, Ring):
        runs = runs.filter(kind="tournament", ring=asked)
    else:
        runs = runs.filter(kind="flow", flow=asked)
    latest = list(runs.values_list("result", flat=True)[:RUNS_COUNTED])
    return {"runs": len(latest), "agreed": latest.count("consensus")}
