"""Where links lead. Mail scanners open links, so GET shows a button, and only POST spends one."""

from __future__ import annotations

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from rings import teams
from rings.access import visitor_of
from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput
from rings.experts import send_fresh_link
from rings.models import Link, User
from rings.security import rates
from rings.security.links import find_link, spend_link
from verdion_site.pages.accounts.accounts import AccountForm
from verdion_site.pages.accounts.sign_in import sign_in_as
from verdion_site.pages.forms import faults_on


@login_not_required
@never_cache
def enter(request: HttpRequest, token: str) -> HttpResponse:
    link, visitor = find_link(token), visitor_of(request)
    if not link or not link.expert:
        return render(request, "links/unknown.html", status=404)
    if link in visitor.links or (link.spent_at and link.expert in visitor.experts):
        return redirect(link.path)
    pressed = request.method == "POST" and "fresh" not in request.POST
    if pressed and spend_link(link, request.META.get("CSRF_COOKIE", "")):
        visitor.hold(link)
        return redirect(link.path)
    if pressed or link.spent_at or link.expired:
        return _draw_stale(request, link)
    return render(request, "links/enter.html", {"expert": link.expert})


@login_not_required
@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    link = find_link(token)
    if not link or not (invitation := link.invitation):
        return render(request, "links/unknown.html", status=404)
    if link.expired:
        return _draw_stale(request, link)
    # The inviter may have copied this link, so it never signs anyone in to an existing account.
    known = User.objects.filter(email__iexact=invitation.email).first()
    by_password = not known and _may_choose_password(link, invitation.email)
    form = AccountForm(request.POST if request.method == "POST" and by_password else None)
    if request.method == "POST" and (known == request.user if known else form.is_valid()):
        with faults_on(form), writing(locks.team(invitation.team_id)):
            user = known or User.objects.create_user(invitation.email, **form.cleaned_data)
            teams.accept_invitation(invitation, user)
            onward: HttpResponse = redirect("home")
            if not known:
                onward = sign_in_as(request, user, reverse("home"), by_password=True)
            request.session["team"] = invitation.team_id
            messages.success(request, f"Welcome to the team “{invitation.team}”.")
            return onward
    shown = {
        "invitation": invitation,
        "known": known,
        "form": form,
        "by_password": by_password,
        "by_sso": settings.SSO and settings.SSO.allows(invitation.email),
    }
    return render(request, "links/join.html", shown)


def _may_choose_password(link: Link, email: str) -> bool:
    """Whoever copied a link must not hold the password of an account that single sign-on opens."""
    return settings.PASSWORDS and not (
        link.copied_by_id and settings.SSO and settings.SSO.lists(email)
    )


def _draw_stale(request: HttpRequest, link: Link) -> HttpResponse:
    """A fresh link goes to the address that was invited, and never to whoever holds this one."""
    shown: dict[str, object] = {"link": link, "mail": settings.MAIL_SERVER}
    if settings.MAIL_SERVER and "fresh" in request.POST:
        try:
            rates.RECOVERIES.spend(link.expert or link.invitation)
            with writing(locks.team(link.team_id)):
                if link.expert:
                    send_fresh_link(link.expert, link.path)
                elif link.invitation:
                    teams.send_invitation(link.invitation)
            shown["sent"] = True
        except BadInput as error:
            shown["fault"] = error
    return render(request, "links/stale.html", shown)
