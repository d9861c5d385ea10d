"""Depth: how much work one task gets from a Ring. It is applied when the Ring is frozen."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Literal, get_args

from rings.errors import BadInput
from rings.models.rings import MAX_DRAFT_STEPS, MAX_ROUNDS
from tournaments.protocol import Seat, Spec

Depth = Literal["quick", "standard", "thorough"]
DEPTHS: tuple[Depth, ...] = get_args(Depth)
STANDARD: Depth = "standard"

ABOUT: dict[Depth, str] = {
    "quick": "Three of its seats, one round and no editor. The answer is still tested. Less firm.",
    "standard": "The Ring as it is set up, with all of its seats.",
    "thorough": "One more round to win, and the answer is tested in both orders.",
}
IN_SHORT = "quick is three seats and one round, and is less firm; thorough asks for one more win"
LESS_FIRM = (
    "This was asked at quick depth, so its result is less firm than a standard one: "
    "only a few took part, and one win was enough."
)
_QUICK_SEATS, _RESERVES = 3, 2


def depth_named(name: str) -> Depth:
    """As people type it. Nothing at all is the standard."""
    typed = name.strip().lower().removesuffix(".") or STANDARD
    for depth in DEPTHS:
        if depth == typed:
            return depth
    raise BadInput(f"The depth “{name[:100]}” is not one of: {', '.join(DEPTHS)}.")


def at_depth(spec: Spec, depth: Depth, models: Mapping[str, str]) -> Spec:
    """`models`: what each seat runs on, so that the few seats of a quick run can differ."""
    if depth == "quick":
        return _quick(spec, models)
    return _thorough(spec) if depth == "thorough" else spec


def _thorough(spec: Spec) -> Spec:
    return spec.model_copy(
        update={
            "wins": min(spec.wins + 1, MAX_ROUNDS),
            "rounds": min(spec.rounds + 2, MAX_ROUNDS),
            "revision": True,
            "tests_both_orders": True,
            "steps": min(2 * spec.steps, MAX_DRAFT_STEPS),
        }
    )


def _quick(spec: Spec, models: Mapping[str, str]) -> Spec:
    """Keep three seats, and two more in reserve. People were asked for by name, so they stay."""
    writers = [seat for seat in spec.submitters if not seat.person]
    picked = _pick(writers, _QUICK_SEATS + _RESERVES, models, lambda seat: (-seat.weight,))
    drafting, reserves = picked[:_QUICK_SEATS], picked[_QUICK_SEATS:]

    def rank(seat: Seat) -> tuple[int, ...]:
        wrote = seat.name in drafting
        return (
            (wrote, -seat.weight) if spec.self_judging == "recused" else (-seat.weight, not wrote)
        )

    judging = _pick([seat for seat in spec.judges if not seat.person], _QUICK_SEATS, models, rank)
    seats = []
    for seat in spec.seats:
        jobs = {"submits": seat.name in drafting, "judges": seat.name in judging}
        if seat.person:
            seats.append(seat)
        elif any(jobs.values()) or seat.name in (spec.auditor, spec.editor):
            seats.append(seat.model_copy(update=jobs))
        elif seat.name in reserves:
            seats.append(seat.model_copy(update={"reserve": True}))
    return spec.model_copy(
        update={
            "seats": tuple(seats),
            "wins": 1,
            "rounds": 1,
            "revision": False,
            "steps": (spec.steps + 1) // 2,
            "combine": False,
        }
    )


def _pick(
    seats: Sequence[Seat],
    most: int,
    models: Mapping[str, str],
    rank: Callable[[Seat], tuple[int, ...]],
) -> list[str]:
    """Pick by rank, then a model that has not been picked yet, then in the Ring's order."""
    left, used, picked = list(seats), Counter[str](), []
    for _ in range(min(most, len(seats))):
        best = min(left, key=lambda seat: (rank(seat), used[models[seat.name]]))
        used[models[best.name]] += 1
        left.remove(best)
        picked.append(best.name)
    return picked
