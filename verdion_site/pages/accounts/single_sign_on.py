"""Out to the identity provider, and back. Authlib loads only when someone goes this way."""

from __future__ import annotations

import logging
from collections.abc import Callable
from functools import wraps

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import Resolver404, resolve, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from judging.failures import Failure
from rings import identities
from rings.errors import BadInput
from rings.models import Invitation
from rings.security import rates
from rings.security.links import find_link
from verdion_site.pages.accounts.sign_in import read_destination, sign_in_as
from verdion_site.pages.shown_link import make_full_address

View = Callable[[HttpRequest], HttpResponse]
logger = logging.getLogger(__name__)


def _guard_step(view: View) -> View:
    @login_not_required
    @never_cache
    @require_GET
    @wraps(view)
    def explained(request: HttpRequest) -> HttpResponse:
        if not settings.SSO:
            return redirect("sign-in")
        # Such as after the Back button.
        if request.user.is_authenticated:
            return HttpResponseRedirect(read_destination(request))
        shown = {"next": read_destination(request)}
        try:
            return view(request)
        except BadInput as refusal:
            return render(request, "accounts/refused.html", shown | {"cause": refusal}, status=403)
        except Failure as failure:
            logger.warning("Single sign-on failed: %s", failure, exc_info=failure.__cause__)
            return render(request, "accounts/down.html", shown | {"cause": failure}, status=502)

    return explained


@_guard_step
def set_out(request: HttpRequest) -> HttpResponse:
    """A link leads here. After a form, the content security policy would stop the redirect."""
    from verdion_site.single_sign_on import client

    rates.STRANGERS.spend(rates.client_of(request))
    back_to = make_full_address(request, reverse("sso-callback"))
    return HttpResponseRedirect(
        client.set_out(request, back_to, read_destination(request), "choose" in request.GET)
    )


@_guard_step
def come_back(request: HttpRequest) -> HttpResponse:
    from verdion_site.single_sign_on import client

    claims, destination = client.come_back(request)
    invitation = _find_invitation(destination)
    user, joined = identities.admit(claims, invitation)
    if joined:
        messages.success(request, f"Welcome to the team “{joined}”.")
        if invitation and invitation.team == joined:  # Its page is gone.
            destination = reverse("home")
    return sign_in_as(request, user, destination, by_password=False)


def _find_invitation(path: str) -> Invitation | None:
    try:
        page = resolve(path)
    except Resolver404:
        return None
    link = find_link(page.kwargs["token"]) if page.url_name == "join" else None
    return link.invitation if link else None
