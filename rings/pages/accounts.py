"""First start, signing in, and one's own account."""

from __future__ import annotations

from typing import Any

from django import forms
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm
from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.views import LoginView
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.views.decorators.http import require_POST

from rings.access import membership_of, user_of, visitor_of
from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput
from rings.forms import Address
from rings.models import Team, User
from rings.security import rates


class NameForm(forms.Form):
    name = forms.CharField(
        label="Your name", max_length=100, widget=forms.TextInput({"autocomplete": "name"})
    )


class AccountForm(NameForm):
    password = forms.CharField(
        strip=False,
        help_text="At least 8 characters.",
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class OwnerForm(AccountForm):
    email = Address("username")
    team = forms.CharField(
        label="Team name (optional)",
        required=False,
        max_length=100,
        help_text="Experts whom you invite will see it.",
    )
    field_order = ["name", "email", "password", "team"]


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


def setup_path() -> str:
    """It works only while nobody has an account, so using it spends it."""
    return reverse("setup", args=[salted_hmac("setup", "", algorithm="sha256").hexdigest()[:32]])


@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if User.objects.exists() or not constant_time_compare(request.path, setup_path()):
        return redirect("sign-in")
    form = OwnerForm(request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/setup.html", {"form": form})
    with writing(locks.INSTALLATION):
        if not User.objects.exists():
            if team := form.cleaned_data.pop("team"):
                Team.objects.filter(pk=Team.default().pk).update(name=team)
            auth.login(request, User.objects.create_superuser(**form.cleaned_data))
    return redirect("home")


@login_not_required
def sign_in(request: HttpRequest) -> HttpResponse:
    page = LoginView.as_view(
        template_name="accounts/sign_in.html",
        form_class=SignInForm,
        redirect_authenticated_user=True,
        extra_context={"first_start": not User.objects.exists()},
    )
    response = page(request)
    assert isinstance(response, HttpResponse)
    return response


def admin_sign_in(request: HttpRequest) -> HttpResponse:
    """Only those who are signed in get this far, and only those without the rank are sent here."""
    if not user_of(request).is_staff:
        raise PermissionDenied("Admin is for the admins and owners of a team.")
    return redirect("admin:index")


def account(request: HttpRequest) -> HttpResponse:
    user, given = user_of(request), request.POST
    naming = NameForm(given if "name" in given else None, initial={"name": user.name})
    changing = PasswordChangeForm(user, given if "old_password" in given else None)
    changing.fields["old_password"].widget.attrs["autofocus"] = False
    changing.fields["new_password1"].help_text = AccountForm.base_fields["password"].help_text
    if naming.is_valid():
        user.name = naming.cleaned_data["name"]
        user.save(update_fields=["name"])
        messages.success(request, "Your name is saved.")
    elif changing.is_valid():
        auth.update_session_auth_hash(request, changing.save())
        messages.success(request, "Your password is changed, and other browsers are signed out.")
    else:
        return render(request, "accounts/account.html", {"naming": naming, "changing": changing})
    return redirect("account")


@require_POST
def switch_team(request: HttpRequest) -> HttpResponse:
    visitor_of(request).turn_to(membership_of(request).team_id)
    return redirect("home")
