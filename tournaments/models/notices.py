"""The chat channels that hear of a team's runs, and what they are owed."""

from __future__ import annotations

from django.db import models
from django.utils import timezone

from rings.models.people import Named, User
from tournaments.models.outside import Outgoing
from tournaments.models.runs import Run

NOTICES_KEPT = 8


class Channel(Named):
    service = models.CharField(max_length=40, editable=False)
    sealed_address = models.TextField(editable=False)
    keeper = models.ForeignKey(
        User, models.SET_NULL, null=True, editable=False, related_name="+"
    )  # who gave its address, or took it over
    active = models.BooleanField(default=True, editable=False)
    results = models.BooleanField("a run has a result", default=True)
    pauses = models.BooleanField("a run has paused", default=True)
    waits = models.BooleanField("a ballot or another reply waits for a person", default=True)
    with_text = models.BooleanField(
        "include the question and the answer",
        default=True,
        help_text="Everyone in the channel can read them, whether or not they are in this team.",
    )

    class Meta(Named.Meta):
        verbose_name = "channel for notices"
        verbose_name_plural = "channels for notices"

    def latest_notices(self) -> models.QuerySet[Notice]:
        return self.notice_set.order_by("-pk")[:NOTICES_KEPT]

    def is_gathering(self) -> bool:
        return self.news_set.filter(notice=None).exists()


class Notice(Outgoing):
    """One message to a channel. It is worded as it is sent, so no text of a run is kept here."""

    channel = models.ForeignKey(Channel, models.CASCADE)
    subject = models.CharField(max_length=100, blank=True)
    is_test = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.subject or "A notice"


class News(models.Model):
    """Something that a channel has yet to hear. A notice gathers any number of these."""

    class Event(models.TextChoices):
        """Each is the name of a channel's setting."""

        RESULT = "results"
        PAUSE = "pauses"
        WAIT = "waits"

    # Unchecked, or removing a channel could undo the reply that ends a run at that moment.
    channel = models.ForeignKey(Channel, models.CASCADE, db_constraint=False)
    run = models.ForeignKey(Run, models.CASCADE)
    event = models.CharField(max_length=10, choices=Event)
    of_batch = models.BooleanField()
    at = models.DateTimeField(default=timezone.now)
    notice = models.ForeignKey(Notice, models.CASCADE, null=True, blank=True)

    class Meta:
        verbose_name_plural = "news"

    def __str__(self) -> str:
        return f"{self.event} of {self.run}"
