"""A Ring's settings as a run stores them, under whichever rules it plays."""

from __future__ import annotations

from pydantic import Field

from tournaments.protocol.rules3 import spec
from tournaments.protocol.rules3.spec import MAX_OPTIONS, AnswerForm, Seat, Tools

__all__ = ["MAX_OPTIONS", "RULES", "UNNAMED_RULES", "AnswerForm", "Seat", "Spec", "Tools"]

# Exports name the rules that they were played under. A change to any result needs a new number.
RULES = 3
# What names no rules was stored when there were only the first.
UNNAMED_RULES = 1


def _is_unset(value: object) -> bool:
    return value is None


class Spec(spec.Spec):
    rules: int = Field(default=UNNAMED_RULES, ge=1, le=RULES)
    # Stored specs of rules 2 have these, and only the sealed engine reads them.
    map: str | None = Field(default=None, exclude_if=_is_unset)
    confirms_in_one_order: bool | None = Field(default=None, exclude_if=_is_unset)
