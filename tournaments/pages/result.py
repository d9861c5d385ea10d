"""What the page of a finished run adds: the answer or the disagreement."""

from __future__ import annotations

from typing import Any

from tournaments.models import Outcome, Run, Settlement
from tournaments.protocol.history import View


def result(run: Run, view: View) -> dict[str, Any]:
    assert view.result
    settlement = Settlement.objects.filter(run=run).select_related("user", "next_run").first()
    winner = view.result.winner or (settlement and settlement.position)
    return {
        "winner": winner and view.positions[winner],
        "answer": winner and view.text_of(winner),
        "cases": [
            {
                "case": c,
                "position": view.positions[c.position],
                "solution": view.text_of(c.position),
            }
            for c in view.result.cases
        ],
        "settlement": settlement,
        "outcome": Outcome.objects.filter(run=run).select_related("user").defer("pairs").first(),
        "other_rings": run.team.ring_set.exclude(pk=run.ring_id or 0).order_by("-pk"),
    }
