"""A task's files, the steps that neurons take through them, and what the team keeps of it all."""

from __future__ import annotations

from django.db import models
from django.utils import timezone

from rings.models import Team, User
from tournaments.models.runs import Assignment, Run, new_code
from tournaments.models.tasks import Task


class Attachment(models.Model):
    """It never changes. It goes when no task has it, or a day after an upload that none took up."""

    team = models.ForeignKey(Team, models.CASCADE)
    code = models.CharField(max_length=32, unique=True, default=new_code)
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True)
    at = models.DateTimeField(default=timezone.now)
    tasks = models.ManyToManyField(Task, related_name="attachments")
    about = models.JSONField()  # as `files.contents.Contents.about` gives it

    def __str__(self) -> str:
        return str(self.about["name"])


class Piece(models.Model):
    """About a megabyte of an attachment, compressed. In the database, so every worker has it."""

    attachment = models.ForeignKey(
        Attachment, models.CASCADE, related_name="pieces", db_index=False
    )
    part = models.CharField(max_length=12)  # `upload`, `text`, `picture`, or a table's number
    first = models.PositiveIntegerField()  # the line that it starts at
    data = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["attachment", "part", "first"], name="pieces")]

    def __str__(self) -> str:
        return f"{self.part} from {self.first}"


class Snapshot(models.Model):
    """A web page as it was read. `file` is as one of `Task.files`, with `url` and `read_at`."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="snapshots")
    file = models.JSONField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return str(self.file["url"])


class TrailStep(models.Model):
    """One use of a tool. The neuron's next request holds them all, so a crash loses none."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="trail")
    call = models.JSONField()
    output = models.TextField()
    lines_read = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return str(self.call["tool"])


class Memory(models.Model):
    """A convergent finding that a member approved. It outlives its run."""

    team = models.ForeignKey(Team, models.CASCADE)
    statement = models.TextField()
    certainty = models.CharField(max_length=10)
    run = models.ForeignKey(Run, models.SET_NULL, null=True, blank=True, related_name="memories")
    provenance = models.JSONField()  # run, title, ring, made_by, runs, finding, citations
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True)
    at = models.DateTimeField(default=timezone.now)
    contradiction = models.TextField(blank=True)
    contradicted_in = models.ForeignKey(
        Run, models.SET_NULL, null=True, blank=True, related_name="+"
    )

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.statement[:80]
