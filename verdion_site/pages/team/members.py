"""A team's members, open invitations and experts."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from rings import experts, teams
from rings.access import open_team, visitor_of
from rings.errors import BadInput
from rings.models import Expert, Invitation, Membership, Ring, Seat
from rings.security import links
from rings.text import id_in
from tournaments.notices import keepers
from verdion_site.pages.forms import Address, InviteeForm, faults_on
from verdion_site.pages.shown_link import draw_link

M = TypeVar("M", bound=Model)
_ONCE = f"It works once, within {links.LIFE.days} days, and is not shown again."


class MemberForm(forms.Form):
    prefix = "member"
    email = Address()
    role = forms.ChoiceField(initial=Membership.Role.MEMBER)

    def __init__(self, me: Membership, data: Any = None) -> None:
        super().__init__(data)
        role = self.fields["role"]
        assert isinstance(role, forms.ChoiceField)
        role.choices = [pair for pair in Membership.Role.choices if teams.may_grant(me, pair[0])]


class SeatForm(InviteeForm):
    prefix = "expert"

    def __init__(self, me: Membership, data: Any = None) -> None:
        super().__init__(data)
        rings = Ring.objects.filter(team=me.team)
        self.fields["ring"] = forms.ModelChoiceField(rings, empty_label=None)


def list_members(request: HttpRequest, team_id: int) -> HttpResponse:
    return _draw_members(request, open_team(visitor_of(request), team_id))


@require_POST
def invite_member(request: HttpRequest, team_id: int) -> HttpResponse:
    me = open_team(visitor_of(request), team_id, as_admin=True)
    form = MemberForm(me, request.POST)
    if form.is_valid():
        with faults_on(form):
            invitation = teams.invite_member(me, **form.cleaned_data)
            request.session["stored_draft"] = f"member/{me.pk}"
            return _report_invitation(request, me, invitation)
    return _draw_members(request, me, member_form=form)


@require_POST
def invite_expert(request: HttpRequest, team_id: int) -> HttpResponse:
    me = open_team(visitor_of(request), team_id, as_admin=True)
    form = SeatForm(me, request.POST)
    if form.is_valid():
        with faults_on(form):
            expert = experts.seat_expert(form.cleaned_data["ring"], form.invitee(), me.user)
            request.session["stored_draft"] = f"expert/{me.pk}"
            return _report_invitation(request, me, expert)
    return _draw_members(request, me, seat_form=form)


@require_POST
def change(request: HttpRequest, team_id: int) -> HttpResponse:
    """The pressed button's name is the action, and its value the row."""
    me = open_team(visitor_of(request), team_id, as_admin="leave" not in request.POST)
    try:
        if "leave" in request.POST:
            teams.remove_member(me, me)
            return redirect("home")
        for name in request.POST.keys() & _ACTIONS:
            return _ACTIONS[name](request, me, request.POST[name]) or _go_back(me)
    except BadInput as error:
        messages.error(request, str(error))
    return _go_back(me)


def _set_role(request: HttpRequest, me: Membership, pk: str) -> None:
    membership = _find_row(me.team.membership_set.all(), pk)
    teams.set_role(me, membership, request.POST.get("role", ""))
    messages.success(request, f"{membership.user} now has the role {membership.role}.")


def _remove_member(request: HttpRequest, me: Membership, pk: str) -> HttpResponse | None:
    membership = _find_row(me.team.membership_set.all(), pk)
    leaving = membership == me
    theirs = keepers.name_outlets(me.team_id, membership.user_id)
    warnings = teams.remove_member(me, membership)
    if theirs:
        ways = "Take a channel over under Notices, or a webhook in Admin."
        warnings.append(f"These were theirs, and are now off: {theirs}. {ways}")
    if unkept := keepers.name_outlets(me.team_id, None):
        warnings.append(f"Nobody is recorded as keeping {unkept}. Check who can read there.")
    messages.success(request, f"{membership.user} is no longer in the team.")
    for warning in warnings:
        messages.warning(request, warning)
    return redirect("home") if leaving else None


