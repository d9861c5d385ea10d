"""Admin saves through the same write functions as the pages, and shows what they refuse."""

from __future__ import annotations

from typing import Any

from django import forms
from django.http import HttpRequest

from rings.db.transactions import writing
from rings.errors import BadInput


class Refusable:
    def changeform_view(self, request: HttpRequest, *given: Any, **named: Any) -> Any:
        view = super().changeform_view  # type: ignore[misc]
        if request.method == "POST":
            try:
                with writing():
                    return view(request, *given, **named)
            except BadInput as error:
                # Once more, so that the form comes back with the cause and with all that was typed.
                vars(request)["refusal"] = str(error)
        return view(request, *given, **named)

    def get_form(self, request: HttpRequest, *given: Any, **named: Any) -> Any:
        class Form(super().get_form(request, *given, **named)):  # type: ignore[misc]
            def clean(self) -> Any:
                if refusal := vars(request).get("refusal"):
                    raise forms.ValidationError(refusal)
                return super().clean()

        return Form
