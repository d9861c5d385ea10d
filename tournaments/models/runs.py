from __future__ import annotations

import secrets
from decimal import Decimal
from functools import cached_property

from django.db import models
from django.urls import reverse
from django.utils import timezone

from rings.config.lineup import Member
from rings.models import Flow, Ring, Team, User
from tournaments.depths import LESS_FIRM, STANDARD, Depth
from tournaments.models.passages import read_whole, whole_brief
from tournaments.models.tasks import Task
from tournaments.protocol import RULES, Spec
from tournaments.protocol.engines import Engine, engine_for
from tournaments.text.markup import shorten

MAX_TITLE = 100


def new_code() -> str:
    return secrets.token_hex(6)


def searchable(answer: str | None, text: str) -> str:
    """A solution, as `Run.answer` holds it."""
    return f"{answer or ''}\n{text}"


class Run(models.Model):
    class Status(models.TextChoices):
        RUNNING = "running"
        PAUSED = "paused"
        CANCELLED = "cancelled"
        FINISHED = "finished"

    class Pause(models.TextChoices):
        FAILURE = "failure", "A neuron failed"
        TOO_FEW = "too_few", "Too few neurons are left"
        BUDGET = "budget", "The budget is spent"
        CAP = "cap", "The team's monthly cap is reached"
        ASKED = "asked", "Paused by hand"
        FAULT = "fault", "Verdion met a fault of its own"

    code = models.CharField(max_length=32, unique=True, default=new_code)
    team = models.ForeignKey(Team, models.CASCADE)
    owner = models.ForeignKey(User, models.SET_NULL, null=True, blank=True)
    task = models.ForeignKey(Task, models.CASCADE)
    ref = models.TextField(blank=True)
    # From the map as the run ends, until its owner changes it. Show `short_title`.
    title = models.CharField(max_length=MAX_TITLE, blank=True)
    kind = models.CharField(max_length=20, default="tournament")
    subject = models.JSONField(default=dict, blank=True)  # what its kind needs besides the task
    parent = models.ForeignKey(
        "self", models.CASCADE, null=True, blank=True, related_name="children", db_index=False
    )
    root = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="+")
    key = models.CharField(max_length=120, blank=True)  # its place in its parent
    reply = models.JSONField(null=True, blank=True)  # what it tells its parent
    follows_up = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="follow_ups"
    )
    # Of a tie-break: the Ring's run that ended in Rejection.
    breaks = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="+")

    # The Ring as it was at the start.
    ring = models.ForeignKey(Ring, models.SET_NULL, null=True, blank=True)
    flow = models.ForeignKey(Flow, models.SET_NULL, null=True, blank=True)
    ring_name = models.CharField(max_length=64)
    purpose = models.TextField(blank=True)
    rules = models.PositiveSmallIntegerField(default=RULES)
    seed = models.BigIntegerField()
    frozen_spec = models.JSONField()
    lineup = models.JSONField()
    panels = models.JSONField(default=dict, blank=True)  # of a root: all that its children may use
    on_failure = models.CharField(max_length=10, choices=Ring.OnFailure)

    status = models.CharField(max_length=10, choices=Status, default=Status.RUNNING)
    stage = models.CharField(max_length=40, blank=True)
    pause = models.CharField(max_length=10, choices=Pause, blank=True)
    cause = models.TextField(blank=True)
    without = models.JSONField(default=dict, blank=True)  # seat -> why it is no longer asked
    declined = models.JSONField(default=list, blank=True)  # the seats of people who said no
    # Of a root: seat -> what that model has had of the task's pictures. See `scheduler/sight.py`.
    sight = models.JSONField(default=dict, blank=True)
    driver = models.CharField(max_length=32, blank=True)
    bulk = models.BooleanField(default=False)  # one of a file's many, so other runs' calls go first

    budget_usd = models.DecimalField(max_digits=8, decimal_places=2)
    budget_calls = models.PositiveIntegerField()
    calls = models.PositiveIntegerField(default=0)
    estimated_calls = models.PositiveIntegerField(default=0)  # in the cost, but not exactly
    cautious_calls = models.PositiveIntegerField(default=0)  # those of them with no known price
    unpriced_calls = models.PositiveIntegerField(default=0)  # left out of the cost by a release
    input_tokens = models.PositiveBigIntegerField(default=0)
    output_tokens = models.PositiveBigIntegerField(default=0)
    cost = models.DecimalField(max_digits=15, decimal_places=8, default=Decimal(0))
    # The input that providers read from their caches, and what that took off the cost.
    cached_tokens = models.PositiveBigIntegerField(default=0)
    saved = models.DecimalField(max_digits=15, decimal_places=8, default=Decimal(0))

    result = models.CharField(max_length=16, blank=True)  # or a convergence test's verdict
    grade = models.CharField(max_length=10, blank=True)  # of a Consensus, for Home to filter by
    # An ended run is opened from these two, and never played. See `scheduler/stored_runs.py`.
    outcome = models.JSONField(null=True, blank=True)  # the centre's last view, less its rounds
    facts = models.JSONField(null=True, blank=True)  # what its replies give of its report
    answer = models.TextField(blank=True)  # the Consensus or a person's choice, to search in
    words = models.TextField(blank=True)  # See `scheduler/search_words.py`.

    started_at = models.DateTimeField(default=timezone.now)
    changed_at = models.DateTimeField(default=timezone.now, db_index=True)
    ended_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["parent", "key"], name="one_child_a_key")]
        indexes = [
            models.Index(fields=["root"], condition=models.Q(ended_at=None), name="runs_open"),
            models.Index(fields=["status", "driver"], name="runs_by_driver"),
            models.Index(
                fields=["id"],
                condition=models.Q(ended_at__isnull=False, facts__isnull=True),
                name="runs_unstored",
            ),
            # All that Home picks and counts by, so that it never reads the wide rows for that.
            models.Index(
                fields=["team", "-id", "status", "result", "owner", "grade", "ring_name"],
                condition=models.Q(parent=None),
                name="runs_listed",
            ),
        ]

    def __str__(self) -> str:
        return self.code

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.code])

    @cached_property
    def spec(self) -> Spec:
        return Spec.model_validate(self.frozen_spec)

    @property
    def engine(self) -> Engine:
        return engine_for(self.rules)

    def member(self, seat: str) -> Member:
        return Member.model_validate(self.lineup[seat])

    @cached_property
    def people(self) -> set[str]:
        return {seat for seat, member in self.lineup.items() if member["kind"] == "human"}

    @property
    def depth(self) -> Depth:
        depth: Depth = self.subject.get("depth", STANDARD)
        return depth

    @property
    def depth_note(self) -> str | None:
        """What whoever reads its result has to be told."""
        return LESS_FIRM if self.depth == "quick" else None

    @property
    def name_now(self) -> str:
        """The name of what was asked, which may have been changed since."""
        return str(self.ring or self.flow or self.ring_name)

    @property
    def short_title(self) -> str:
        return self.title or shorten(self.task.title, MAX_TITLE)

    @property
    def family(self) -> int:
        """The id of the root, to which budget, pauses and blindness belong."""
        return self.root_id or self.pk

    @property
    def ended(self) -> bool:
        return self.status in (self.Status.FINISHED, self.Status.CANCELLED)

    @property
    def damage(self) -> str | None:
        """Says why the stored replies of an ended run cannot be played, if they cannot."""
        return self.facts.get("damage") if self.facts else None

    @property
    def standing(self) -> str:
        """The one word for where a run is: its result if it has one, else its status."""
        return self.result or self.status


