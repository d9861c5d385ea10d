from __future__ import annotations

from django.db import models

from tournaments.models.runs import Assignment


class LiveDraft(models.Model):
    """The end of what a model has written so far. It is only ever shown, and is never a reply."""

    # Written without its run's lock, so it must never be able to fail that run's deletion.
    assignment = models.ForeignKey(
        Assignment, models.CASCADE, related_name="+", db_constraint=False, db_index=False
    )
    attempt = models.PositiveIntegerField()
    family = models.BigIntegerField()  # as its run's
    text = models.TextField(blank=True)  # empty while the model only thinks
    at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "attempt"], name="one_live_draft")
        ]

    def __str__(self) -> str:
        return f"Attempt {self.attempt} at assignment {self.assignment_id}"

    @classmethod
    def under_way(cls) -> models.QuerySet[LiveDraft]:
        """What a call that has ended left behind is not among them."""
        working = cls.objects.filter(assignment__state=Assignment.State.WORKING)
        return working.filter(assignment__attempt=models.F("attempt"))
