"""For site admins alone, by Django's permissions: a webhook points the server at an address."""

from __future__ import annotations

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from judging.failures import Failure
from judging.outbox import webhooks
from rings.access import user_of
from rings.models import Webhook
from tournaments.models import Delivery
from tournaments.notices import keepers

_SHOWN = ("message_id", "webhook", "run", "event", "state", "attempts", "due_at", "cause")


class WebhookForm(forms.ModelForm):  # type: ignore[type-arg]
    new_secret = forms.BooleanField(
        label="Make a new secret", required=False, help_text="The old one stops working at once."
    )


@admin.register(Webhook)
class WebhookAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    form = WebhookForm
    list_display = ["__str__", "team", "keeper", "active"]
    actions = ["test", "take_over"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return ["team", "url", "active", "new_secret"] if obj else ["team", "url", "active"]

    def save_model(self, request: HttpRequest, obj: Webhook, form: Any, change: bool) -> None:
        if form.cleaned_data["new_secret"] or not change:
            words = "Its secret is <code>{}</code>. Copy it now: it is not shown again."
            messages.warning(request, format_html(words, obj.new_secret()))
        if {"team", "url", "active"} & {*form.changed_data}:
            obj.keeper = user_of(request)
        super().save_model(request, obj, form, change)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Its deliveries go with it, though none can be deleted alone."""
        return [str(each) for each in objs], {"webhooks": len(objs)}, set(), []

    @admin.action(description="Take over, and turn on", permissions=["change"])
    def take_over(self, request: HttpRequest, chosen: QuerySet[Webhook]) -> None:
        for webhook in chosen:
            keepers.take_over(webhook, user_of(request))
            messages.success(request, f"{webhook} is on, and stays on until you leave.")

    @admin.action(description="Send a test message")
    def test(self, request: HttpRequest, chosen: QuerySet[Webhook]) -> None:
        for webhook in chosen:
            try:
                webhooks.send_test(webhook)
                messages.success(request, f"{webhook} accepted the message.")
            except Failure as failure:
                messages.error(request, f"{webhook}: {failure}")


@admin.register(Delivery)
class DeliveryAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display, fields = _SHOWN, _SHOWN
    list_filter = ["state", "webhook"]
    list_select_related = ["webhook", "run"]
    ordering = ["-id"]
    actions = ["send_again"]

    def has_add_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission

    @admin.action(description="Send again")
    def send_again(self, request: HttpRequest, chosen: QuerySet[Delivery]) -> None:
        messages.success(request, f"{webhooks.send_again(chosen)} will be sent again.")
