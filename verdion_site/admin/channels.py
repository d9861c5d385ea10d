from __future__ import annotations

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string

from rings.access import user_of
from tournaments.models import Channel
from tournaments.notices.channels import delete_channel, save_channel
from verdion_site.admin.scoped import NamedAdmin
from verdion_site.pages.team.channels import ChannelForm, send_tests


@admin.register(Channel)
class ChannelAdmin(NamedAdmin):
    form = ChannelForm
    fields = ["team", *ChannelForm.Meta.fields, "latest_notices"]
    readonly_fields = ["latest_notices"]
    list_display = ["name", "team", "service", "keeper", "active", "results", "pauses", "waits"]
    actions = ["test"]

    def latest_notices(self, channel: Channel) -> str:
        return render_to_string("notices/_latest.html", {"channel": channel}) if channel.pk else "-"

    def get_form(self, request: HttpRequest, *given: Any, **named: Any) -> Any:
        form = super().get_form(request, *given, **named)
        form.user = user_of(request)
        return form

    def save_model(self, request: HttpRequest, obj: Channel, form: Any, change: bool) -> None:
        save_channel(obj)

    def delete_model(self, request: HttpRequest, obj: Channel) -> None:
        delete_channel(obj)

    @admin.action(description="Send a test notice")
    def test(self, request: HttpRequest, chosen: QuerySet[Channel]) -> None:
        send_tests(request, chosen)
