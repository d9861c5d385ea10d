from decimal import Decimal

from django.db import models

from rings.models import Team


class Usage(models.Model):
    """Calls to models, added up. It names no run, so deleting runs never frees up a cap."""

    team = models.ForeignKey(Team, models.CASCADE)
    month = models.DateField()  # its first day, in UTC
    member = models.CharField(max_length=254, blank=True)  # an address; empty for commands
    ring = models.CharField(max_length=64)
    model = models.CharField(max_length=200)

    calls = models.PositiveIntegerField(default=0)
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
