"""Options: candidates that come with a task, and are its field."""

from __future__ import annotations

from collections.abc import Sequence

from rings.errors import BadInput, check_length
from rings.text import storable
from tournaments.intake.panels import Panel
from tournaments.protocol.replies import MAX_SOLUTION, Json
from tournaments.protocol.spec import MAX_OPTIONS


def checked_options(given: Sequence[str]) -> list[str]:
    if given and not 2 <= len(given) <= MAX_OPTIONS:
        raise BadInput(f"Give 2 to {MAX_OPTIONS} options, not {len(given):,}.")
    options = [storable(option).strip() for option in given]
    for number, option in enumerate(options, 1):
        if not option:
            raise BadInput(f"Option {number} is empty.")
        check_length(f"Option {number}", option, MAX_SOLUTION)
        if (first := options.index(option) + 1) < number:
            raise BadInput(f"Options {first} and {number} are the same.")
    return options


def with_options(panel: Panel, options: Sequence[str]) -> Json:
    """The panel's spec, for a task with these options."""
    if not options or panel.kind not in ("tournament", "flow"):
        return panel.spec
    spec: Json = panel.spec | {"options": list(options)}
    if panel.kind == "tournament":
        spec["seats"] = [seat | {"submits": False} for seat in panel.spec["seats"]]
    return spec
