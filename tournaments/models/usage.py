from decimal import Decimal

from django.db import models

from rings.models import Team
from tournaments.models.runs import Assignment


class Usage(models.Model):
    """Calls to models, added up. It names no run, so deleting runs never frees up a cap."""

    team = models.ForeignKey(Team, models.CASCADE)
    month = models.DateField()  # its first day, in UTC
    member = models.CharField(max_length=254, blank=True)  # an address; empty for commands
    ring = models.CharField(max_length=64)
    model = models.CharField(max_length=200)

    calls = models.PositiveIntegerField(default=0)
    # These three are as a run's.
    estimated_calls = models.PositiveIntegerField(default=0)
    cautious_calls = models.PositiveIntegerField(default=0)
    unpriced_calls = models.PositiveIntegerField(default=0)
    tokens = models.PositiveBigIntegerField(default=0)
    cost = models.DecimalField(max_digits=15, decimal_places=8, default=Decimal(0))
    # The input that providers read from their caches, and what that took off the cost.
    cached_tokens = models.PositiveBigIntegerField(default=0)
    saved = models.DecimalField(max_digits=15, decimal_places=8, default=Decimal(0))

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["team", "month", "member", "ring", "model"], name="one_usage"
            )
        ]

    def __str__(self) -> str:
        return f"{self.model} in {self.month:%B %Y}"


class OpenCall(models.Model):
    """A call to a model that is under way, with what it has cost so far, in case it is lost."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="+", db_index=False)
    attempt = models.PositiveIntegerField()
    spend = models.JSONField()
    charged = models.BooleanField(default=False)  # It was given up for lost.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "attempt"], name="one_open_call")
        ]

    def __str__(self) -> str:
        return f"Attempt {self.attempt} at assignment {self.assignment_id}"
