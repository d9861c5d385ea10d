"""People who are reached by e-mail, the letters to them, and the links in those letters."""

from __future__ import annotations

from django.db import models
from django.utils import timezone

from rings.models.people import Membership, Team, User


class Expert(models.Model):
    """Someone whom one team asks to submit or judge. They need no account.

    Each team has its own row for an address, so one team's link never opens another team's runs.
    """

    team = models.ForeignKey(Team, models.CASCADE)
    email = models.EmailField("e-mail")
    answered_at = models.DateTimeField(null=True, blank=True)
    told_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["email"]
        constraints = [models.UniqueConstraint(fields=["team", "email"], name="one_expert")]

    def __str__(self) -> str:
        return self.email

    @classmethod
    def of(cls, team_id: int, email: str) -> Expert:
        return cls.objects.get_or_create(team_id=team_id, email=email.lower())[0]

    def is_member(self) -> bool:
        return self.team.member_with(self.email) is not None


class Invitation(models.Model):
    """An offer to join a team. Accepting it deletes it."""

    team = models.ForeignKey(Team, models.CASCADE)
    email = models.EmailField("e-mail")
    role = models.CharField(max_length=10, choices=Membership.Role)
    invited_by = models.ForeignKey(User, models.CASCADE)

    class Meta:
        ordering = ["email"]
        constraints = [models.UniqueConstraint(fields=["team", "email"], name="one_invitation")]

    def __str__(self) -> str:
        return self.email


class Link(models.Model):
    """A token, kept only as its hash. Deleting it revokes it, and signs out whoever spent it."""

    digest = models.CharField(max_length=64, unique=True)
    expert = models.ForeignKey(Expert, models.CASCADE, null=True, blank=True)
    invitation = models.ForeignKey(Invitation, models.CASCADE, null=True, blank=True)
    path = models.CharField(max_length=200, blank=True)
    # A link that a run's owner copies passes through their hands, so it opens that run alone.
    only_run = models.CharField(max_length=32, blank=True)
    copied_by = models.ForeignKey(User, models.CASCADE, null=True, blank=True)
    expires_at = models.DateTimeField()
    spent_at = models.DateTimeField(null=True, blank=True)
    spent_in = models.CharField(max_length=64, blank=True)

    def __str__(self) -> str:
        return f"Link for {self.expert or self.invitation}"

    @property
    def team_id(self) -> int:
        lets_in = self.expert or self.invitation
        assert lets_in
        return lets_in.team_id

    @property
    def expired(self) -> bool:
        return self.expires_at <= timezone.now()


class Letter(models.Model):
    """An e-mail that is owed, or how it went. Its link is made as it is sent, and never stored."""

    class State(models.TextChoices):
        OWED = "owed", "Sending"
        SENT = "sent", "Sent"
        FAILED = "failed", "Not delivered"
        NO_SERVER = "no_server", "Not sent: no mail server"

    to = models.EmailField()
    # Emptied once delivery ends, so that no text of a deleted run lingers here.
    content = models.JSONField()
    path = models.CharField(max_length=200, blank=True)
    asks = models.BooleanField(default=False)  # for work, so it lapses with that work
    # At most one of these: whom the link lets in, or whose password it resets.
    expert = models.ForeignKey(Expert, models.CASCADE, null=True, blank=True)
    invitation = models.ForeignKey(Invitation, models.CASCADE, null=True, blank=True)
    resets = models.ForeignKey(User, models.CASCADE, null=True, blank=True)

    state = models.CharField(max_length=10, choices=State, default=State.OWED, db_index=True)
    due_at = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveSmallIntegerField(default=0)
    cause = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Letter to {self.to}"

    @property
    def undelivered(self) -> bool:
        return self.state in (self.State.FAILED, self.State.NO_SERVER)
