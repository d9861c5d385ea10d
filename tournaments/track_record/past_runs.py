"""What a Ring's latest runs took, where they were like the one that is about to start."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from django.db.models import Q
from django.db.models.functions import Length

from tournaments.models import Run
from tournaments.protocol import Spec

_LOOKED_AT = 50
_SETTINGS = ("wins", "rounds", "revision", "combine", "editor", "auditor", "self_judging", "tools")


@dataclass(frozen=True)
class PastRun:
    agreed: bool  # Its drafts needed no contest.
    calls: int
    cost: Decimal
    seconds: float
    length: int  # of its task, in characters
    bulk: bool


def list_like_runs(
    ring_id: int, spec: Spec, models: Mapping[str, str], checked: bool, in_flow: bool
) -> list[PastRun]:
    """List finished runs with these rules, seats and models, on tasks of this sort without files.

    `models` has what each seat runs on. `checked` says whether the task has a check.
    """
    of_flow, unchecked = Q(parent__kind="flow"), Q(task__check_source="")
    runs = Run.objects.filter(
        of_flow if in_flow else ~of_flow,
        ~unchecked if checked else unchecked,
        ring=ring_id,
        kind="tournament",
        rules=spec.rules,
        status=Run.Status.FINISHED,
        task__files=[],
    )
    latest = runs.order_by("-pk").values(
        *("frozen_spec", "lineup", "without", "outcome__phases"),
        *("calls", "cost", "started_at", "ended_at", "bulk"),
        length=Length("task__text") + Length("task__criteria"),
    )
    return [
        PastRun(
            "contest" not in (run["outcome__phases"] or ()),
            run["calls"],
            run["cost"],
            (run["ended_at"] - run["started_at"]).total_seconds(),
            run["length"],
            run["bulk"],
        )
        for run in latest[:_LOOKED_AT]
        if run["calls"] and not run["without"]
        if _outline(Spec.model_validate(run["frozen_spec"])) == _outline(spec)
        if all(run["lineup"][seat.name]["model"] == models[seat.name] for seat in spec.seats)
    ]


def _outline(spec: Spec) -> tuple[object, ...]:
    """Give what decides a run's size. Weights are left out, since a Ring keeps learning them."""
    return (
        {(seat.name, seat.submits, seat.judges, seat.reserve) for seat in spec.seats},
        *(getattr(spec, name) for name in _SETTINGS),
        *(spec.answer_form, len(spec.options), bool(spec.members), spec.tests_both_orders),
    )