class Assignment(models.Model):
    """The work queue, and the replies. A reply is written once and never changed."""

    class State(models.TextChoices):
        OWED = "owed"
        WORKING = "working"
        AWAITED = "awaited"  # from a person
        AWAY = "away"  # not waited for, but their answer counts until the rest are in
        FAILED = "failed"
        DONE = "done"
        DROPPED = "dropped"

    class Told(models.IntegerChoices):
        NOT_YET = 0
        ONCE = 1
        REMINDED = 2

    run = models.ForeignKey(Run, models.CASCADE, related_name="assignments", db_index=False)
    family = models.BigIntegerField()  # as its run's
    key = models.CharField(max_length=120)
    work = models.CharField(max_length=10)
    seat = models.CharField(max_length=64)
    wave = models.CharField(max_length=120)
    lane = models.CharField(max_length=40)
    slots = models.PositiveSmallIntegerField()
    # The lowest goes first: 0, or in bulk its run's id, so that a file's rows end in their order.
    turn = models.BigIntegerField(default=0)

    state = models.CharField(max_length=10, choices=State, default=State.OWED)
    since = models.DateTimeField(default=timezone.now)
    # Owed: the earliest time to try. Working: when the lease runs out. Awaited: the deadline.
    due_at = models.DateTimeField(default=timezone.now)
    attempt = models.PositiveIntegerField(default=0)
    failures = models.PositiveSmallIntegerField(default=0)
    cause = models.TextField(blank=True)
    repair = models.JSONField(default=dict, blank=True)
    # Of all its attempts. None: an earlier release knew no price.
    cost = models.DecimalField(max_digits=15, decimal_places=8, null=True, default=Decimal(0))
    estimated = models.BooleanField(default=False)
    told = models.PositiveSmallIntegerField(choices=Told, default=Told.NOT_YET)

    # What its neuron said, kept while a check or a tool runs, so that a crash never buys it again.
    received = models.JSONField(null=True, blank=True)
    reply = models.JSONField(null=True, blank=True)
    brief = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "key"], name="one_reply_a_key")]
        indexes = [models.Index(fields=["state", "lane", "turn", "id"], name="queue_by_turn")]

    def __str__(self) -> str:
        return self.key


read_whole(Assignment, "brief", whole_brief)


class Round(models.Model):
    """An ended run's bracket and ballots, so that its pages never replay it."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="rounds")
    number = models.PositiveSmallIntegerField()
    winner = models.CharField(max_length=8, blank=True)
    record = models.JSONField()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["run", "number"], name="one_round")]

    def __str__(self) -> str:
        return f"Round {self.number}"
