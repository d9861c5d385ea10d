from __future__ import annotations

from decimal import Decimal

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from rings.models.neurons import Neuron, between
from rings.models.people import Named
from rings.models.tools import SearchService, mcp_fault

MAX_ROUNDS = 9
MAX_DRAFT_STEPS = 50
MAX_BUDGET_CALLS = 1_000_000
MAX_BUDGET_USD = 100_000
DEADLINE_HOURS = 24
MAX_DEADLINE_HOURS = 720


def job_of(submits: bool, judges: bool) -> str:
    return " and ".join(job for job, does in (("submit", submits), ("judge", judges)) if does)


class AnswerForm(models.TextChoices):
    OPEN = "open", "Open: an explanation, a plan, a text"
    TEXT = "text", "A short answer: a word or a phrase"
    NUMBER = "number", "A number"
    FINDINGS = "findings", "A review: a table of findings"


class Askable(Named):
    """A Ring, Stack or Cluster. A command names any of them, so they share their names."""

    purpose = models.CharField(
        max_length=500, blank=True, help_text="Shown on the Ask page, and told to a Ring's neurons."
    )
    example = models.TextField(
        blank=True, max_length=10_000, help_text="A task that the Ask page offers to fill in."
    )
    criteria = models.TextField(
        blank=True, max_length=10_000, help_text="For any task that brings no criteria of its own."
    )
    budget_usd = models.DecimalField(
        "budget in US dollars",
        max_digits=8,
        decimal_places=2,
        default=Decimal(5),
        validators=[MinValueValidator(Decimal("0.01")), MaxValueValidator(MAX_BUDGET_USD)],
        help_text="A run pauses when it has spent this much.",
    )
    budget_calls = models.PositiveIntegerField(
        "budget in calls",
        default=1000,
        validators=between(1, MAX_BUDGET_CALLS),
        help_text="Or after this many calls, which holds for free models too.",
    )

    class Meta(Named.Meta):
        abstract = True

    @property
    def key(self) -> str:
        """What a form calls it."""
        return str(self.pk)

    def clean(self) -> None:
        others = self.team.askables().values() if self.team_id else ()
        if any(other.name == self.name and other.key != self.key for other in others):
            raise ValidationError({"name": "A Ring, Stack or Cluster already has this name."})


