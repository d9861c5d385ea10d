"""First start, and signing in."""

from __future__ import annotations

from django import forms
from django.contrib import auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from rings.models import User
from rings.writing import writing


class OwnerForm(forms.Form):
    name = forms.CharField(
        label="Your name",
        max_length=100,
        widget=forms.TextInput({"autocomplete": "name", "autofocus": True}),
    )
    email = forms.EmailField(
        label="E-mail", max_length=254, widget=forms.EmailInput({"autocomplete": "username"})
    )
    password = forms.CharField(
        strip=False,
        help_text="At least 8 characters.",
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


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
    with writing():
        if not User.objects.exists():
            auth.login(request, User.objects.create_superuser(**form.cleaned_data))
    return redirect("home")


@login_not_required
def sign_in(request: HttpRequest) -> HttpResponse:
    page = LoginView.as_view(
        template_name="accounts/sign_in.html",
        redirect_authenticated_user=True,
        extra_context={"first_start": not User.objects.exists()},
    )
    response = page(request)
    assert isinstance(response, HttpResponse)
    return response
