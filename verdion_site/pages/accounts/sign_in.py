"""Signing in. Every way in but a site admin's rescue link goes through `sign_in_as`."""

from __future__ import annotations

import time
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from rings import second_factor
from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput
from rings.models import User
from rings.security import rates, rescue_links
from verdion_site.pages.accounts.second_factor import CodeForm, enrol, show_recovery_codes
from verdion_site.pages.forms import faults_on

SECOND_STEP_SECONDS = 15 * 60
_HALFWAY = "halfway in"


class SignInForm(AuthenticationForm):
    error_messages = {"invalid_login": "That e-mail and password do not match an account."}

    def clean(self) -> dict[str, Any]:
        assert self.request
        account = self.cleaned_data.get("username", "").lower()
        client = rates.client_of(self.request)
        try:
            rates.STRANGERS.spend(client)
            rates.SIGN_INS.spend(account, client)
            rates.SIGN_INS_BY_ACCOUNT.spend(account)
        except BadInput as error:
            raise forms.ValidationError(str(error)) from None
        cleaned = super().clean()
        if self.get_user():
            rates.SIGN_INS.forget(account, client)
        return cleaned


def need_passwords() -> None:
    if not settings.PASSWORDS:
        raise PermissionDenied("Passwords are turned off here. Everyone uses single sign-on.")


def read_destination(request: HttpRequest) -> str:
    given = request.POST.get("next") or request.GET.get("next", "")
    is_ours = url_has_allowed_host_and_scheme(given, request.get_host(), request.is_secure())
    return given if is_ours else reverse("home")


def sign_in_as(
    request: HttpRequest, user: User, destination: str, *, by_password: bool
) -> HttpResponse:
    """Lets in someone who has shown who they are. Their second factor may still be to come."""
    if by_password:
        need_passwords()
    if second_factor.factor_of(user) or (by_password and settings.SECOND_FACTOR_REQUIRED):
        request.session.cycle_key()
        request.session[_HALFWAY] = {
            "user": user.pk,
            "password": user.get_session_auth_hash(),
            "until": time.time() + SECOND_STEP_SECONDS,
            "next": destination,
        }
        return redirect("second-step")
    _open_session(request, user)
    return HttpResponseRedirect(destination)


@login_not_required
@never_cache
@sensitive_post_parameters()
def sign_in(request: HttpRequest) -> HttpResponse:
    destination = read_destination(request)
    if request.user.is_authenticated:
        return HttpResponseRedirect(destination)
    if request.method == "POST":
        need_passwords()
    form = SignInForm(request, request.POST if request.method == "POST" else None)
    if form.is_valid():
        return sign_in_as(request, form.get_user(), destination, by_password=True)
    form.fields["username"].widget.attrs["autofocus"] = not settings.SSO
    shown = {"form": form, "next": destination, "first_start": not User.objects.exists()}
    return render(request, "accounts/sign_in.html", shown)


@login_not_required
@never_cache
@sensitive_post_parameters()
def ask_for_code(request: HttpRequest) -> HttpResponse:
    if not (user := _find_halfway_in(request)):
        if request.session.pop(_HALFWAY, None):
            messages.warning(request, "That sign-in has lapsed. Please start again.")
        return redirect("sign-in")
    destination = request.session[_HALFWAY]["next"]
    form = CodeForm(request.POST or None)
    if not second_factor.factor_of(user):

        def enrolled(codes: list[str]) -> HttpResponse:
            _open_session(request, user)
            return show_recovery_codes(request, codes, destination)

        return enrol(request, user, form, enrolled)
    form.fields["code"].widget.attrs["autofocus"] = True
    if form.is_valid():
        with faults_on(form):
            left = second_factor.spend_code(user, form.cleaned_data["code"])
            _open_session(request, user)
            if left is not None:
                words = f"Recovery codes left: {left}. You can make new ones in Your account."
                messages.warning(request, words)
            return HttpResponseRedirect(destination)
    return render(request, "accounts/second_step.html", {"form": form, "account": user})


@login_not_required
@never_cache
def rescue(request: HttpRequest, token: str) -> HttpResponse:
    """Link previews open links, so only POST spends a rescue link."""
    if request.method == "POST":
        with writing(locks.leaf("rescue")):
            if admin := rescue_links.rescued_by(token):
                _open_session(request, admin)
                return redirect("admin:index")
    shown = {"admin": rescue_links.rescued_by(token), "minutes": rescue_links.MINUTES}
    return render(request, "accounts/rescue.html", shown)


def _find_halfway_in(request: HttpRequest) -> User | None:
    halfway = request.session.get(_HALFWAY)
    if not halfway or halfway["until"] < time.time():
        return None
    user = User.objects.filter(pk=halfway["user"], is_active=True).first()
    if not user or user.get_session_auth_hash() != halfway["password"]:
        return None
    return user if settings.SECOND_FACTOR_REQUIRED or second_factor.factor_of(user) else None


def _open_session(request: HttpRequest, user: User) -> None:
    request.session.pop(_HALFWAY, None)
    auth.login(request, user)
