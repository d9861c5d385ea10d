"""Which of a team's Rings, Stacks and Clusters can stand in for a model."""

from __future__ import annotations

from contextlib import suppress

from rings.errors import BadInput
from rings.models import Flow, Ring, Seat, Team
from tournaments.depths import ABOUT, DEPTHS, STANDARD, Depth
from tournaments.intake.panels import freeze
from tournaments.protocol.replies import Json
from verdion_site.faults import Refused


def called(team: Team, name: str) -> tuple[Ring | Flow, Depth]:
    """Chat clients can send nothing but a name, so a depth goes after it: `analysis:quick`."""
    askables = {each.name: each for each in team.askables().values()}
    bare, _, ending = name.rpartition(":")
    for depth in DEPTHS:
        if ending == depth and bare in askables and name not in askables:
            return askables[bare], depth
    try:
        return team.called(name), STANDARD
    except BadInput as error:
        raise Refused(str(error), "model", "model_not_found", 404) from None


def check(asked: Ring | Flow) -> list[Seat]:
    """Refuses what cannot stand in for a model, and otherwise returns its seats."""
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
    return seats


def described(asked: Ring | Flow, depth: Depth) -> Json:
    name = asked.name if depth == STANDARD else f"{asked.name}:{depth}"
    about = asked.purpose if depth == STANDARD else ABOUT[depth]
    # Verdion keeps no date for a Ring, and clients need a number.
    return {
        "id": name,
        "object": "model",
        "created": 0,
        "owned_by": "verdion",
        "description": about,
    }


def listed(team: Team) -> list[Json]:
    found = []
    for asked in team.askables().values():
        with suppress(Refused):
            check(asked)
            found += [described(asked, depth) for depth in DEPTHS]
    return sorted(found, key=lambda each: each["id"])
