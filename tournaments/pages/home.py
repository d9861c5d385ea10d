from __future__ import annotations

import re
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Q
from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from rings.access import Visitor, experts_too, membership_of, visitor_of
from rings.models import Membership
from rings.text import storable
from tournaments.access import seats_of
from tournaments.models import Comment
from tournaments.people.awaited import awaited_of

PAGE = 20
NEEDS_SHOWN = 5
_SEARCH_WORDS = 12


@experts_too
def home(request: HttpRequest) -> HttpResponse:
    visitor = visitor_of(request)
    if visitor.links and not visitor.memberships:
        return redirect("inbox")
    me = membership_of(request)
    team = me.team
    welcome = {
        "me": me,
        "starter": team.ring_set.exclude(example="").order_by("pk").first(),
        "has_model": team.neuron_set.filter(kind="model").exists(),
        "has_runs": team.run_set.exists(),
    }
    return render(request, "home/home.html", listing(visitor, me, request.GET) | welcome)


def listing(visitor: Visitor, me: Membership, query: QueryDict) -> dict[str, Any]:
    seats = seats_of(visitor)
    runs = (
        me.team.run_set.filter(parent=None)
        .select_related("settlement", "owner")
        .defer("outcome", "lineup", "frozen_spec", "answer")
        .annotate(opening=Left("task__text", 400))
        .order_by("-pk")
    )
    # Runs from the terminal have no owner, so they are everyone's to look after.
    mine = Q(owner=me.user_id) | Q(owner=None)
    if me.is_admin:
        mine |= ~Q(owner__in=me.team.members.all())
    stuck = Q(status="paused") | Q(result="rejection", settlement=None)
    my_turn = Q(pk__in=awaited_of(seats).values("run"))
    runs = runs.annotate(my_turn=my_turn)
    needing = runs.filter(my_turn | mine & stuck).order_by("-my_turn", "-pk")
    # A hit in a comment would tell a blind judge what the comment says.
    comments = Comment.objects.filter(run__team=me.team_id).exclude(
        run__in=seats.filter(run__ended_at=None).values("run")
    )
    search, only_needs = storable(query.get("q", "")).strip(), "needs" in query
    found = needing if only_needs else runs
    for word in (word[:200] for word in search.split()[:_SEARCH_WORDS]):
        found = found.filter(
            _holds("task__text", word)
            | _holds("answer", word)
            | _holds("ring_name", word)
            | Q(pk__in=comments.filter(_holds("text", word)).values("run"))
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


def _holds(field: str, word: str) -> Q:
    """SQLite's quick comparison knows the letter case of ASCII alone."""
    if word.isascii():
        return Q(**{f"{field}__icontains": word})
    return Q(**{f"{field}__iregex": re.escape(word)})
