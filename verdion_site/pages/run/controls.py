"""What the owner does to a run under way, and about the people that it waits for."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import product

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from rings.access import visitor_of
from rings.errors import BadInput
from rings.models import User
from rings.security import links
from tournaments.access import Access, open_run
from tournaments.actions import runs
from tournaments.kinds.registry import kind_of
from tournaments.models import Event, Participant
from tournaments.people import attendance, run_letters
from tournaments.scheduler.family import acting_on
from verdion_site.pages.run.page import page_for
from verdion_site.pages.run_forms import BudgetForm
from verdion_site.pages.shown_link import draw_link

_ABOUT_A_PERSON: dict[str, Callable[[Participant, User], None]] = {
    "nudge": run_letters.nudge,
    "extend": attendance.extend,
    "go_on": attendance.go_on_without,
    "call_back": attendance.come_back,
    "withdraw": attendance.withdraw,
}
_ABOUT_THE_AWAITED = {"nudge", "extend", "go_on"}


@contextmanager
def show_faults(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        messages.error(request, str(error))


@require_POST
def steer(request: HttpRequest, code: str) -> HttpResponse:
    access = open_run(visitor_of(request), code, "steers")
    run, user = access.run, access.user
    with show_faults(request):
        if "cancel" in request.POST:
            runs.cancel_run(run, user)
        elif "pause" in request.POST:
            runs.pause_run(run, user)
        else:
            budget = BudgetForm(request.POST).checked()
            runs.resume_run(run, user, without=request.POST.getlist("without"), **budget)
    return redirect(run)


@require_POST
def steer_person(request: HttpRequest, code: str, person_id: int) -> HttpResponse:
    access = open_run(visitor_of(request), code, "steers")
    person = get_object_or_404(_list_people(access), pk=person_id)
    with show_faults(request):
        if "copy" in request.POST:
            return _copy_link(request, access, person)
        if request.POST.keys() & _ABOUT_THE_AWAITED and page_for(access).veiled:
            raise BadInput(
                "You have a seat, so right now you can do this only for everyone awaited."
            )
        for name in request.POST.keys() & _ABOUT_A_PERSON:
            _ABOUT_A_PERSON[name](person, access.user)
    return redirect(access.run)


@require_POST
def steer_awaited(request: HttpRequest, code: str) -> HttpResponse:
    """Acts on everyone else who is awaited, for an owner who may not know who that is."""
    access = open_run(visitor_of(request), code, "steers")
    others = [p for p in _list_people(access) if p.seat not in access.invited and p.owed()]
    try:
        with acting_on(access.run):
            for name, person in product(request.POST.keys() & _ABOUT_THE_AWAITED, others):
                if person.owed():  # Going on without them in one part does so in all.
                    _ABOUT_A_PERSON[name](person, access.user)
        messages.success(request, "That is done, for everyone else who is awaited.")
    except BadInput:
        # The real message would name them.
        messages.error(
            request,
            "Nothing was done: too few judges would be left, or it is too soon for another nudge.",
        )
    return redirect(access.run)


def _list_people(access: Access) -> QuerySet[Participant]:
    run = access.run
    below = Q(run__root=run.family, run__ended_at=None) if kind_of(run).leads else Q(run=run)
    return Participant.objects.filter(Q(run=run) | below)


def _copy_link(request: HttpRequest, access: Access, person: Participant) -> HttpResponse:
    run, expert = access.run, person.expert
    if not expert:
        raise BadInput(f"{person} has been removed.")
    path, words = access.address, "They are in the team, so they sign in as usual."
    if not expert.is_member():
        # Whoever copies it could answer in their name, so the record says who did.
        with acting_on(run):
            path = links.make_link(
                expert=expert, path=path, only_run=(run.root or run).code, copied_by=access.user
            )
            Event.objects.create(
                run=run, user=access.user, action="copied a link for", detail=person.seat
            )
        words = (
            f"Send it to {expert} yourself, and do not open it: it works once, within "
            f"{links.LIFE.days} days. It opens this run alone, and is not shown again."
        )
    return draw_link(request, path, f"A link for {person}", words, access.address)
