"""Which of a team's Rings, Stacks and Clusters can stand in for a model."""

from __future__ import annotations

from contextlib import suppress

from rings.errors import BadInput
from rings.models import Flow, Ring, Team
from tournaments.intake.panels import freeze
from tournaments.protocol.replies import Json
from verdion_site.faults import Refused


def called(team: Team, name: str) -> Ring | Flow:
    try:
        return team.called(name)
    except BadInput as error:
        raise Refused(str(error), "model", "model_not_found", 404) from None


def check(asked: Ring | Flow) -> None:
    try:
        seats = freeze(asked).seats
    except BadInput as error:
        raise Refused(str(error), "model", "model_cannot_run") from None
    if any(seat.neuron.kind == "human" for seat in seats):
        raise Refused(
            f"“{asked}” waits for people, which can take days, and a chat request cannot. "
            "Ask it on the Ask page, or with POST /api/v1/runs.",
            "model",
            "model_waits_for_people",
        )


def described(asked: Ring | Flow) -> Json:
    check(asked)
    # Verdion keeps no date for a Ring, and clients need a number.
    shown = {"id": asked.name, "object": "model", "created": 0, "owned_by": "verdion"}
    return shown | {"description": asked.purpose}


def listed(team: Team) -> list[Json]:
    found = []
    for asked in team.askables().values():
        with suppress(Refused):
            found.append(described(asked))
    return found
