from django.db import models
from django.utils import timezone

from tournaments.models import Assignment
from tournaments.models.passages import read_whole, whole_request


class Call(models.Model):
    """One attempt at an assignment, as it went over the wire. It never holds a key."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="calls", db_index=False)
    attempt = models.PositiveIntegerField()
    ended_at = models.DateTimeField(default=timezone.now)
    seconds = models.FloatField()
    input_tokens = models.PositiveBigIntegerField(null=True, blank=True)
    output_tokens = models.PositiveBigIntegerField(null=True, blank=True)
    cost = models.DecimalField(max_digits=15, decimal_places=8, null=True, blank=True)
    estimated = models.BooleanField(default=False)
    failure = models.TextField(blank=True)
    request = models.TextField(blank=True)
    response = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "attempt"], name="one_call")]

    def __str__(self) -> str:
        return f"{self.assignment}, attempt {self.attempt}"

    @property
    def family(self) -> int:
        return self.assignment.family


read_whole(Call, "request", whole_request)
