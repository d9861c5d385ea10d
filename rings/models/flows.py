"""Stacks and Clusters: Rings that hand work to each other."""

from __future__ import annotations

from typing import Any, ClassVar

from django.core.exceptions import ValidationError
from django.db import models

from rings.models.neurons import between
from rings.models.rings import Askable, Ring

MAX_STEPS, MAX_MEMBERS, MAX_TOPICS = 12, 24, 20


class Flow(Askable):
    class Shape(models.TextChoices):
        STACK = "stack", "Stack"
        CLUSTER = "cluster", "Cluster"

    shape = models.CharField(max_length=10, choices=Shape, editable=False)
    returns = models.PositiveSmallIntegerField(
        default=2,
        validators=between(0, 5),
        help_text="How often refused work goes back, before the dispute goes to the run's owner.",
    )
    inherits = models.PositiveIntegerField(
        "characters handed on",
        default=24_000,
        validators=between(2_000, 400_000),
        help_text="The most that a Ring gets from those before it. A cut is marked.",
    )
    planner = models.ForeignKey(
        Ring, models.RESTRICT, null=True, blank=True, related_name="+", verbose_name="planning Ring"
    )
    synthesis = models.ForeignKey(
        Ring,
        models.RESTRICT,
        null=True,
        blank=True,
        related_name="+",
        verbose_name="synthesis Ring",
    )

    def __init__(self, *stored: Any, **given: Any) -> None:
        super().__init__(*stored, **given)
        if self._meta.proxy:
            self.shape = self.Shape(str(self._meta.model_name))

    @property
    def key(self) -> str:
        return f"flow-{self.pk}"

    def clean(self) -> None:
        super().clean()
        if self.shape != self.Shape.CLUSTER:
            return
        faults = {
            name: "A Cluster needs one of its team's Rings here."
            for name in ("planner", "synthesis")
            if not (ring := getattr(self, name)) or ring.team_id != self.team_id
        }
        if faults:
            raise ValidationError(faults)

    def rings(self) -> list[Ring]:
        """In the order of their work. The last gives the answer."""
        middle = [step.ring for step in self.steps.select_related("ring__team")]
        return [ring for ring in (self.planner, *middle, self.synthesis) if ring]

    def ring_count(self) -> int:
        """A Ring that does several of the jobs counts once."""
        return len(set(self.rings()))

    def fault(self, steps: list[Step]) -> str | None:
        if stranger := next((s.ring for s in steps if s.ring.team_id != self.team_id), None):
            return f"“{stranger}” belongs to another team."
        if self.shape == self.Shape.STACK:
            sound = 2 <= len(steps) <= MAX_STEPS
            return None if sound else f"A Stack has 2 to {MAX_STEPS} steps, not {len(steps)}."
        if not 1 <= len(steps) <= MAX_MEMBERS:
            return f"A Cluster has 1 to {MAX_MEMBERS} member Rings, not {len(steps)}."
        for number, step in enumerate(steps):
            if step.ring in [earlier.ring for earlier in steps[:number]]:
                return f"“{step.ring}” is a member twice. List it once, with all of its topics."
            if not 1 <= len(step.topic_list) <= MAX_TOPICS or max(map(len, step.topic_list)) > 64:
                return f"“{step.ring}” needs 1 to {MAX_TOPICS} topics, of up to 64 characters each."
        return None


class _Shaped(models.Manager[Any]):
    def get_queryset(self) -> models.QuerySet[Any]:
        return super().get_queryset().filter(shape=self.model._meta.model_name)


class Stack(Flow):
    objects: ClassVar[_Shaped] = _Shaped()

    class Meta:
        proxy = True


class Cluster(Flow):
    objects: ClassVar[_Shaped] = _Shaped()

    class Meta:
        proxy = True


class Step(models.Model):
    """A Stack's step, or a Cluster's member Ring."""

    flow = models.ForeignKey(Flow, models.CASCADE, related_name="steps")
    order = models.PositiveSmallIntegerField(default=1, help_text="Equal numbers go as listed.")
    ring = models.ForeignKey(Ring, models.RESTRICT)
    brief = models.TextField(blank=True, max_length=2000, help_text="Its part of any task.")
    topics = models.CharField(max_length=1000, blank=True, help_text="With commas between them.")

    class Meta:
        ordering = ["order", "id"]

    def __str__(self) -> str:
        return str(self.ring)

    @property
    def topic_list(self) -> list[str]:
        tidy = (" ".join(topic.lower().split()) for topic in self.topics.split(","))
        return list(dict.fromkeys(filter(None, tidy)))
