from __future__ import annotations

from django.db import models
from django.urls import reverse
from django.utils import timezone

from rings.models import Team, User
from tournaments.models.runs import MAX_TITLE, new_code


class ImportedRun(models.Model):
    """An export that a team has opened.

    It is no `Run` and refers to none, so nothing that schedules, bills, tells or learns can see it.
    """

    code = models.CharField(max_length=32, unique=True, default=new_code)
    team = models.ForeignKey(Team, models.CASCADE)
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True)
    is_example = models.BooleanField(default=False)  # It came with Verdion.
    at = models.DateTimeField(default=timezone.now)

    title = models.CharField(max_length=MAX_TITLE)
    standing = models.CharField(max_length=16)
    grade = models.CharField(max_length=10, blank=True)
    line = models.TextField(blank=True)
    reading = models.JSONField()  # see `reports/export_reading.py`
    sha256 = models.CharField(max_length=64)
    export = models.BinaryField()  # the file as it came, compressed

    class Meta:
        ordering = ["is_example", "-at", "id"]
        constraints = [models.UniqueConstraint(fields=["team", "sha256"], name="one_import")]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("imported-run", args=[self.team_id, self.code])
