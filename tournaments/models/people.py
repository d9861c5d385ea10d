"""What people are to a run, and what they did to it or said of it."""

from __future__ import annotations

from django.db import models
from django.utils import timezone

from rings.models import Expert, Letter, User
from rings.models.rings import job_of
from tournaments.models.runs import Assignment, Run


class Participant(models.Model):
    """A person's seat in one run."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="participants")
    seat = models.CharField(max_length=64)
    expert = models.ForeignKey(Expert, models.SET_NULL, null=True, blank=True)  # None: removed
    guest = models.BooleanField(default=False)
    deadline_hours = models.PositiveSmallIntegerField()
    revises = models.BooleanField(default=False)
    letter = models.ForeignKey(Letter, models.SET_NULL, null=True, blank=True)  # the latest
    closed = models.BooleanField(default=False, db_index=True)  # told of the outcome

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["run", "seat"], name="one_participant")]

    def __str__(self) -> str:
        return self.seat

    @property
    def attendance(self) -> str:
        if self.seat in self.run.declined:
            return "declined"
        if self.seat in self.run.without:
            return "absent" if self.expert_id else "removed"
        return "present"

    @property
    def job(self) -> str:
        if "seats" not in self.run.frozen_spec:  # Its parts have the seats.
            return "take part"
        seat = next(seat for seat in self.run.spec.seats if seat.name == self.seat)
        return job_of(seat.submits, seat.judges)

    def assignments(self) -> models.QuerySet[Assignment]:
        return Assignment.objects.filter(run_id=self.run_id, seat=self.seat).order_by("pk")

    def owed(self) -> models.QuerySet[Assignment]:
        return self.assignments().filter(state=Assignment.State.AWAITED)

    def missing(self) -> models.QuerySet[Assignment]:
        """What is not waited for, and would still count."""
        return self.assignments().filter(state__in=[Assignment.State.AWAY, Assignment.State.FAILED])


class Event(models.Model):
    """Something that was done to a run from outside the rules, and by whom."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="events")
    at = models.DateTimeField(default=timezone.now)
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True)
    who = models.CharField(max_length=64, blank=True)  # a person's seat, in place of a user
    action = models.CharField(max_length=40)
    detail = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.action

    @property
    def by(self) -> str:
        return self.who or str(self.user or "")


class Decided(models.Model):
    """The word of a member, or of whoever was asked to break the tie, who needs no account."""

    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True)
    tiebreak = models.ForeignKey(Run, models.SET_NULL, null=True, blank=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @property
    def by(self) -> str:
        return str(next(iter(self.tiebreak.lineup)) if self.tiebreak else self.user or "")


class Settlement(Decided):
    """What a person did about a Rejection. It is theirs, and never a Consensus."""

    class Way(models.TextChoices):
        CHOSEN = "chosen", "A person chose"
        PASSED = "passed", "Passed to another Ring"
        RERUN = "rerun", "Run again"

    run = models.OneToOneField(Run, models.CASCADE, related_name="settlement")
    way = models.CharField(max_length=10, choices=Way)
    position = models.CharField(max_length=8, blank=True)
    note = models.TextField(blank=True)
    next_run = models.OneToOneField(
        Run, models.SET_NULL, null=True, blank=True, related_name="follows"
    )

    def __str__(self) -> str:
        return self.way


class Ruling(Decided):
    """A person's word on a step of a flow that had stopped. It is one of the flow's replies."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="rulings", db_index=False)
    key = models.CharField(max_length=120)
    said = models.JSONField()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["run", "key"], name="one_ruling")]

    def __str__(self) -> str:
        return self.key


class Comment(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="comments")
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True)
    text = models.TextField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Comment on {self.run}"


class Share(models.Model):
    """A read-only link to a finished run, kept only as its hash. Deleting it revokes it."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="shares")
    digest = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Share of {self.run}"
