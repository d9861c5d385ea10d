"""Everything that one person has been asked, by any team."""

from __future__ import annotations

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from rings.access import Visitor, experts_too, visitor_of
from rings.experts import give_up_seat
from rings.models import Seat
from tournaments.access import seats_of
from tournaments.live import changes
from tournaments.people.awaited import awaited_of
from tournaments.reports import sentences
from verdion_site.pages.sockets.consumers import ListSocket

EARLIER_SHOWN = 50


@experts_too
def draw_inbox(request: HttpRequest) -> HttpResponse:
    visitor = visitor_of(request)
    return render(
        request, "inbox/inbox.html", _listing(visitor) | {"seats": _list_standing_seats(visitor)}
    )


@experts_too
@require_POST
def give_up(request: HttpRequest, seat_id: int) -> HttpResponse:
    theirs = Seat.objects.filter(
        pk__in=[seat.pk for seat in _list_standing_seats(visitor_of(request))]
    )
    give_up_seat(seat := get_object_or_404(theirs, pk=seat_id))
    messages.success(request, f"You will get no new questions from “{seat.ring}”.")
    return redirect("inbox")


class InboxSocket(ListSocket):
    def interests(self, visitor: Visitor, **_: Any) -> list[str]:
        teams = _list_teams(visitor)
        return [*map(changes.team_topic, teams), *map(changes.access_topic, teams)]

    def snapshot(self, visitor: Visitor, _: None) -> dict[str, Any]:
        _list_teams(visitor)
        return {"regions": {"live": render_to_string("inbox/_tasks.html", _listing(visitor))}}


def _list_teams(visitor: Visitor) -> set[int]:
    if not (visitor.user or visitor.links):
        raise PermissionDenied
    return {*visitor.memberships, *(link.expert.team_id for link in visitor.links if link.expert)}


def _list_standing_seats(visitor: Visitor) -> list[Seat]:
    seats = Seat.objects.select_related("ring__team", "neuron")
    return [
        seat
        for expert in visitor.experts
        for seat in seats.filter(ring__team=expert.team_id, neuron__email=expert.email)
    ]


def _listing(visitor: Visitor) -> dict[str, Any]:
    seats = seats_of(visitor)
    owed: dict[int, list[tuple[str, Any]]] = {}
    for run_id, kind, due_at in (
        awaited_of(seats).order_by("due_at").values_list("run", "work", "due_at")
    ):
        owed.setdefault(run_id, []).append((kind, due_at))
    listed = seats.select_related("run__team", "run__owner").defer("run__outcome", "run__answer")
    listed = listed.annotate(opening=Left("run__task__text", 400)).order_by("-run")
    waiting = [
        {"person": each, "work": sentences.work(kind for kind, _ in work), "due_at": work[0][1]}
        for each in listed.filter(run__in=awaited_of(seats).values("run"))
        if (work := owed.get(each.run_id))
    ]
    return {
        "mail": settings.MAIL_SERVER,
        "waiting": sorted(waiting, key=lambda row: row["due_at"]),
        "others": listed.filter(run__parent=None).exclude(
            run__in=awaited_of(seats).values("family")
        )[:EARLIER_SHOWN],
    }
