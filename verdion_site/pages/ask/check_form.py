"""The part of Ask that gives a task its check and its tolerance."""

from __future__ import annotations

from typing import Any

from django import forms

from tournaments.models import Task
from verdion_site.pages.forms import Prose, refuse_faults


class CheckForm(forms.Form):
    check = Prose(
        6,
        "assert median([3, 1, 2]) == 2",
        label="Check, in Python",
        required=False,
        help_text="Asserts or test_ functions, run after each solution's Python. They can also "
        "read its text and answer, as in: assert len(text.split()) < 200",
    )
    hide_check = forms.BooleanField(
        label="Hide it and its output from neurons, guests and exports", required=False
    )
    sample = Prose(4, "Paste a solution, or just its code.", label="A sample", required=False)
    sample_answer = forms.CharField(label="Its short answer (optional)", required=False)
    tolerance = forms.CharField(
        required=False,
        help_text="For a number: answers this close are the same answer.",
        widget=forms.TextInput({"placeholder": "Such as 0.01 or 0.5%", "autocomplete": "off"}),
    )

    def __init__(self, data: Any = None, **options: Any) -> None:
        super().__init__(data, **options)
        for name in ("check", "sample"):
            self.fields[name].widget.attrs |= {"class": "code", "spellcheck": "false", "dir": "ltr"}

    @property
    def is_used(self) -> bool:
        return bool(self["check"].value() or self["hide_check"].value())

    def fill_in(self, task: Task) -> None:
        refuse_faults(self)
        task.take_check(self.cleaned_data)
