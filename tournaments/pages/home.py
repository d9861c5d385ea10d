from __future__ import annotations

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Q
from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render

from rings.access import team_of, user_of
from rings.models import User
from rings.text import storable

PAGE = 20
NEEDS_SHOWN = 5
_SEARCH_WORDS = 12


def home(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    team = team_of(user)
    welcome = {
        "starter": team.ring_set.exclude(example="").order_by("pk").first(),
        "has_model": team.neuron_set.filter(kind="model").exists(),
        "has_runs": team.run_set.exists(),
    }
    return render(request, "home/home.html", listing(user, request.GET) | welcome)


def listing(user: User, query: QueryDict) -> dict[str, Any]:
    runs = (
        team_of(user)
        .run_set.filter(parent=None)
        .select_related("settlement", "owner")
        .defer("outcome", "lineup", "frozen_spec")
        .annotate(opening=Left("task__text", 400))
        .order_by("-pk")
    )
    # Runs from the terminal have no owner, so they are everyone's to look after.
    needing = runs.filter(Q(owner=user) | Q(owner=None)).filter(
        Q(status="paused") | Q(result="rejection", settlement=None)
    )
    search, only_needs = storable(query.get("q", "")).strip(), "needs" in query
    found = needing if only_needs else runs
    for word in (word[:200] for word in search.split()[:_SEARCH_WORDS]):
        found = found.filter(
            Q(task__text__icontains=word)
            | Q(ring_name__icontains=word)
            | Q(code=word)
            | Q(ref=word)
        )
    page = Paginator(found, PAGE).get_page(query.get("page"))
    first_view = page.number == 1 and not search and not only_needs
    return {
        "page": page,
        "search": search,
        "only_needs": only_needs,
        "query": query,
        "needs": needing[:NEEDS_SHOWN] if first_view else [],
        "needs_count": needing.count() if first_view else 0,
    }
