"""A Ring's track record, and what an admin can do about its weights."""

from __future__ import annotations

from typing import Any

from django.core.paginator import Paginator
from django.db.models import F, OuterRef, Subquery
from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from judging.standings import RUNS_COUNTED, standings
from rings.access import open_team, visitor_of
from rings.models import Ring
from rings.text import id_in, storable
from tournaments.models import Participant
from tournaments.track_record import weights
from verdion_site.pages.run.controls import show_faults
from verdion_site.pages.run.parts.kinds.row_scores import list_judges

_LISTED = 10


def draw_track_record(request: HttpRequest, team_id: int) -> HttpResponse:
    me = open_team(visitor_of(request), team_id)
    rings = {str(ring.pk): ring for ring in me.team.ring_set.order_by("name")}
    used = me.team.run_set.exclude(ring=None).values_list("ring", flat=True).last()
    ring = rings.get(request.GET.get("ring", str(used))) or next(iter(rings.values()), None)
    shown = {"me": me, "rings": rings.values(), "ring": ring}
    record = _show_record(ring, request.GET.get("page")) if ring else {}
    return render(request, "track/neurons.html", shown | record)


def _show_record(ring: Ring, page: str | None) -> dict[str, Any]:
    weighing = weights.weighing_of(ring)
    seats, priced = standings(ring, weighing)
    outcomes = ring.outcome_set.select_related("user").defer("pairs").order_by("-pk")
    titled = outcomes.annotate(opening=Left("run__task__text", 400), code=F("run__code"))
    # Whoever broke a tie may have no account.
    ties = Participant.objects.filter(run__breaks=OuterRef("run"), run__reply__state="chose")
    titled = titled.annotate(tiebreaker=Subquery(ties.values("seat")[:1]))
    evaluations = ring.run_set.filter(kind="evaluation").annotate(opening=F("task__text"))
    return {
        "weighing": weighing,
        "explanation": weights.explanation(weighing),
        "judges": weighing.judges and list_judges(weighing),
        "seats": seats,
        "priced": priced,
        "runs_counted": RUNS_COUNTED,
        "history": [
            (each, [judge for judge in each.judges if judge["before"] != judge["weight"]])
            for each in ring.weighing_set.order_by("-pk")[:_LISTED]
        ],
        "outcomes": Paginator(titled, _LISTED).get_page(page),
        "evaluations": evaluations.order_by("-pk")[:_LISTED],
    }


@require_POST
def weigh(request: HttpRequest, team_id: int, ring_id: int) -> HttpResponse:
    me = open_team(visitor_of(request), team_id, as_admin=True)
    ring, given = get_object_or_404(me.team.ring_set, pk=ring_id), request.POST
    with show_faults(request):
        for name in given.keys() & {"fix", "free"}:
            weights.fix_weight(ring, storable(given.get(name, "")), name == "fix")
        for name in given.keys() & {"set_aside", "count"}:
            chosen = [id_in(pk) for pk in given.getlist(name)]
            weights.set_aside(ring.outcome_set.filter(pk__in=chosen), counts=name == "count")
        if "reset" in given:
            weights.reset(ring)
    return redirect(f"{reverse('neurons', args=[team_id])}?ring={ring.pk}")
