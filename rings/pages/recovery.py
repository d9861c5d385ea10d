"""A forgotten password, or an expert's lost link."""

from __future__ import annotations

from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import SetPasswordForm
from django.contrib.auth.views import PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse_lazy

from rings.db import locks
from rings.db.transactions import writing
from rings.experts import send_fresh_link
from rings.forms import Address, faults_on
from rings.letters import post
from rings.models import Expert, User
from rings.pages.accounts import AccountForm
from rings.security import rates


class RecoverForm(forms.Form):
    email = Address("username")


@login_not_required
def recover(request: HttpRequest) -> HttpResponse:
    """Answers alike whether or not the address is known."""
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
            post(
                user.email,
                "Set a new password for Verdion",
                "Someone asked to set a new password for your account. If it was not you, "
                "ignore this e-mail: nothing has changed.",
                button="Set a new password",
                resets=user,
            )
        for expert in Expert.objects.filter(email=email):
            if not expert.is_member():
                send_fresh_link(expert)


class ResetPassword(PasswordResetConfirmView):
    template_name = "accounts/reset.html"
    post_reset_login = True
    success_url = reverse_lazy("home")

    def get_form(self, form_class: Any = None) -> SetPasswordForm[User]:
        form: SetPasswordForm[User] = super().get_form(form_class)
        form.fields["new_password1"].help_text = AccountForm.base_fields["password"].help_text
        return form
