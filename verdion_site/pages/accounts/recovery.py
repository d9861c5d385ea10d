"""A forgotten password, or an expert's lost link."""

from __future__ import annotations

from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import SetPasswordForm
from django.contrib.auth.views import PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse, reverse_lazy
from django.utils.decorators import method_decorator

from rings.db import locks
from rings.db.transactions import writing
from rings.experts import send_fresh_link
from rings.letters import post
from rings.models import Expert, User
from rings.security import rates
from verdion_site.pages.accounts.accounts import AccountForm
from verdion_site.pages.accounts.second_factor import keeps_password
from verdion_site.pages.accounts.sign_in import need_passwords, sign_in_as
from verdion_site.pages.forms import Address, faults_on


class RecoverForm(forms.Form):
    email = Address("username")


@login_not_required
def recover(request: HttpRequest) -> HttpResponse:
    """The answer is the same whether or not the address is known."""
    form, sent = RecoverForm(request.POST or None), False
    if settings.MAIL_SERVER and form.is_valid():
        with faults_on(form):
            rates.STRANGERS.spend(rates.client_of(request))
            rates.RECOVERIES.spend(form.cleaned_data["email"])
            _send(form.cleaned_data["email"])
            sent = True
    shown = {"form": form, "sent": sent, "mail": settings.MAIL_SERVER}
    return render(request, "accounts/recover.html", shown)


def _send(email: str) -> None:
    with writing(locks.leaf(f"recovery/{email}")):
        for user in User.objects.filter(email__iexact=email, is_active=True):
            _write_to_member(user)
        for expert in Expert.objects.filter(email=email):
            if not expert.is_member():
                send_fresh_link(expert)


def _write_to_member(user: User) -> None:
    """A mailbox alone must not give a password to an account that the identity provider guards."""
    if settings.SSO and not keeps_password(user):
        post(
            user.email,
            "How to sign in to Verdion",
            f"Someone asked for a way into your account. You sign in with {settings.SSO.name}, "
            "so there is no password to set.",
            button="Sign in",
            path=reverse("sign-in"),
        )
    else:
        post(
            user.email,
            "Set a new password for Verdion",
            "Someone asked to set a new password for your account. If it was not you, "
            "ignore this e-mail: nothing has changed.",
            button="Set a new password",
            resets=user,
        )


@method_decorator(login_not_required, name="dispatch")
class ResetPassword(PasswordResetConfirmView):
    template_name = "accounts/reset.html"
    success_url = reverse_lazy("home")

    def dispatch(self, *given: Any, **named: Any) -> HttpResponseBase:
        need_passwords()
        return super().dispatch(*given, **named)

    def get_user(self, uidb64: str) -> User | None:
        user = super().get_user(uidb64)
        return user if user and user.is_active else None

    def form_valid(self, form: SetPasswordForm[User]) -> HttpResponse:
        super().form_valid(form)
        return sign_in_as(self.request, form.user, reverse("home"), by_password=True)

    def get_form(self, form_class: Any = None) -> SetPasswordForm[User]:
        form: SetPasswordForm[User] = super().get_form(form_class)
        form.fields["new_password1"].help_text = AccountForm.base_fields["password"].help_text
        return form
