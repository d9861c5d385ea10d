"""What the page of a run draws. Its kind adds to it, and has its templates in `kinds/`."""

from __future__ import annotations

import math
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db.models import Count, Sum

from rings.db import disk
from rings.models.rings import MAX_BUDGET_CALLS, MAX_BUDGET_USD
from tournaments.access import Access
from tournaments.kinds.registry import kind_of
from tournaments.models import Run
from tournaments.people.awaited import Roll, roll_call
from tournaments.protocol.history import View
from tournaments.reports import pictures, sources
from tournaments.scheduler import family, usage
from tournaments.scheduler.activity import Activity, activities
from verdion_site.pages.run import tiebreak
from verdion_site.pages.run.parts.bracket import bracket, slot_of
from verdion_site.pages.run.parts.findings import option_names
from verdion_site.pages.run.parts.kinds import convergence_grid, row_scores
from verdion_site.pages.run.parts.kinds.flow_steps import flow
from verdion_site.pages.run.parts.visible_report import own_turns

# The drawing is 100 wide.
_RADIUS = 38
_EDITING = ("combine", "map")


@dataclass
class Place:
    activity: Activity
    x: float
    y: float
    holds: str | None
    neuron_id: int | None
    provider_id: int | None
    weight: int | None  # None where all judges weigh the same


def board(access: Access) -> dict[str, Any]:
    run, view = access.run, access.view()
    places, root = _places(access, view), family.root_of(run)
    common = {
        "access": access,
        "run": run,
        "mail": settings.MAIL_SERVER,
        "roll": _roll(access) if access.reads_all or access.steers else [],
        "veiled": access.veiled(view),
        "view": view,
        "places": places,
        "troubled": [p for p in places if p.activity.state in ("failed", "retrying")],
        "called": _called(run, places) if access.member else [],
        "still_capped": run.pause == Run.Pause.CAP and usage.cap_reached(run.team_id),
        "full_disk": access.member and not run.ended and disk.fault(),
        "gaps": view.gaps,
        "editing": next((p.activity.work for p in places if p.activity.work in _EDITING), None),
        "events": run.events.select_related("user") if access.reads_all else [],
        "doubled": {
            "budget_usd": min(MAX_BUDGET_USD, max(root.budget_usd, round(2 * root.cost, 2))),
            "budget_calls": min(MAX_BUDGET_CALLS, max(root.budget_calls, 2 * root.calls)),
        },
        "turns": own_turns(access) if kind_of(run).leads else [],
        "trails": _trails(access),
        "sight": [] if access.blind else pictures.lines(pictures.report(run)),
        **_sources(access, view),
        "parts": f"kinds/{run.kind}",
    }
    return common | _BY_KIND[run.kind](access, view)


def _tournament(access: Access, view: View) -> dict[str, Any]:
    names = {} if access.blind else option_names(access.run.task)
    final = view.combining and view.combining.match
    race = [
        {
            "position": position,
            "solution": view.text_of(position.label),
            "name": names.get(view.text_of(position.label).text),
            "pips": [n < len(position.won) for n in range(access.run.spec.wins)],
        }
        for position in sorted(
            view.standing(), key=lambda p: (view.text_of(p.label).failed, -len(p.won), p.label)
        )
    ]
    return {
        "race": race,
        "brackets": [(round_, bracket(round_, view, names)) for round_ in view.rounds],
        "combined_fate": view.combining
        and {"editor": view.combining.editor, "fate": view.combining.fate},
        "combined_final": final and slot_of(final, view, names),
    }


def _called(run: Run, places: list[Place]) -> list[tuple[Activity, int]]:
    """Whom the run waits for, with their timeouts. A seat behind its own run is no news."""
    seats = [(place.activity, run.lineup[place.activity.seat]) for place in places]
    taken = {member["lane"] for each, member in seats if each.state == "working"}
    return [
        (each, member["timeout_seconds"])
        for each, member in seats
        if each.state == "working"
        or (each.state == "queued" and not run.pause and member["lane"] not in taken)
    ]


def _roll(access: Access) -> list[Roll]:
    """Of a run that leads others, those whom its parts await, unless that would be a hint."""
    run = access.run
    if not (run.people and kind_of(run).leads) or access.blind:
        return roll_call(run)
    parts = Run.objects.filter(root=run.family, assignments__state="awaited").distinct()
    return [entry for part in parts.order_by("pk")[:10] for entry in roll_call(part) if entry.owes]


def _sources(access: Access, view: View) -> dict[str, Any]:
    """Someone who is still to write alone does not see what the others are reading."""
    if access.blind and not view.rounds:
        return {}
    found = sources.report(access.run)
    dated = [page | {"at": datetime.fromisoformat(page["read_at"])} for page in found["sources"]]
    return {
        "sources": dated,
        "sources_in_result": access.run.result == "consensus" and not access.blind,
        "unopened": sources.unopened(found["unopened_links"]),
    }


def _trails(access: Access) -> Any:
    may_have = access.run.task.files or "tools" in access.run.frozen_spec
    if access.blind or not (may_have and access.files_at):
        return []
    stepped = access.run.assignments.annotate(steps=Count("trail"), read=Sum("trail__lines_read"))
    return stepped.filter(steps__gt=0).order_by("pk").values("pk", "seat", "work", "steps", "read")


def _places(access: Access, view: View) -> list[Place]:
    run = access.run
    held = {seat: position.label for position in view.standing() for seat in position.holders}
    seats = activities(run)
    judges = (seat for seat in run.frozen_spec.get("seats", []) if seat.get("judges"))
    weights = {seat["name"]: seat["weight"] for seat in judges}
    for each in seats:
        # Who is being heard on a match tells who wrote for it.
        if access.blind and each.work == "judge" and each.state in ("queued", "working", "awaited"):
            each.state, each.words, each.since = "waiting", "waiting", None
        # The editor is usually the winning text's author.
        if access.blind and each.work in _EDITING:
            each.state, each.words, each.since = "waiting", "waiting", None
    angles = (2 * math.pi * n / len(seats) for n in range(len(seats)))
    return [
        Place(
            each,
            round(50 + _RADIUS * math.sin(angle), 1),
            round(50 - _RADIUS * math.cos(angle), 1),
            held.get(each.seat),
            run.lineup[each.seat]["neuron_id"],
            run.lineup[each.seat]["provider_id"],
            weights.get(each.seat) if len(set(weights.values())) > 1 else None,
        )
        for each, angle in zip(seats, angles, strict=True)
    ]


_BY_KIND = {
    "tournament": _tournament,
    **dict.fromkeys(("pair", "review"), lambda access, view: {}),
    **dict.fromkeys(("framing", "solo"), lambda access, view: {"no_ring": True}),
    "flow": flow,
    "tiebreak": tiebreak.own_page,
    "convergence": convergence_grid.test,
    "gate": convergence_grid.gate,
    "calibration": row_scores.calibration,
    "evaluation": row_scores.evaluation,
}
