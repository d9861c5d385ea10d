"""What is asked: a question with its criteria, files, options and check."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from django.db import models

from rings.models import Team
from rings.models.rings import AnswerForm
from tournaments.protocol.phrases import unphrased
from tournaments.text.links import links_in
from tournaments.text.markup import plain, shorten

MAX_TASK = 100_000
MAX_CRITERIA = 10_000


def title_of(text: str) -> str:
    """The first line that has words, without Markdown's marks."""
    lines = text.strip()[:2000].split("\n")
    return shorten(next(filter(None, map(plain, lines)), lines[0].strip()), 160)


class Task(models.Model):
    team = models.ForeignKey(Team, models.CASCADE)
    text = models.TextField()
    criteria = models.TextField(blank=True)
    answer_form = models.CharField(max_length=10, choices=AnswerForm, default=AnswerForm.OPEN)
    context = models.JSONField(default=dict, blank=True)  # for neurons: see docs/programs.md
    files = models.JSONField(default=list, blank=True)  # each attachment's `id`, and what it is
    options = models.JSONField(default=list, blank=True)  # texts to choose among
    option_names = models.JSONField(default=list, blank=True)  # of their files. No judge sees them.
    check_source = models.TextField(blank=True)  # Python. Django has taken the name `check`.
    hide_check = models.BooleanField(default=False)
    option_checks = models.JSONField(default=list, blank=True)  # how each option fared in it
    expected_check = models.TextField(blank=True)  # An evaluation scores by it, unseen by the Ring.
    tolerance = models.CharField(max_length=40, blank=True)

    def __str__(self) -> str:
        return self.title

    @property
    def title(self) -> str:
        return title_of(self.text)

    def again(self, **context: Any) -> Task:
        """For another run of the same task."""
        names = {field.name for field in self._meta.fields} - {"id", "team", "context"}
        return Task(**{name: getattr(self, name) for name in names}, context=self.context | context)

    def check_as_asked(self) -> dict[str, Any]:
        """Under the names that Ask and the API have for them."""
        return {
            "check": self.check_source,
            "hide_check": self.hide_check,
            "tolerance": self.tolerance,
        }

    def take_check(self, asked: Mapping[str, Any]) -> None:
        self.check_source, self.hide_check = asked.get("check", ""), asked.get("hide_check", False)
        self.tolerance = str(asked.get("tolerance", ""))

    def for_a_part(self) -> None:
        """Takes out what bears only on the answer to the whole task."""
        self.options, self.option_names, self.option_checks = [], [], []
        self.expected_check = ""
        self.take_check({})

    @property
    def noted_files(self) -> list[dict[str, Any]]:
        """Those of which something was left out, or is uncertain."""
        return [file for file in self.files if file.get("notes")]

    @cached_property
    def links(self) -> list[str]:
        """Those that a person gave. A file or a neuron could put a secret into one."""
        earlier = self.context.get("earlier_result", {}).get("task", "")
        given = [self.text, self.criteria, *self.context.get("clarifications", []), earlier]
        given += [t["text"] for t in self.context.get("conversation", []) if t["role"] == "user"]
        return links_in("\n".join(text for text in given if isinstance(text, str)))

    @property
    def material(self) -> str:
        """What a review may quote besides the files: pasted text, and what a Ring was handed."""
        context = self.context
        handed = [each["solution"] for each in context.get("handoffs", [])]
        texts = [each["text"] for each in (*context.get("conversation", []), *handed)]
        texts += [
            context.get("earlier_result", {}).get("task", ""),
            *context.get("clarifications", []),
        ]
        return "\n".join(map(unphrased, [self.text, *texts]))

    def as_sent(self) -> dict[str, Any]:
        """All that neurons and exports get of it."""
        sent = {"text": self.text, "criteria": self.criteria, "answer_form": self.answer_form}
        check = {"check_is_hidden": True} if self.hide_check else {"check": self.check_source}
        further = check | {"tolerance": self.tolerance}
        return sent | {name: value for name, value in further.items() if value}
