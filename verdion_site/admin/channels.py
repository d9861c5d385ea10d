from __future__ import annotations

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from judging.pages.channels import ChannelForm, send_tests
from rings.access import user_of
from tournaments.models import Channel, Notice
from tournaments.notices.channels import delete_channel, save_channel
from verdion_site.admin.scoped import NamedAdmin, Scoped


class NoticeInline(Scoped, admin.TabularInline):  # type: ignore[type-arg]
    model, team_path = Notice, "channel__team"
    fields = ["subject", "state", "attempts", "due_at", "cause"]
    ordering = ["-id"]

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission


@admin.register(Channel)
class ChannelAdmin(NamedAdmin):
    form = ChannelForm
    fields = ["team", *ChannelForm.Meta.fields]
    list_display = ["name", "team", "service", "results", "pauses", "waits"]
    actions = ["test"]

    def get_inlines(self, request: HttpRequest, obj: Any) -> Any:
        return [NoticeInline] if obj else []

    def get_form(self, request: HttpRequest, *given: Any, **named: Any) -> Any:
        form = super().get_form(request, *given, **named)
        form.by_site_admin = user_of(request).is_superuser
        return form

    def save_model(self, request: HttpRequest, obj: Channel, form: Any, change: bool) -> None:
        save_channel(obj)

    def delete_model(self, request: HttpRequest, obj: Channel) -> None:
        delete_channel(obj)

    @admin.action(description="Send a test notice")
    def test(self, request: HttpRequest, chosen: QuerySet[Channel]) -> None:
        send_tests(request, chosen)
