from __future__ import annotations

from django.db import models
from django.urls import reverse

from rings.models import Flow, Ring, User
from rings.models.people import Named


class SavedTask(Named):
    """A task that a team asks again and again, with blanks for what differs."""

    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True)
    text = models.TextField()
    # Its criteria, depth and so on, under the names that Ask and the API have for them.
    settings = models.JSONField(default=dict, blank=True)
    ring = models.ForeignKey(Ring, models.SET_NULL, null=True, blank=True, related_name="+")
    flow = models.ForeignKey(Flow, models.SET_NULL, null=True, blank=True, related_name="+")

    def get_absolute_url(self) -> str:
        return f"{reverse('ask')}?team={self.team_id}&saved={self.pk}"

    @property
    def asked(self) -> Ring | Flow | None:
        return self.ring or self.flow
