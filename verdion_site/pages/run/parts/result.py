"""What the page of a finished run adds: the answer or the disagreement."""

from __future__ import annotations

from django.utils.text import Truncator

from tournaments.models import Outcome, Settlement
from tournaments.protocol.history import Position, View
from verdion_site.pages.run.page import RunPage, Shown
from verdion_site.pages.run.parts.kinds.tournament import rank_positions
from verdion_site.pages.run.parts.texts import gather_texts
from verdion_site.pages.run.tiebreak import show_tie


def show_result(page: RunPage) -> Shown:
    run = page.run
    shown: Shown = {"has_result": run.status == "finished"}
    if page.view.result:
        shown |= _show_verdict(page)
    if run.kind == "tournament" and run.result == "rejection":
        shown["tie"] = show_tie(page.access, run)
    return shown


def _show_verdict(page: RunPage) -> Shown:
    run, view = page.run, page.view
    assert view.result
    settlement = Settlement.objects.filter(run=run).select_related("user", "next_run").first()
    shown = {
        **gather_texts(view),
        "settlement": settlement and _show_settlement(page, settlement),
    }
    if page.access.member:
        outcome = Outcome.objects.filter(run=run).select_related("user").defer("pairs").first()
        shown |= {
            "outcome": outcome,
            "marks": _list_marks(view, outcome),
            "other_rings": run.team.ring_set.exclude(pk=run.ring_id or 0).order_by("-pk"),
        }
    return shown


def _show_settlement(page: RunPage, settlement: Settlement) -> Shown:
    member = page.access.member
    who = (settlement.by or "Someone") if member else "The team"
    deed = {
        "passed": "passed this to another Ring",
        "rerun": "ran this again with a clarification",
    }.get(settlement.way, f"chose {settlement.position}")
    return {
        "headline": f"{who} {deed}",
        "note": settlement.note,
        "by_tiebreak": bool(settlement.tiebreak_id),
        "next_run": member and settlement.next_run,
    }


def _list_marks(view: View, outcome: Outcome | None) -> list[tuple[str, str, bool]]:
    """Lists the positions that can be marked as right: label, name, and whether it is marked."""
    assert view.result
    marked = outcome.position if outcome and outcome.source == "marked" else None
    # To mark one of these as right would say no more than marking the Consensus.
    allies = view.result.agreeing()[1:]
    return [
        (position.label, _word_mark(view, position), position.label == marked)
        for position in rank_positions(view)
        if position.label not in allies
    ]


def _word_mark(view: View, position: Position) -> str:
    if view.result and position.label == view.result.winner:
        return "The answer was right"
    solution = view.solutions[position.solution]
    said = position.conclusion or solution.answer or solution.text
    return f"{position.label} was right: {Truncator(said).chars(50)}"
