"""What the page of a finished run adds: the answer or the disagreement."""

from __future__ import annotations

from typing import Any

from tournaments.models import Outcome, Run, Settlement
from tournaments.protocol.history import SIDES, View
from verdion_site.pages.run.parts.findings import findings


def result(run: Run, view: View) -> dict[str, Any]:
    assert view.result
    settlement = Settlement.objects.filter(run=run).select_related("user", "next_run").first()
    return {
        **findings(run.task, view, settlement.position if settlement else None),
        # To mark one of these as right would say no more than marking the Consensus.
        "allies": view.result.agreeing()[1:],
        "conceding": _conceding(view),
        "settlement": settlement,
        "outcome": Outcome.objects.filter(run=run).select_related("user").defer("pairs").first(),
        "other_rings": run.team.ring_set.exclude(pk=run.ring_id or 0).order_by("-pk"),
    }


def _conceding(view: View) -> list[str]:
    """The headline counts by what each seat holds. Some of the others voted for the answer."""
    assert view.result
    votes = [
        (vote.seat, vote.choice == side)
        for match in view.matches()
        for side in SIDES
        if match.kind == "final" and match.corner(side).position == view.result.winner
        for vote in match.votes
    ]
    dissent = (camp for camp in view.result.camps or [] if camp.stance != "agrees")
    holders = [seat for camp in dissent for seat in camp.holders]
    return [seat for seat in holders if (seat, True) in votes and (seat, False) not in votes]
