"""First start, and one's own account."""

from __future__ import annotations

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.views.decorators.http import require_POST

from rings import identities, second_factor
from rings.access import membership_of, user_of, visitor_of
from rings.db import locks
from rings.db.transactions import writing
from rings.models import Team, User
from verdion_site.pages.accounts.second_factor import keeps_password, limit_password_checks
from verdion_site.pages.accounts.sign_in import sign_in_as
from verdion_site.pages.forms import Address, faults_on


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

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        if not settings.PASSWORDS:
            del self.fields["password"]
            self.fields["email"].help_text = "The address that your identity provider has for you."

    def clean(self) -> None:
        if not settings.PASSWORDS and "email" in self.cleaned_data:
            with faults_on(self):
                identities.check_domain(self.cleaned_data["email"])


def make_setup_path() -> str:
    """The path works only while nobody has an account, so using it spends it."""
    return reverse("setup", args=[salted_hmac("setup", "", algorithm="sha256").hexdigest()[:32]])


@login_not_required
def set_up(request: HttpRequest, token: str) -> HttpResponse:
    if User.objects.exists() or not constant_time_compare(request.path, make_setup_path()):
        return redirect("sign-in")
    form = OwnerForm(request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/setup.html", {"form": form})
    with writing(locks.INSTALLATION):
        if User.objects.exists():
            return redirect("home")
        if team := form.cleaned_data.pop("team"):
            Team.objects.filter(pk=Team.default().pk).update(name=team)
        owner = User.objects.create_superuser(**form.cleaned_data)
    if settings.PASSWORDS:
        return sign_in_as(request, owner, reverse("home"), by_password=True)
    messages.success(request, f"Your account is made. Now sign in as {owner.email}.")
    return redirect("sign-in")


def redirect_from_admin(request: HttpRequest, page: str) -> HttpResponse:
    """Admin's own forms would be a way round the second factor, and the limits on guessing."""
    if not user_of(request).is_staff:
        raise PermissionDenied("Admin is for the admins and owners of a team.")
    return redirect(page)


class NewPasswordForm(PasswordChangeForm):
    def clean_old_password(self) -> str:
        limit_password_checks(self.user)
        return super().clean_old_password()


def draw_account(request: HttpRequest) -> HttpResponse:
    user, given = user_of(request), request.POST
    naming = NameForm(given if "name" in given else None, initial={"name": user.name})
    has_password = keeps_password(user)
    changing = NewPasswordForm(user, given if has_password and "old_password" in given else None)
    changing.fields["old_password"].widget.attrs["autofocus"] = False
    changing.fields["new_password1"].help_text = AccountForm.base_fields["password"].help_text
    if naming.is_valid():
        user.name = naming.cleaned_data["name"]
        user.save(update_fields=["name"])
        request.session["stored_draft"] = f"name/{user.pk}"
        messages.success(request, "Your name is saved.")
    elif changing.is_valid():
        auth.update_session_auth_hash(request, changing.save())
        messages.success(request, "Your password is changed, and other browsers are signed out.")
    else:
        shown = {
            "naming": naming,
            "changing": has_password and changing,
            "factor": second_factor.factor_of(user),
            "stored_draft": request.session.pop("stored_draft", ""),
        }
        return render(request, "accounts/account.html", shown)
    return redirect("account")


@require_POST
def switch_team(request: HttpRequest) -> HttpResponse:
    visitor_of(request).turn_to(membership_of(request).team_id)
    return redirect("home")
