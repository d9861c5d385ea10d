"""From what a person typed or tapped to the same replies that models and programs give."""

from __future__ import annotations

import re
from typing import Any, get_args

from django import forms

from judging.evidence import citations
from rings.errors import BadInput
from tournaments.models import Assignment, Run
from tournaments.protocol.replies import (
    MAX_NOTE,
    MAX_SOLUTION,
    Ballot,
    Certainty,
    Citation,
    Decision,
    Draft,
    Finding,
    Framing,
    Relation,
    Reply,
    Review,
    Revision,
    Subtask,
)
from tournaments.protocol.rules3.answers import read_answer
from tournaments.protocol.rules3.flows import plans
from tournaments.protocol.rules3.ring.contest import MAX_REBUTTAL
from tournaments.text.phrasebook import words
from verdion_site.pages.desk.review_forms import ExaminationForm, FindingsForm
from verdion_site.pages.desk.work_form import WorkForm
from verdion_site.pages.forms import Prose

_FINDINGS, _LONGEST_BARE_NUMBER = 6, 20
_SAME: dict[object, bool] = {"yes": True, "no": False}


def _choose_among(*names: str) -> forms.ChoiceField:
    return forms.ChoiceField(choices=[(name, name) for name in names])


class DraftForm(WorkForm):
    text = Prose(
        12,
        "Markdown works, with tables, code and $maths$.",
        label="Your solution",
        required=False,
        max_length=MAX_SOLUTION,
    )
    answer = forms.CharField(
        label="The answer alone",
        required=False,
        max_length=MAX_NOTE,
        help_text="Solutions that give the same answer stand together.",
        widget=forms.TextInput({"dir": "auto", "autocomplete": "off"}),
    )
    revises = forms.BooleanField(label="Let me revise between rounds", required=False)

    def __init__(self, run: Run, data: Any = None, **options: Any) -> None:
        super().__init__(run, data, **options)
        self.members = run.spec.members
        self.asks_answer = run.task.answer_form != "open" or not self.members
        if run.task.answer_form == "open":
            self.fields["answer"].label = "Your conclusion in one line (optional)"
            self.fields["answer"].help_text = "What you would tell someone who reads no further."
        elif run.task.answer_form == "number":
            self.fields["answer"].label = "The number alone"
            self.fields["answer"].help_text = "In digits, such as 5 or 1,200.50."
        topics = [(topic, topic) for topic in plans.topics_of(self.members)]
        rings = [("", "Any"), *((member.ring, member.ring) for member in self.members)]
        self.subtask_numbers = range(1, plans.MAX_SUBTASKS + 1) if self.members else range(0)
        for n in self.subtask_numbers:
            self.fields |= {
                f"task{n}": Prose(2, label="What to do", required=False),
                f"topic{n}": forms.ChoiceField(label="Topic", choices=topics, required=False),
                f"ring{n}": forms.ChoiceField(
                    label="Suggested Ring", choices=rings, required=False
                ),
                f"needs{n}": forms.CharField(label="After subtasks", required=False),
            }
            self.fields[f"needs{n}"].widget.attrs["placeholder"] = "Such as 1, 2"
        if self.members:
            self.fields["text"].label = "Why divide it this way"
        files = [(file["name"], file["name"]) for file in run.task.files if not self.members]
        certainties = [(name, name.replace("_", " ").capitalize()) for name in get_args(Certainty)]
        self.finding_numbers = range(1, _FINDINGS + 1) if files else range(0)
        for n in self.finding_numbers:
            self.fields |= {
                f"statement{n}": Prose(
                    2, label="What you found", required=False, max_length=MAX_NOTE
                ),
                f"certainty{n}": forms.ChoiceField(
                    label="How sure", choices=certainties, initial="medium", required=False
                ),
                f"file{n}": forms.ChoiceField(label="In the file", choices=files, required=False),
                f"quote{n}": Prose(
                    2, label="An exact quote (optional)", required=False, max_length=MAX_NOTE
                ),
            }

    def findings(self) -> list[list[forms.BoundField]]:
        return self._rows(self.finding_numbers, "statement", "certainty", "file", "quote")

    def subtasks(self) -> list[list[forms.BoundField]]:
        return self._rows(self.subtask_numbers, "task", "topic", "ring", "needs")

    def _rows(self, numbers: range, *names: str) -> list[list[forms.BoundField]]:
        return [[self[f"{name}{n}"] for name in names] for n in numbers]

    def _typed_in(self, rows: list[list[forms.BoundField]]) -> list[list[Any]]:
        return [[self.cleaned_data[field.name] for field in row] for row in rows]

    def reply(self) -> Reply:
        given, plan = self.checked(), self._plan()
        text = given["text"].strip() or given["answer"] or ("The plan:" if plan else "")
        if not text:
            raise BadInput("Write your solution first.")
        answer = given["answer"]
        if self.run.task.answer_form == "number":
            answer = answer or (text if len(text) <= _LONGEST_BARE_NUMBER else "")
            read = read_answer(answer, "number")
            if not read or isinstance(read.value, str):
                raise BadInput("This task asks for a number. Give it in digits, such as 5.")
        draft = Draft(text=text, answer=answer, plan=plan, findings=self._findings())
        if faults := citations.faults(draft := citations.checked(self.run.task.files, draft)):
            raise BadInput(" ".join(faults))
        return draft

    def _findings(self) -> tuple[Finding, ...]:
        rows = self._typed_in(self.findings())
        return tuple(
            Finding(
                statement=statement,
                certainty=certainty or "medium",
                citations=(Citation(file=file, quote=quote),) if quote.strip() else (),
            )
            for statement, certainty, file, quote in rows
            if statement.strip()
        )

    def _plan(self) -> tuple[Subtask, ...]:
        rows = self._typed_in(self.subtasks())
        plan = tuple(
            Subtask(
                id=str(n), task=task, topic=topic, ring=ring, needs=tuple(re.findall(r"\d+", needs))
            )
            for n, (task, topic, ring, needs) in enumerate(rows, 1)
            if task.strip()
        )
        if self.members and (fault := plans.fault(plan, self.members)):
            raise BadInput(words(fault).replace("`", ""))
        return plan


