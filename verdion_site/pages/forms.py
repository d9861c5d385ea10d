"""What forms all over Verdion share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms

from rings.errors import BadInput
from rings.experts import Invitee
from rings.models.rings import DEADLINE_HOURS, MAX_DEADLINE_HOURS
from rings.text import storable


def refuse_faults(form: forms.BaseForm) -> None:
    for field in form:
        if field.errors:
            raise BadInput(f"{field.label}: {field.errors[0]}")


@contextmanager
def faults_on(form: forms.BaseForm) -> Iterator[None]:
    """Bad input goes back on the form, which keeps what was typed."""
    try:
        yield
    except BadInput as error:
        form.add_error(None, str(error))


class Prose(forms.CharField):
    """The user's own text. It has no `maxlength`, with which a browser would cut a paste short."""

    def __init__(self, rows: int, placeholder: str = "", **options: Any) -> None:
        widget = forms.Textarea({"rows": rows, "placeholder": placeholder, "dir": "auto"})
        super().__init__(widget=widget, strip=False, **options)

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {}

    def to_python(self, value: Any) -> str:
        return storable(str(value or "")).replace("\r\n", "\n")


class Address(forms.EmailField):
    def __init__(self, autocomplete: str = "off") -> None:
        widget = forms.EmailInput({"autocomplete": autocomplete})
        super().__init__(label="E-mail", max_length=254, widget=widget)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").lower()


class InviteeForm(forms.Form):
    email = Address()
    name = forms.CharField(label="Name (optional)", required=False, max_length=60)
    job = forms.ChoiceField(
        label="Asked to",
        choices=[("both", "Submit and judge"), ("judge", "Judge"), ("submit", "Submit")],
        initial="both",
    )
    deadline_hours = forms.IntegerField(
        label="Hours to reply", initial=DEADLINE_HOURS, min_value=1, max_value=MAX_DEADLINE_HOURS
    )

    def invitee(self) -> Invitee:
        given = self.cleaned_data
        submits, judges = given["job"] != "judge", given["job"] != "submit"
        return Invitee(given["email"], given["name"], submits, judges, given["deadline_hours"])
