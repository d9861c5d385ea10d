"""What other programs have asked for, and are owed."""

from __future__ import annotations

import secrets

from django.db import models
from django.utils import timezone

from rings.models import Team, Token, Webhook
from tournaments.models.runs import Run


def new_message_id() -> str:
    return f"msg_{secrets.token_hex(12)}"


class IdempotencyKey(models.Model):
    """The run that a request started, so that repeating the request starts no other."""

    team = models.ForeignKey(Team, models.CASCADE, db_index=False)
    key = models.CharField(max_length=255)
    request = models.CharField(max_length=64)  # its hash
    run = models.OneToOneField(Run, models.CASCADE)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "key"], name="one_run_a_key")]

    def __str__(self) -> str:
        return self.key


class ChatTicket(models.Model):
    """A chat request's stand-in for an idempotency key, and whether anyone still waits on it."""

    token = models.ForeignKey(Token, models.CASCADE, db_index=False)
    request = models.CharField(max_length=64)  # its hash
    key = models.CharField(max_length=32, default=new_message_id)
    turn = models.PositiveIntegerField(default=0)  # how many requests have held it
    retries = models.PositiveSmallIntegerField(default=0)  # as the last of them counted
    holder = models.CharField(max_length=32, blank=True)  # the process that waits
    held_until = models.DateTimeField()
    answered = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["token", "request"], name="tickets_by_request"),
            models.Index(fields=["token", "held_until"], name="tickets_by_age"),
        ]

    def __str__(self) -> str:
        return self.key


class Outgoing(models.Model):
    """How the outbox is getting on with a message."""

    class State(models.TextChoices):
        OWED = "owed", "Sending"
        SENT = "sent", "Delivered"
        FAILED = "failed", "Not delivered"

    state = models.CharField(max_length=10, choices=State, default=State.OWED, db_index=True)
    due_at = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveSmallIntegerField(default=0)
    cause = models.TextField(blank=True)

    class Meta:
        abstract = True


class Delivery(Outgoing):
    """A message that a webhook is owed, or how it went."""

    webhook = models.ForeignKey(Webhook, models.CASCADE)
    run = models.ForeignKey(Run, models.CASCADE)
    message_id = models.CharField(max_length=32, default=new_message_id)
    event = models.CharField(max_length=20)
    body = models.TextField()

    class Meta:
        ordering = ["id"]
        verbose_name, verbose_name_plural = "webhook delivery", "webhook deliveries"

    def __str__(self) -> str:
        return self.message_id
