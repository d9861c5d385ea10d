"""A team's channels for notices. Django admin uses the same form and the same writes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters

from judging.failures import Failure
from judging.outbox import chat_services, notices
from rings.access import open_team, user_of, visitor_of
from rings.errors import BadInput
from rings.models import User
from rings.security import keys
from tournaments.models import Channel
from tournaments.notices import keepers
from tournaments.notices.channels import delete_channel, save_channel
from verdion_site.pages.forms import faults_on


class ChannelForm(forms.ModelForm):  # type: ignore[type-arg]
    address = forms.CharField(
        max_length=2000,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="The webhook address that the service gave you. It is kept like a key, "
        "and never shown again.",
    )
    user: User

    class Meta:
        model = Channel
        fields = ["name", "address", "results", "pauses", "waits", "with_text"]

    def __init__(self, *given: Any, **named: Any) -> None:
        super().__init__(*given, **named)
        if self.instance.pk:
            self.fields["address"].required = False
            self.fields["address"].help_text = "Leave this empty to keep the stored one."

    def clean_address(self) -> None:
        if address := self.cleaned_data["address"]:
            try:
                service = chat_services.check_address(address, self.user.is_superuser)
            except BadInput as error:
                raise forms.ValidationError(str(error)) from None
            self.instance.service, self.instance.sealed_address = service.name, keys.seal(address)
            self.instance.keeper, self.instance.active = self.user, True


@sensitive_post_parameters("address")
def manage_channels(request: HttpRequest, team_id: int) -> HttpResponse:
    team = open_team(visitor_of(request), team_id, as_admin=True).team
    form = _make_form(request, Channel(team=team))
    draft = f"channel/{team_id}/{form.user.pk}"
    if form.is_valid():
        with faults_on(form):
            save_channel(form.instance)
            request.session["stored_draft"] = draft
            messages.success(request, f"“{form.instance}” is added. Send it a test to be sure.")
            return redirect("channels", team_id)
    shown = {"channels": team.channel_set.select_related("keeper"), "form": form, "draft": draft}
    shown["stored_draft"] = request.session.pop("stored_draft", "")
    return render(request, "notices/channels.html", shown)


@sensitive_post_parameters("address")
def change_channel(request: HttpRequest, team_id: int, channel_id: int) -> HttpResponse:
    team = open_team(visitor_of(request), team_id, as_admin=True).team
    found = get_object_or_404(team.channel_set, pk=channel_id)
    back, name = redirect("channels", team_id), found.name
    if "test" in request.POST:
        send_tests(request, [found])
        return back
    if "take_over" in request.POST:
        keepers.take_over(found, user_of(request))
        messages.success(request, f"“{name}” is on, and stays on while you are in the team.")
        return back
    if "remove" in request.POST:
        delete_channel(found)
        messages.success(request, f"“{name}” is removed.")
        return back
    form = _make_form(request, found)
    draft = f"channel/{team_id}/{form.user.pk}/{channel_id}"
    if form.is_valid():
        with faults_on(form):
            save_channel(found)
            request.session["stored_draft"] = draft
            messages.success(request, f"“{found}” is saved.")
            return back
    return render(request, "notices/channel.html", {"name": name, "form": form, "draft": draft})


def send_tests(request: HttpRequest, chosen: Iterable[Channel]) -> None:
    for each in chosen:
        try:
            notices.send_test(each)
            messages.success(request, f"{each.service} accepted a test. Look for it in “{each}”.")
        except (BadInput, Failure) as error:
            messages.error(request, f"The test did not reach “{each}”. {error}")


def _make_form(request: HttpRequest, channel: Channel) -> ChannelForm:
    form = ChannelForm(request.POST or None, instance=channel)
    form.user = user_of(request)
    return form
