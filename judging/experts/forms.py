"""From what a person typed or tapped to the same replies that models and programs give."""

from __future__ import annotations

from typing import Any

from django import forms

from rings.errors import BadInput
from rings.forms import Prose, refuse_faults
from tournaments.protocol.replies import MAX_NOTE, MAX_SOLUTION, Ballot, Draft, Reply, Revision


class WorkForm(forms.Form):
    use_required_attribute = False

    def reply(self) -> Reply:
        raise NotImplementedError

    def typed(self) -> list[str]:
        """The person's own words, to hand back if they come too late."""
        texts = (field for field in self if isinstance(field.field, forms.CharField))
        return [
            text for field in texts if (text := field.field.to_python(field.data) or "").strip()
        ]

    def checked(self) -> dict[str, Any]:
        refuse_faults(self)
        return self.cleaned_data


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

    def reply(self) -> Reply:
        given = self.checked()
        if not (text := given["text"].strip() or given["answer"]):
            raise BadInput("Write your solution first.")
        return Draft(text=text, answer=given["answer"])


class RevisionForm(DraftForm):
    action = forms.ChoiceField(choices=[(name, name) for name in ("keep", "back", "revise")])

    def reply(self) -> Reply:
        if (action := self.checked()["action"]) != "revise":
            return Revision(action=action)
        return Revision(action="revise", **super().reply().model_dump())


class BallotForm(WorkForm):
    verdict = forms.ChoiceField(choices=[(name, name) for name in ("a", "b", "tie", "neither")])
    same = forms.BooleanField(label="These say the same", required=False)
    explanation = Prose(2, label="Why", required=False, max_length=MAX_NOTE)
    insight = Prose(2, label="Worth keeping from the other", required=False, max_length=MAX_NOTE)

    def reply(self) -> Reply:
        # A box left empty is no claim that the two differ.
        return Ballot.model_validate(self.checked() | {"same": self.cleaned_data["same"] or None})


class DeclineForm(forms.Form):
    reason = Prose(2, label="A word to the team (optional)", required=False, max_length=MAX_NOTE)


FORMS: dict[str, type[WorkForm]] = {
    "submit": DraftForm,
    "revise": RevisionForm,
    "judge": BallotForm,
}
