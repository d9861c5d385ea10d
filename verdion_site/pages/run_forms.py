from __future__ import annotations

from decimal import Decimal
from typing import Any

from django import forms
from django.http import QueryDict

from rings.experts import Invitee
from rings.models import Team
from rings.models.rings import MAX_BUDGET_CALLS, MAX_BUDGET_USD, AnswerForm
from tournaments.actions.settlements import MAX_NOTE
from tournaments.depths import ABOUT
from tournaments.intake.panels import MAX_GUESTS
from tournaments.kinds.convergence.rerun_plan import RUNS, Plan
from verdion_site.pages.forms import InviteeForm, Prose, refuse_faults


class BudgetForm(forms.Form):
    budget_usd = forms.DecimalField(
        label="Budget in US dollars",
        required=False,
        min_value=Decimal("0.01"),
        max_value=MAX_BUDGET_USD,
        decimal_places=2,
    )
    budget_calls = forms.IntegerField(
        label="Budget in calls", required=False, min_value=1, max_value=MAX_BUDGET_CALLS
    )

    def checked(self) -> dict[str, Any]:
        refuse_faults(self)
        return {name: self.cleaned_data[name] for name in BudgetForm.base_fields}


class ConvergenceForm(BudgetForm):
    runs = forms.ChoiceField(
        label="Independent runs",
        required=False,
        choices=[
            ("", "One, with no test"),
            ("adaptive", "Two, and a third if they diverge"),
            *((n, n) for n in RUNS[1:]),
        ],
    )
    alone = forms.BooleanField(
        label="Each run is one neuron alone, and the Ring only compares them (cheapest)",
        required=False,
    )
    expects = forms.ChoiceField(
        label="I expect the runs to",
        required=False,
        choices=[("", "No expectation"), ("agree", "Agree"), ("differ", "Differ")],
        help_text="A surprise is highlighted.",
    )

    def __init__(self, team: Team, data: Any, **options: Any) -> None:
        super().__init__(data, **options)
        self.askables = team.askables()
        self.fields["others"] = forms.TypedMultipleChoiceField(
            label="Take turns with",
            required=False,
            choices=[(key, each.name) for key, each in self.askables.items()],
            coerce=self.askables.get,
            widget=forms.CheckboxSelectMultiple,
        )

    def plan(self) -> Plan:
        return Plan(
            **{name: self.cleaned_data[name] for name in vars(Plan()) if name in self.cleaned_data}
        )


class AskForm(ConvergenceForm):
    use_memory = forms.BooleanField(label="Give the neurons the team's memory", required=False)
    text = Prose(9, "What do you need an answer to?", label="Task")
    criteria = Prose(
        3, required=False, help_text="What makes a solution good? Judges see this too."
    )
    answer_form = forms.ChoiceField(
        choices=[("", "The Ring's own"), *AnswerForm.choices],
        required=False,
        help_text="Solutions that give the same short answer or number stand together.",
    )
    depth = forms.ChoiceField(choices=ABOUT.items(), required=False)

    def __init__(self, team: Team, data: Any, **options: Any) -> None:
        super().__init__(team, data, **options)
        self.fields["ring"] = forms.TypedChoiceField(
            choices=[(key, key) for key in self.askables], coerce=self.askables.get
        )
        for name in BudgetForm.base_fields:
            self.fields[name].widget.attrs["placeholder"] = "The Ring's own"


def make_guest_forms(data: QueryDict) -> list[InviteeForm]:
    """Makes a form for each possible guest. Only those with an address or a name are bound."""
    prefixes = (f"guest{n}" for n in range(1, MAX_GUESTS + 1))
    return [
        InviteeForm(
            data
            if any(data.get(f"{p}-{name}", "").strip() for name in ("email", "name"))
            else None,
            prefix=p,
            use_required_attribute=False,
        )
        for p in prefixes
    ]


def read_guests(rows: list[InviteeForm]) -> list[Invitee]:
    return [row.invitee() for row in rows if row.is_valid()]


class CommentForm(forms.Form):
    prefix = "comment"
    text = Prose(3, "Markdown works. Only your team reads this.", label="Add a comment")


class SettleForm(forms.Form):
    position = forms.CharField(required=False)
    reason = Prose(2, required=False, max_length=MAX_NOTE, label="Why (optional)")
    ring = forms.IntegerField(required=False)
    clarification = Prose(
        4, "What did the panel not know, or misread?", required=False, max_length=MAX_NOTE
    )
