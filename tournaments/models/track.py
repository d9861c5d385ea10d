"""A Ring's track record. Only a row holds any text of a task, so the rest outlives its run."""

from __future__ import annotations

from django.db import models
from django.utils import timezone

from rings.models import Ring, User
from tournaments.models.runs import Run


class Outcome(models.Model):
    """Something that people know to be so, and how the judges had voted on it."""

    class Source(models.TextChoices):
        CALIBRATION = "calibration", "Calibration"
        SETTLED = "settled", "Settled escalation"
        MARKED = "marked", "Marked run"
        TRIAGED = "triaged", "Triaged review"

    ring = models.ForeignKey(Ring, models.SET_NULL, null=True, blank=True)
    run = models.OneToOneField(Run, models.SET_NULL, null=True, blank=True, related_name="known")
    source = models.CharField(max_length=12, choices=Source)
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True)
    at = models.DateTimeField(default=timezone.now)
    counts = models.BooleanField(default=True)  # False once an admin has set it aside
    routes = models.BooleanField(default=True)  # likewise, but a reset of the weights leaves it

    position = models.CharField(max_length=8, blank=True)  # the right one, if any was
    right = models.BooleanField(null=True, blank=True)  # whether the Consensus was
    topic = models.CharField(max_length=64, blank=True)  # of a Cluster's subtask
    size = models.PositiveIntegerField()
    # A pair's hash -> a judge's identity -> 1 for the better text, -1 for the worse, or 0.
    pairs = models.JSONField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.source


class Weighing(models.Model):
    """A Ring's weights from some moment on, and why."""

    class Finding(models.TextChoices):
        NO_OUTCOMES = "no_outcomes"
        TOO_FEW = "too_few"
        CHANCE = "chance"
        LEARNED = "learned"

    ring = models.ForeignKey(Ring, models.CASCADE)
    at = models.DateTimeField(default=timezone.now)
    basis = models.JSONField(default=dict)  # all that the weights follow from
    finding = models.CharField(max_length=12, choices=Finding, default=Finding.NO_OUTCOMES)
    pairs = models.PositiveIntegerField(default=0)
    reasons = models.JSONField(default=list)
    # Each has name, configured, fixed, before, weight, right, wrong and abstained.
    judges = models.JSONField(default=list)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.finding

    @property
    def weights(self) -> dict[str, int]:
        return {judge["name"]: judge["weight"] for judge in self.judges}

    @property
    def cautions(self) -> list[str]:
        if self.finding != self.Finding.CHANCE:
            return []
        return [
            f"No judge of “{self.ring}” beat chance on {self.pairs:,} known pairs. Its weights "
            "stay as configured, and its Consensus may be noise."
        ]


class Showing(models.Model):
    """How one seat did in one finished tournament."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="showings")
    ring = models.ForeignKey(Ring, models.CASCADE, db_index=False)
    identity = models.CharField(max_length=32)
    seat = models.CharField(max_length=64)

    contended = models.PositiveSmallIntegerField()  # 1 if it wrote, and there was a Consensus
    won = models.PositiveSmallIntegerField()
    heard = models.PositiveSmallIntegerField()  # matches that it judged in both orders
    flipped = models.PositiveSmallIntegerField()
    # Votes for a side in matches of its own text: its own, and those of judges who wrote neither.
    own_votes = models.PositiveSmallIntegerField()
    own_for = models.PositiveSmallIntegerField()
    peer_votes = models.PositiveSmallIntegerField()
    peer_for = models.PositiveSmallIntegerField()
    # Of the findings that it raised in a review: those that the owner has decided on.
    accepted = models.PositiveSmallIntegerField(default=0)
    dismissed = models.PositiveSmallIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["ring", "identity", "-id"], name="showings")]

    def __str__(self) -> str:
        return self.seat


class Triage(models.Model):
    """The owner's word on one finding of a review."""

    class Said(models.TextChoices):
        ACCEPTED = "accepted"
        DISMISSED = "dismissed"

    run = models.ForeignKey(Run, models.CASCADE, related_name="triage", db_index=False)
    finding = models.CharField(max_length=12)
    said = models.CharField(max_length=10, choices=Said)
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "finding"], name="one_triage")]

    def __str__(self) -> str:
        return f"{self.finding}: {self.said}"


class Row(models.Model):
    """A row of the file that a calibration or an evaluation works through."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="rows", db_index=False)
    number = models.PositiveIntegerField()
    cells = models.JSONField()
    child = models.OneToOneField(Run, models.SET_NULL, null=True, blank=True, related_name="+")
    score = models.JSONField(null=True, blank=True)  # once its child has ended

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["run", "number"], name="one_row")]
        indexes = [
            models.Index(
                fields=["run", "number"], condition=models.Q(score__isnull=True), name="unscored"
            )
        ]

    def __str__(self) -> str:
        return f"Row {self.number}"