def _resend(request: HttpRequest, me: Membership, pk: str) -> HttpResponse:
    earlier = _find_row(me.team.invitation_set.all(), pk)
    return _report_invitation(request, me, teams.invite_member(me, earlier.email, earlier.role))


def _withdraw(request: HttpRequest, me: Membership, pk: str) -> None:
    teams.revoke_invitation(me, _find_row(me.team.invitation_set.all(), pk))
    messages.success(request, "The invitation is withdrawn, and its links no longer work.")


def _copy_invitation(request: HttpRequest, me: Membership, pk: str) -> HttpResponse:
    return _copy(request, me, _find_row(me.team.invitation_set.all(), pk))


def _copy_inbox(request: HttpRequest, me: Membership, pk: str) -> HttpResponse:
    return _copy(request, me, _find_row(me.team.expert_set.all(), pk))


def _revoke_links(request: HttpRequest, me: Membership, pk: str) -> None:
    links.revoke_links(expert := _find_row(me.team.expert_set.all(), pk))
    messages.success(request, f"No earlier link of {expert} works now, and they are signed out.")


def _remove_expert(request: HttpRequest, me: Membership, pk: str) -> None:
    warnings = experts.remove_expert(expert := _find_row(me.team.expert_set.all(), pk))
    messages.success(request, f"{expert} has no seat or link any more.")
    for warning in warnings:
        messages.warning(request, warning)


_ACTIONS: dict[str, Callable[[HttpRequest, Membership, str], HttpResponse | None]] = {
    action.__name__[1:]: action
    for action in (
        *(_set_role, _remove_member, _resend, _withdraw),
        *(_copy_invitation, _copy_inbox, _revoke_links, _remove_expert),
    )
}


def _find_row(rows: QuerySet[M], pk: str) -> M:
    if found := pk.isascii() and rows.filter(pk=id_in(pk)).first():
        return found
    raise BadInput("Someone has changed this list meanwhile. Here it is as it stands.")


def _report_invitation(
    request: HttpRequest, me: Membership, whom: Expert | Invitation
) -> HttpResponse:
    if not settings.MAIL_SERVER:
        return _copy(request, me, whom)
    messages.success(request, f"An e-mail to {whom} is on its way.")
    return _go_back(me)


def _copy(request: HttpRequest, me: Membership, whom: Expert | Invitation) -> HttpResponse:
    words = f"Pass this link on yourself. {_ONCE}"
    if isinstance(whom, Invitation):
        if not teams.may_grant(me, whom.role):
            raise BadInput("Only an owner can do that.")
        path = links.make_link(invitation=whom, copied_by=me.user)
    elif whom.is_member():
        path, words = reverse("inbox"), "They are in the team, so they sign in as usual."
    else:
        path = links.make_link(expert=whom, path=reverse("inbox"), copied_by=me.user)
    return draw_link(request, path, f"A link for {whom}", words, _go_back(me)["Location"])


def _go_back(me: Membership) -> HttpResponse:
    return redirect("members", me.team_id)


def _name_outlets(me: Membership, theirs: Membership) -> str:
    return keepers.name_outlets(me.team_id, theirs.user_id) if me.is_admin else ""


def _draw_members(request: HttpRequest, me: Membership, **bound: forms.Form) -> HttpResponse:
    team = me.team
    seats: dict[str, list[Seat]] = {}
    for seat in Seat.objects.filter(ring__team=team).exclude(neuron__email="").select_related():
        seats.setdefault(seat.neuron.email, []).append(seat)
    shown = {
        "me": me,
        "team": team,
        "mail": settings.MAIL_SERVER,
        "members": [
            (each, teams.may_grant(me, each.role), _name_outlets(me, each))
            for each in team.membership_set.select_related("user").order_by("pk")
        ],
        "invitations": [
            (each, each.letter_set.last(), teams.may_grant(me, each.role))
            for each in team.invitation_set.all()
        ],
        "experts": [
            (each, each.letter_set.last(), seats.get(each.email)) for each in team.expert_set.all()
        ],
        "member_form": MemberForm(me),
        "seat_form": SeatForm(me),
        "stored_draft": request.session.pop("stored_draft", ""),
    }
    return render(request, "team/members.html", shown | bound)
