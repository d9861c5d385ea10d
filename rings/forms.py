from django import forms

from rings.errors import BadInput


def refuse_faults(form: forms.BaseForm) -> None:
    for field in form:
        if field.errors:
            raise BadInput(f"{field.label}: {field.errors[0]}")
