"""Build, change, clone and remove a Ring."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from judging.estimates import Estimate, estimate_runs
from rings.access import open_team, visitor_of
from rings.config import seat_checks
from rings.config.ring_changes import remove_ring
from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput
from rings.experts import save_and_invite
from rings.models import Expert, Flow, Ring, Seat
from tournaments.actions.ring_copies import clone_ring, stack_from
from tournaments.intake.panels import Frozen, freeze_draft
from tournaments.models import Weighing
from tournaments.protocol import Spec
from tournaments.reports import sentences
from tournaments.simulations import luck_of_coins, luck_of_taste
from tournaments.track_record.odds import round_half_up
from verdion_site.pages.forms import faults_on
from verdion_site.pages.rings.forms import RingForm
from verdion_site.pages.run.controls import show_faults


def edit(request: HttpRequest, team_id: int, ring_id: int | None = None) -> HttpResponse:
    me = open_team(visitor_of(request), team_id, as_admin=True)
    team, draft = me.team, f"ring/{team_id}/{me.user_id}/{ring_id or ''}"
    if request.method != "POST":
        ring = get_object_or_404(team.ring_set, pk=ring_id) if ring_id else Ring(team=team)
        form = RingForm(ring, None)
        return render(request, "rings/editor.html", {"form": form, "ring": ring, "draft": draft})
    with writing(locks.team(team_id)):
        ring = team.ring_set.filter(pk=ring_id or 0).first() or Ring(team=team)
        form = RingForm(ring, given := request.POST.copy())
        if form.is_valid():
            with faults_on(form):
                _refuse_stale(form)
                invited = save_and_invite(form.instance, form.seats(), me.user)
                messages.success(request, f"The Ring “{form.instance}” is saved.")
                for expert in invited:
                    _report_invitation(request, expert)
                request.session["stored_draft"] = draft
                return redirect(locate_card(form.instance))
    if form.non_field_errors():
        given["version"] = form.stored_version
    return render(request, "rings/editor.html", {"form": form, "ring": ring, "draft": draft})


def _report_invitation(request: HttpRequest, expert: Expert) -> None:
    if settings.MAIL_SERVER:
        messages.success(request, f"An e-mail to {expert} is on its way.")
    elif not expert.is_member():
        messages.warning(request, f"No mail server is set. Get a link for {expert} under Members.")


def _refuse_stale(form: RingForm) -> None:
    if form.cleaned_data["version"] == form.stored_version:
        return
    if not form.instance.pk:
        raise BadInput("This Ring has been removed since you opened it. Save to make it anew.")
    raise BadInput("This Ring has changed since you opened it. Save again to replace that change.")


def locate_card(asked: Ring | Flow) -> str:
    return f"{reverse('rings', args=[asked.team_id])}#ring-{asked.key}"


@require_POST
def change(request: HttpRequest, team_id: int, ring_id: int) -> HttpResponse:
    team = open_team(visitor_of(request), team_id, as_admin=True).team
    with show_faults(request):
        if not (ring := team.ring_set.filter(pk=ring_id).first()):
            raise BadInput("That Ring has already been removed.")
        if "clone" in request.POST:
            made = clone_ring(ring)
            messages.success(request, f"This is a new Ring, with the seats and rules of “{ring}”.")
            return redirect("ring", team_id, made.pk)
        if "stack" in request.POST:
            stack = stack_from(ring)
            messages.success(request, f"The Stack “{stack}” is made, of three new Rings.")
            return redirect(locate_card(stack))
        if "remove" in request.POST:
            remove_ring(ring)
            messages.success(request, f"The Ring “{ring}” is removed. Its runs are kept.")
    return redirect("rings", team_id)


@require_POST
def draw_figures(request: HttpRequest, team_id: int) -> HttpResponse:
    """Draws the figures of the Ring in the form. `?luck` takes seconds, so it is asked alone."""
    team = open_team(visitor_of(request), team_id, as_admin=True).team
    stored = {ring.key: ring for ring in team.ring_set.all()}.get(request.POST.get("ring", ""))
    form = RingForm(stored or Ring(team=team), request.POST)
    form.is_valid()  # The fields that are sound go into its instance.
    ring, for_luck = form.instance, "luck" in request.GET
    try:
        seats = form.seats()
        drafts = {"now": freeze_draft(ring, seats)}
    except BadInput as fault:
        if for_luck:
            return HttpResponse()
        # Too few seats are no mistake in a Ring that is still being built.
        fewest = seat_checks.SIZES[0]
        begun = not stored and sum(row.is_taken for row in form.rows) < fewest
        return render(
            request, "rings/_figures.html", {"fewest": fewest} if begun else {"fault": fault}
        )
    if stored and not seat_checks.fault(stored, form.seated):
        drafts["was"] = freeze_draft(stored, form.seated)
    if for_luck:
        return render(
            request,
            "rings/_luck.html",
            {when: _work_out_luck(each) for when, each in drafts.items()},
        )
    # Past runs say nothing of a changed Ring, and the two figures have to be of one kind.
    unchanged = "was" in drafts and _outline(drafts["was"]) == _outline(drafts["now"])
    shown: dict[str, Any] = {
        when: estimate_runs(each, 0, learns=unchanged) for when, each in drafts.items()
    }
    shown["advice"] = _advise(ring, seats, shown["now"])
    weighing = stored and stored.weighing_set.last()
    shown["learned"] = weighing and weighing.finding == Weighing.Finding.LEARNED
    return render(request, "rings/_figures.html", shown)


def _outline(frozen: Frozen) -> tuple[object, ...]:
    return frozen.panel.spec, [seat.neuron.model for seat in frozen.seats]


def _work_out_luck(frozen: Frozen) -> dict[str, int]:
    spec = Spec.model_validate(frozen.panel.spec)
    return {
        "coin": round_half_up(luck_of_coins(spec).percent),
        "taste": round_half_up(luck_of_taste(spec).percent),
    }


def _advise(ring: Ring, seats: Sequence[Seat], estimate: Estimate) -> list[str]:
    found = seat_checks.advice(ring, seats)
    if estimate.differing.cost > ring.budget_usd or estimate.differing.calls > ring.budget_calls:
        budget = (
            f"{sentences.money(ring.budget_usd)} or {sentences.count(ring.budget_calls, 'call')}"
        )
        found.append(f"A run whose drafts differ would pause at the budget of {budget}.")
    return [*found, *filter(None, [estimate.price_warning])]
