"""The team's API page: its tokens, and how its webhooks are doing."""

from __future__ import annotations

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from rings.access import open_team, visitor_of
from rings.security import api_tokens
from verdion_site.pages.forms import faults_on
from verdion_site.pages.shown_link import make_full_address


class TokenForm(forms.Form):
    name = forms.CharField(label="What is it for?", max_length=api_tokens.MAX_NAME)


@never_cache
def manage_tokens(request: HttpRequest, team_id: int) -> HttpResponse:
    me, made = open_team(visitor_of(request), team_id), None
    if revoked := request.POST.get("revoke"):
        for token in (each for each in api_tokens.tokens_for(me) if str(each.pk) == revoked):
            api_tokens.revoke_token(token)
            messages.success(request, f"The token “{token}” no longer works.")
        return redirect(request.path)
    form = TokenForm(request.POST or None)
    if form.is_valid():
        with faults_on(form):
            made, form = api_tokens.make_token(me, form.cleaned_data["name"]), TokenForm()
    hooks = me.team.webhook_set.all() if me.is_admin else []
    draft = f"token/{me.pk}"
    shown = {
        "me": me,
        "form": form,
        "made": made,
        "draft": draft,
        "stored_draft": made and draft,
        "tokens": api_tokens.tokens_for(me),
        "webhooks": [(hook, hook.delivery_set.defer("body").last()) for hook in hooks],
        "address": make_full_address(request, ""),
    }
    return render(request, "team/api.html", shown)
