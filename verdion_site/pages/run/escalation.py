"""What people decide about a finished run: the way forward, and how it turned out."""

from __future__ import annotations

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from rings.access import visitor_of
from rings.errors import BadInput
from rings.models import User
from tournaments.access import open_run
from tournaments.actions import outcomes, rulings, settlements
from tournaments.models import Run
from verdion_site.pages.forms import faults_on, refuse_faults
from verdion_site.pages.run.controls import show_faults
from verdion_site.pages.run.page import page_for
from verdion_site.pages.run.parts.board import list_board_parts
from verdion_site.pages.run.views import draw_run
from verdion_site.pages.run_forms import SettleForm


def settle(request: HttpRequest, code: str) -> HttpResponse:
    access = open_run(visitor_of(request), code, "steers")
    run = access.run
    if request.method != "POST":
        return redirect(run)
    form = SettleForm(request.POST)
    with faults_on(form):
        refuse_faults(form)
        following = _go(request.POST.get("way"), run, access.user, form)
        request.session["stored_draft"] = f"settle/{run.code}/{access.user.pk}"
        return redirect(following)
    return draw_run(request, page_for(access), form=form)


def _go(way: str | None, run: Run, user: User, form: SettleForm) -> Run:
    given = form.cleaned_data
    if way == "choose":
        settlements.choose_position(run, user, given["position"], given["reason"])
        return run
    if way == "rerun":
        return settlements.rerun(run, user, given["clarification"])
    if ring := run.team.ring_set.filter(pk=given["ring"]).first():
        return settlements.pass_to_ring(run, user, ring, given["clarification"])
    raise BadInput("Pick the Ring to pass this to.")


@require_POST
def mark(request: HttpRequest, code: str) -> HttpResponse:
    access = open_run(visitor_of(request), code, "reads_all")
    with show_faults(request):
        outcomes.mark(access.run, access.user, request.POST.get("right", ""))
        return redirect(f"{access.address}#outcome")
    return redirect(access.address)  # The fault is at the top.


def rule(request: HttpRequest, code: str) -> HttpResponse:
    access = open_run(visitor_of(request), code, "rules")
    typed = {name: request.POST.get(name, "") for name in ("way", "step", "position", "note")}
    fault = ""
    if request.method == "POST":
        try:
            rulings.rule(access.run, access.user, tiebreak=None, **typed)
            request.session["stored_draft"] = f"ruling/{code}/{access.user.pk}/{typed['step']}"
            return redirect(access.run)
        except BadInput as error:
            fault = str(error)
    # Access afresh: another ruling may have reopened the flow, and blindness with it.
    page = page_for(open_run(visitor_of(request), code))
    shown = page.fill(*list_board_parts(page.run))
    meant = [stop for stop in shown.get("stops", []) if stop["step"].attempt == typed["step"]]
    for stop in meant:
        stop["typed"] = typed
    shown |= {"fault": fault, "lost": "" if meant else typed["note"]}
    return render(request, "kinds/flow/ruling.html", shown)
