"""What an account signs in with, besides its password."""

from __future__ import annotations

from django.db import models

from rings.models.people import User


class Identity(models.Model):
    """The account at the identity provider that first signed in with this user's address.

    An address can pass to another person, and a subject never does.
    """

    user = models.OneToOneField(User, models.CASCADE)
    issuer = models.CharField(max_length=255)
    subject = models.CharField(max_length=255)

    class Meta:
        verbose_name_plural = "identities"
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_identity")]

    def __str__(self) -> str:
        return f"{self.user} at {self.issuer}"


class SecondFactor(models.Model):
    user = models.OneToOneField(User, models.CASCADE, related_name="second_factor")
    sealed_key = models.TextField()
    last_step = models.BigIntegerField()  # of the latest code taken, so that none works twice
    recovery_digests = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"Second factor of {self.user}"
