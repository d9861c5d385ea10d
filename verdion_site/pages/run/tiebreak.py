"""Asking a person to break a tie: the form, who is awaited, and the tie-break's own page."""

from __future__ import annotations

from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from rings.access import visitor_of
from rings.errors import BadInput
from tournaments.access import Access, open_run
from tournaments.actions import tiebreaks
from tournaments.actions.settlements import MAX_NOTE
from tournaments.models import Participant, Run
from tournaments.protocol.rules3.tiebreak import leaders
from tournaments.reports import tiebreak_requests, tiebreak_text
from tournaments.reports.tournament_data import result_report
from tournaments.scheduler import family
from tournaments.scheduler.stored_runs import view_of
from verdion_site.pages.forms import InviteeForm, Prose, faults_on
from verdion_site.pages.run.controls import show_faults
from verdion_site.pages.run.page import RunPage, Shown, page_for


class TiebreakForm(forms.Form):
    email = InviteeForm.base_fields["email"]
    name = forms.CharField(label="Name, if a guest (optional)", required=False, max_length=60)
    deadline_hours = InviteeForm.base_fields["deadline_hours"]
    note = Prose(2, label="A note to them (optional)", required=False, max_length=MAX_NOTE)
    step = forms.CharField(required=False, widget=forms.HiddenInput)


def ask_person(request: HttpRequest, code: str) -> HttpResponse:
    access = open_run(visitor_of(request), code, "rules")
    run = access.run
    if request.method != "POST":
        return redirect(run)
    if "withdraw" in request.POST:
        with show_faults(request):
            tiebreaks.withdraw(run, access.user, request.POST["withdraw"])
        return redirect(run)
    form = TiebreakForm(request.POST)
    with faults_on(form):
        if not form.is_valid():
            raise BadInput("Nobody has been asked yet. See what is marked below.")
        tie = tiebreaks.ask_person(run, access.user, **form.cleaned_data)
        step = form.cleaned_data["step"]
        request.session["stored_draft"] = f"tiebreak/{code}/{access.user.pk}/{step}"
        return redirect(f"{access.address}#tiebreak-{tie.code}")
    return render(request, "tiebreak/ask.html", page_for(access).fill() | {"form": form})


def show_tie(access: Access, tied: Run) -> dict[str, Any]:
    """Gives the tie-breaks of a Rejection, be it a whole run's or a step's."""
    asked = (
        [_describe(tie) for tie in tiebreak_requests.tiebreaks_of(tied)] if access.reads_all else []
    )
    two = (
        leaders(result_report(view_of(tied))) if access.rules and tied.result == "rejection" else []
    )
    awaited = next((each for each in asked if not each["tie"].ended), None)
    ids = f"tie-{tied.code}-%s"
    return {
        "possible": len(two) > 1,
        "two": " and ".join(sorted(each["position"] for each in two)),
        "decided": next((each for each in asked if each["position"]), None),
        "awaited": awaited,
        "offers_link": awaited and _offers_link(access, awaited["tie"], awaited["participant"]),
        "earlier": [each for each in asked if each["tie"].ended and not each["position"]],
        "form": TiebreakForm(initial={"step": tied.key}, auto_id=ids),
    }


def _offers_link(access: Access, tie: Run, person: Participant) -> bool:
    """Whoever steers the request can pass its link on, where mail may not get there."""
    member, letter = access.member, person.letter
    assert member
    steers = tie.owner_id == member.user_id if tie.owner_id else access.steers
    stuck = not settings.MAIL_SERVER or (letter and (letter.undelivered or letter.cause))
    return bool((member.is_admin or steers) and stuck)


def show_request(page: RunPage) -> Shown:
    tie = page.run
    assert tie.breaks
    order = tie.reply["order"] if tie.reply else []
    return {
        "asked": _describe(tie),
        "sides": [(label, tie.subject["positions"][label]) for label in order],
        "whole": page.access.member and family.root_of(tie.breaks),
    }


def _describe(tie: Run) -> dict[str, Any]:
    request, person = tiebreak_requests.report(tie), tie.participants.select_related("letter").get()
    return dict(request) | {
        "tie": tie,
        "participant": person,
        "until": person.owed().values_list("due_at", flat=True).first(),
        "outcome": tiebreak_text.outcome(request),
        "blindness": tiebreak_text.blindness(request.blind),
    }
