"""The live region of a run's page. Its kind adds to it, and has its templates in `kinds/`."""

from __future__ import annotations

from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, Sum

from rings.db import rows, sql
from tournaments.kinds.registry import kind_of
from tournaments.models import Participant, Run
from tournaments.people.awaited import awaited_of
from tournaments.reports import pictures, reading, sources
from verdion_site.pages.run import tiebreak
from verdion_site.pages.run.excerpts import outline
from verdion_site.pages.run.page import Part, RunPage, Shown, blind_too
from verdion_site.pages.run.parts import seats, status, steps
from verdion_site.pages.run.parts.kinds import (
    convergence_grid,
    flow_steps,
    polls,
    row_scores,
    tournament,
)

_BY_KIND: dict[str, tuple[Part, ...]] = {
    "tournament": (steps.show_steps, tournament.show_race, tournament.explain_combining),
    "pair": (),
    "solo": (),
    "review": (polls.show_handoff,),
    "framing": (polls.show_framed,),
    "gate": (polls.show_pairs,),
    "flow": (flow_steps.show_graph, flow_steps.show_steps),
    "tiebreak": (tiebreak.show_request,),
    "convergence": (convergence_grid.show_test,),
    "calibration": (row_scores.show_calibration,),
    "evaluation": (row_scores.show_evaluation,),
}
_WITHOUT_A_RING = ("framing", "solo", "flow", "tiebreak", "convergence")


def list_board_parts(run: Run) -> tuple[Part, ...]:
    return (
        _show_course,
        status.show_status,
        seats.show_ring,
        seats.show_people,
        _show_own_turns,
        _show_sources,
        _show_record,
        *_BY_KIND[run.kind],
    )


@blind_too
def _show_course(page: RunPage) -> Shown:
    kind = page.run.kind
    return {
        "view": page.view,
        "gaps": page.view.gaps,
        "parts": f"kinds/{kind}",
        "no_ring": kind in _WITHOUT_A_RING,
    }


@blind_too
def _show_own_turns(page: RunPage) -> Shown:
    """Lists the runs below this one that are waiting for the viewer."""
    run, invited = page.run, page.access.invited
    if not (invited and kind_of(run).leads):
        return {}
    below = Participant.objects.filter(run__root=run.family, seat__in=invited)
    return {"turns": [*map(outline, Run.objects.filter(pk__in=awaited_of(below).values("run")))]}


class _Has(NamedTuple):
    events: bool
    snapshots: bool
    steps: bool


def _look_ahead(run: Run) -> _Has:
    """Most runs have none of these, and building their queries would be a quarter of each push."""
    return _Has(*rows.select(sql.RUN_HAS_ANY, run.pk, run.pk, run.pk)[0])


@blind_too
def _show_sources(page: RunPage) -> Shown:
    run = page.run
    only_its_own = run.kind == "tournament" and not (run.parent_id or run.ended)
    if not page.shows_sources or (only_its_own and not page.remember(_look_ahead).snapshots):
        return {}
    found = sources.report(run)
    dated = [each | {"at": datetime.fromisoformat(each["read_at"])} for each in found["sources"]]
    return {"sources": dated, "unopened": sources.unopened(found["unopened_links"])}


def _show_record(page: RunPage) -> Shown:
    """Says who did what: to the run, with its files, and with its pictures."""
    run, access, has = page.run, page.access, page.remember(_look_ahead)
    shown = {
        "events": run.events.select_related("user") if access.reads_all and has.events else [],
        "sight": pictures.lines(pictures.report(run)),
        "reading": reading.lines(reading.report(run)),
    }
    if access.files_at and has.steps:
        counted = run.assignments.annotate(steps=Count("trail"), read=Sum("trail__lines_read"))
        stepped = counted.filter(steps__gt=0).order_by("pk")
        shown["trails"] = stepped.values("pk", "seat", "work", "steps", "read")
    return shown
