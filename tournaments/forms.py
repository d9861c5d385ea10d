from __future__ import annotations

from decimal import Decimal
from typing import Any

from django import forms

from rings.forms import refuse_faults
from rings.models import Ring, Team
from rings.models.rings import MAX_BUDGET_CALLS, MAX_BUDGET_USD
from tournaments.models import Task
from tournaments.settling import MAX_NOTE


class Prose(forms.CharField):
    """The user's own text. It has no `maxlength`, with which a browser would cut a paste short."""

    def __init__(self, rows: int, placeholder: str = "", **options: Any) -> None:
        widget = forms.Textarea({"rows": rows, "placeholder": placeholder, "dir": "auto"})
        super().__init__(widget=widget, strip=False, **options)

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {}

    def to_python(self, value: Any) -> str:
        return str(value or "").replace("\r\n", "\n")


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


class AskForm(BudgetForm):
    text = Prose(9, "What do you need an answer to?", label="Task")
    ring = forms.ModelChoiceField(Ring.objects.none())
    criteria = Prose(
        3, required=False, help_text="What makes a solution good? Judges see this too."
    )
    answer_form = forms.ChoiceField(
        choices=Task.AnswerForm.choices,
        help_text="Solutions that give the same short answer or number stand together.",
    )

    def __init__(self, team: Team, data: Any, **options: Any) -> None:
        super().__init__(data, **options)
        ring = self.fields["ring"]
        assert isinstance(ring, forms.ModelChoiceField)
        ring.queryset = team.ring_set.all()
        for name in BudgetForm.base_fields:
            self.fields[name].widget.attrs["placeholder"] = "The Ring's own"


class SettleForm(forms.Form):
    position = forms.CharField(required=False)
    reason = Prose(2, required=False, max_length=MAX_NOTE, label="Why (optional)")
    ring = forms.IntegerField(required=False)
    clarification = Prose(
        4, "Combine A with B's rollback plan.", required=False, max_length=MAX_NOTE
    )
