"""New Rings from the seats of one that works: a clone, or the ready Stack."""

from __future__ import annotations

from copy import copy

from rings.db import locks
from rings.db.transactions import writing
from rings.models import Ring, Seat, Stack
from rings.models.rings import MAX_BUDGET_USD

# Each step's name, its Ring's purpose, and its brief.
PROPOSAL = [
    (
        "analysis",
        "Rigorous analysis: what is known, what is assumed, and what is missing.",
        "Establish the facts, constraints and unknowns. Do not recommend anything yet.",
    ),
    (
        "synthesis",
        "Creative synthesis: options that others would miss.",
        "From the analysis, develop two to four really different options, one of them "
        "unconventional. Restate the facts on which each rests.",
    ),
    (
        "evaluation",
        "Strategic evaluation: costs, risks and consequences.",
        "Weigh the options, recommend one, and say what would change your mind.",
    ),
]


def clone(ring: Ring, suffix: str = "copy", **changes: str) -> Ring:
    with writing(locks.team(ring.team_id)):
        made, seats = copy(ring), ring.seating()
        vars(made).update(changes, id=None, ready="", name=_name(ring, suffix))
        made.save()
        for seat in seats:
            seat.pk, seat.ring = None, made
        Seat.objects.bulk_create(seats)
    return made


def proposal_stack(ring: Ring) -> Stack:
    with writing(locks.team(ring.team_id)):
        stack: Stack = Stack.objects.create(
            team=ring.team,
            name=_name(ring, "proposal"),
            purpose="Analysis, then creative synthesis, then strategic evaluation.",
            budget_usd=min(3 * ring.budget_usd, MAX_BUDGET_USD),
        )
        for order, (name, purpose, brief) in enumerate(PROPOSAL, 1):
            made = clone(ring, name, purpose=purpose, example="", criteria="", answer_form="open")
            stack.steps.create(order=order, ring=made, brief=brief)
    return stack


def _name(ring: Ring, suffix: str) -> str:
    return ring.team.free_name(f"{ring.name[:48]} {suffix}")
