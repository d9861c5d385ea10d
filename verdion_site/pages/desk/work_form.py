"""What every form on the desk can do."""

from __future__ import annotations

from typing import Any

from django import forms

from tournaments.models import Run
from tournaments.protocol.replies import Json, Reply
from verdion_site.pages.forms import refuse_faults


class WorkForm(forms.Form):
    use_required_attribute = False

    def __init__(
        self, run: Run, data: Any = None, brief: Json | None = None, **options: Any
    ) -> None:
        super().__init__(data, **options)
        self.run, self.brief = run, brief or {}

    def reply(self) -> Reply:
        raise NotImplementedError

    def list_typed(self) -> list[str]:
        """Gives the person's own words, to hand back if they come too late."""
        texts = (field for field in self if isinstance(field.field, forms.CharField))
        return [
            text for field in texts if (text := field.field.to_python(field.data) or "").strip()
        ]

    def checked(self) -> dict[str, Any]:
        refuse_faults(self)
        return self.cleaned_data
