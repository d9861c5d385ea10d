"""How other programs reach a team, and hear from it."""

from __future__ import annotations

import secrets
from base64 import b64encode
from urllib.parse import urlsplit

from django.db import models
from django.utils import timezone

from rings.models.neurons import validate_address
from rings.models.people import Membership, Team, User
from rings.security import keys


class Token(models.Model):
    """Acts as one member, in that team alone. Kept only as its hash. Deleting it revokes it."""

    membership = models.ForeignKey(Membership, models.CASCADE)
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4)  # to tell it from the others
    made_at = models.DateTimeField(default=timezone.now)
    used_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class Webhook(models.Model):
    team = models.ForeignKey(Team, models.CASCADE)
    url = models.CharField(
        "address",
        max_length=500,
        validators=[validate_address],
        help_text="It is sent the report of each of the team's runs that finishes or pauses.",
    )
    sealed_secret = models.TextField(editable=False)
    keeper = models.ForeignKey(
        User, models.SET_NULL, null=True, editable=False, related_name="+"
    )  # who gave its address, turned it on, or took it over
    active = models.BooleanField(
        default=True,
        help_text="While this is off, nothing is sent, and nothing new is kept for it.",
    )

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        """The rest of an address may hold a token."""
        return urlsplit(self.url).netloc

    def new_secret(self) -> str:
        secret = f"whsec_{b64encode(secrets.token_bytes(32)).decode()}"
        self.sealed_secret = keys.seal(secret)
        return secret