class RevisionForm(DraftForm):
    action = _choose_among("keep", "back", "revise")
    rebuttal = Prose(
        3,
        label="If you keep it: your answer to the criticism (optional)",
        help_text="The next round's judges may read it, without your name.",
        required=False,
        max_length=MAX_REBUTTAL,
    )

    def reply(self) -> Reply:
        if (action := self.checked()["action"]) != "revise":
            rebuttal = self.cleaned_data["rebuttal"] if action == "keep" else ""
            return Revision(action=action, rebuttal=rebuttal)
        return Revision(action="revise", **super().reply().model_dump())


class BallotForm(WorkForm):
    verdict = _choose_among("a", "b", "tie", "neither")
    same = forms.ChoiceField(
        label="Would a reader conclude and act the same on either?",
        help_text="Wording, depth and extra points are no conflict.",
        choices=[("yes", "Yes, they agree"), ("no", "No, they conflict"), ("", "Not sure")],
        widget=forms.RadioSelect,
        required=False,
    )
    explanation = Prose(2, label="Why", required=False, max_length=MAX_NOTE)
    objection = Prose(
        2,
        label="Your objection (optional)",
        help_text="Is something false or missing in the better one, or in both, that would change "
        "what the reader does?",
        required=False,
        max_length=MAX_NOTE,
    )
    insight = Prose(2, label="Worth keeping from the other", required=False, max_length=MAX_NOTE)

    def __init__(self, run: Run, data: Any = None, **options: Any) -> None:
        super().__init__(run, data, **options)
        if run.task.options:
            del self.fields["same"]

    def reply(self) -> Reply:
        given = self.checked()
        return Ballot.model_validate(given | {"same": _SAME.get(given.get("same"))})


class FramingForm(WorkForm):
    text = Prose(
        6, label="Your note to the next panel (optional)", required=False, max_length=MAX_NOTE
    )

    def reply(self) -> Reply:
        return Framing.model_validate(self.checked())


class ReviewForm(WorkForm):
    decision = _choose_among("accept", "refuse")
    reason = Prose(3, label="Why", required=False, max_length=MAX_NOTE)

    def reply(self) -> Reply:
        given = self.checked()
        if given["decision"] == "refuse" and not given["reason"].strip():
            raise BadInput("Say why you refuse, so that the other panel can answer it.")
        return Review(accept=given["decision"] == "accept", reason=given["reason"])


class RelationForm(WorkForm):
    relation = _choose_among("same", "contradicts", "unrelated")

    def reply(self) -> Reply:
        return Relation.model_validate(self.checked())


class DecisionForm(WorkForm):
    verdict = _choose_among("a", "b", "neither")
    explanation = Prose(3, label="Your reason", required=False, max_length=MAX_NOTE)
    knew = forms.BooleanField(
        label="I have already seen who wrote these, or how the panel voted", required=False
    )

    def reply(self) -> Reply:
        given = self.checked()
        if given["verdict"] != "neither" and not given["explanation"].strip():
            raise BadInput("Give your reason. The team will act on your choice.")
        expert = self.run.participants.get().expert
        # They may have joined the team since they were asked.
        joined = expert is not None and expert.is_member()
        return Decision.model_validate(given | {"knew": given["knew"] or joined})


class DeclineForm(forms.Form):
    reason = Prose(2, label="A word to the team (optional)", required=False, max_length=MAX_NOTE)


FORMS: dict[str, type[WorkForm]] = {
    "submit": DraftForm,
    "revise": RevisionForm,
    "judge": BallotForm,
    "frame": FramingForm,
    "review": ReviewForm,
    "relate": RelationForm,
    "decide": DecisionForm,
    "examine": ExaminationForm,
}


def is_review(assignment: Assignment) -> bool:
    return assignment.work == "submit" and assignment.run.task.answer_form == "findings"


def make_form(run: Run, assignment: Assignment, data: Any = None, **options: Any) -> WorkForm:
    kind = FindingsForm if is_review(assignment) else FORMS[assignment.work]
    return kind(run, data, brief=assignment.brief, **options)
