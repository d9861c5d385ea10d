"""Setting up a second factor, and changing it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from rings import second_factor
from rings.access import user_of
from rings.errors import BadInput
from rings.models import User
from rings.security import keys, rates
from verdion_site.pages.forms import faults_on


class CodeForm(forms.Form):
    code = forms.CharField(
        max_length=60,
        widget=forms.TextInput(
            {"autocomplete": "one-time-code", "autocapitalize": "none", "spellcheck": "false"}
        ),
    )


class CodeAndPasswordForm(CodeForm):
    """Or whoever finds a browser left open could lock its owner out."""

    password = forms.CharField(
        label="Your password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data)
        self.user = user

    def clean_password(self) -> str:
        limit_password_checks(self.user)
        password: str = self.cleaned_data["password"]
        if not self.user.check_password(password):
            raise forms.ValidationError("That is not your password.")
        return password


def limit_password_checks(user: User) -> None:
    try:
        rates.PASSWORD_CHECKS.spend(user.pk)
    except BadInput as error:
        raise forms.ValidationError(str(error)) from None


def keeps_password(user: User) -> bool:
    return settings.PASSWORDS and user.has_usable_password()


@never_cache
@sensitive_post_parameters()
def manage(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    if second_factor.factor_of(user):
        return _change(request, user)
    if not keeps_password(user):
        return redirect("account")
    form = CodeAndPasswordForm(user, request.POST or None)

    def enrolled(codes: list[str]) -> HttpResponse:
        # With a new salt, the sessions that never showed a code end.
        user.set_password(form.cleaned_data["password"])
        user.save(update_fields=["password"])
        auth.update_session_auth_hash(request, user)
        messages.success(request, "Your second factor is on, and other browsers are signed out.")
        return show_recovery_codes(request, codes, reverse("account"))

    return enrol(request, user, form, enrolled)


def enrol(
    request: HttpRequest, user: User, form: CodeForm, then: Callable[[list[str]], HttpResponse]
) -> HttpResponse:
    """The key waits in the session, so that a reload or a wrong code needs no second scan."""
    slot = f"new second factor of {user.pk}"
    key = keys.unseal(request.session.setdefault(slot, keys.seal(second_factor.new_key())))
    if form.is_valid():
        with faults_on(form):
            codes = second_factor.turn_on(user, key, form.cleaned_data["code"])
            del request.session[slot]
            return then(codes)
    address = second_factor.address_for_app(key, user)
    shown = {
        "form": form,
        "required": "password" not in form.fields,
        "key": " ".join(key[start : start + 4] for start in range(0, len(key), 4)),
        "address": address,
        "qr": _draw_qr_code(address),
    }
    return render(request, "accounts/enrol.html", shown)


def show_recovery_codes(request: HttpRequest, codes: list[str], onward: str) -> HttpResponse:
    shown = {"all": "\n".join(codes), "onward": onward}
    return render(request, "accounts/recovery_codes.html", shown)


def _change(request: HttpRequest, user: User) -> HttpResponse:
    # A reload of the page that showed the codes sends its form again, which names no action.
    action = request.POST.get("action")
    form = CodeForm(request.POST if action in ("renew", "off") else None)
    if form.is_valid():
        with faults_on(form):
            second_factor.spend_code(user, form.cleaned_data["code"])
            if action == "renew":
                codes = second_factor.renew_recovery_codes(user)
                return show_recovery_codes(request, codes, reverse("account"))
            second_factor.turn_off(user)
            messages.success(request, "Your second factor is off.")
            return redirect("account")
    shown = {
        "form": form,
        "factor": second_factor.factor_of(user),
        "required": settings.SECOND_FACTOR_REQUIRED,
    }
    return render(request, "accounts/second_factor.html", shown)


def _draw_qr_code(text: str) -> dict[str, Any]:
    """Draws an SVG path, since the content security policy allows no `data:` picture."""
    from qrcode import QRCode

    code = QRCode()
    code.add_data(text)
    rows = code.get_matrix()
    dark = ((x, y) for y, row in enumerate(rows) for x, is_dark in enumerate(row) if is_dark)
    return {"size": len(rows), "path": "".join(f"M{x} {y}h1v1h-1z" for x, y in dark)}