class Ring(Askable):
    class SelfJudging(models.TextChoices):
        BLIND = "blind", "Authors judge their own matches, unlabelled"
        RECUSED = "recused", "Authors step aside"

    class OnFailure(models.TextChoices):
        PAUSE = "pause", "Pause the run"
        CONTINUE = "continue", "Go on without that neuron"

    wins = models.PositiveSmallIntegerField(
        "wins (N)", default=2, validators=between(1, MAX_ROUNDS)
    )
    rounds = models.PositiveSmallIntegerField(
        "rounds (M)", default=3, validators=between(1, MAX_ROUNDS)
    )
    answer_form = models.CharField(
        max_length=10,
        choices=AnswerForm,
        default=AnswerForm.OPEN,
        help_text="For any task that names no answer form of its own.",
    )
    self_judging = models.CharField(max_length=10, choices=SelfJudging, default=SelfJudging.BLIND)
    revision = models.BooleanField(default=True, help_text="Submitters may revise between rounds.")
    steps = models.PositiveSmallIntegerField(
        "steps",
        default=12,
        validators=between(0, MAX_DRAFT_STEPS),
        help_text="How often each draft may use a tool, or look into the files. Each is a call.",
    )
    python = models.BooleanField(
        "authors may run Python",
        default=True,
        help_text="In a sandbox, for sums, dates and the task's tables.",
    )
    judges_python = models.BooleanField(
        "judges may run Python", default=True, help_text="Up to twice for each ballot."
    )
    # What a Ring file means by leaving those two out. It is off for Rings of earlier releases.
    python_by_default = models.BooleanField(default=True, editable=False)
    fetch = models.BooleanField(
        "open links",
        default=False,
        help_text="Authors may read the web pages that the task links to, or that a search finds.",
    )
    web = models.ForeignKey(
        SearchService,
        models.RESTRICT,
        null=True,
        blank=True,
        related_name="+",
        verbose_name="search the web with",
        help_text="Authors choose the search words, and this service sees them.",
    )
    mcp = models.TextField(
        "MCP tools",
        blank=True,
        max_length=4000,
        help_text="Those that authors may call, one to a line, such as crm.find_customer. "
        "They are called without asking anyone.",
    )
    auditor = models.ForeignKey(
        Neuron,
        models.RESTRICT,
        null=True,
        blank=True,
        related_name="+",
        help_text="A model or program that checks whether a Consensus follows from its evidence.",
    )
    combine = models.BooleanField(
        default=True,
        help_text="After a Consensus, an editor writes one answer from all drafts. "
        "It goes out only if the judges prefer it to the winning draft.",
    )
    editor = models.ForeignKey(
        Neuron,
        models.RESTRICT,
        null=True,
        blank=True,
        related_name="+",
        help_text="The model or program that combines and maps the drafts. "
        "If empty, the winning draft's author combines, and the heaviest seat maps.",
    )
    on_failure = models.CharField(max_length=10, choices=OnFailure, default=OnFailure.PAUSE)
    # The key of the ready Ring that it was made from.
    ready = models.CharField(max_length=20, blank=True, editable=False)

    def clean(self) -> None:
        super().clean()
        for job, neuron in ("auditor", self.auditor), ("editor", self.editor):
            if neuron and (neuron.kind == "human" or neuron.team_id != self.team_id):
                raise ValidationError({job: f"An {job} is one of the team's models or programs."})
        if self.web and self.web.team_id != self.team_id:
            raise ValidationError({"web": "This search service belongs to another team."})
        if fault := mcp_fault(self.team_id, self.mcp):
            raise ValidationError({"mcp": fault})
        wins, rounds = self.wins, self.rounds
        if isinstance(wins, int) and isinstance(rounds, int) and not wins <= rounds < 2 * wins:
            raise ValidationError(
                {
                    "wins": f"With {rounds} rounds, wins must be from {rounds // 2 + 1} to "
                    f"{rounds}, so that one position can get there and two cannot."
                }
            )

    def seating(self) -> list[Seat]:
        return list(self.seats.select_related("neuron__provider"))


class Seat(models.Model):
    ring = models.ForeignKey(Ring, models.CASCADE, related_name="seats")
    neuron = models.ForeignKey(Neuron, models.RESTRICT)
    submits = models.BooleanField(default=True)
    judges = models.BooleanField(default=True)
    weight = models.DecimalField(
        max_digits=6, decimal_places=3, default=Decimal(1), validators=between(0, 100)
    )
    fixed = models.BooleanField(
        default=False, help_text="Keep this weight, whatever the track record says."
    )
    # In thousandths: a learned weight that was fixed, beside the configured one.
    fixed_at = models.PositiveIntegerField(null=True, editable=False)
    deadline_hours = models.PositiveSmallIntegerField(
        "hours to reply",
        default=DEADLINE_HOURS,
        validators=between(1, MAX_DEADLINE_HOURS),
        help_text="For a person: how long each draft or ballot is waited for.",
    )
    judges_heats = models.BooleanField(
        default=False, help_text="For a person, who otherwise judges only finals."
    )

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return str(self.neuron)

    @property
    def job(self) -> str:
        return job_of(self.submits, self.judges)

    @property
    def thousandths(self) -> int:
        """Its configured weight, as the rules count it."""
        return int(self.weight * 1000)

    @property
    def given_weight(self) -> int:
        """In thousandths, before any learning."""
        return (self.fixed and self.fixed_at) or self.thousandths
