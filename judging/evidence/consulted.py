"""What authors learned from outside the task. Judges are shown it, and citations rest on it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from django.db.models import Q

from judging.evidence import file_tools
from rings.db import rows, sql
from tournaments.files import snapshots
from tournaments.models import Run, TrailStep
from tournaments.protocol.passages import cut

ROOM, MOST = 20_000, 40
_QUERY = 2_000
Step = dict[str, Any]


def in_run(run: Run) -> list[Step]:
    """Only first drafts count, so it is the same for every ballot, in either order."""
    if not rows.select(sql.ANY_STEP_OF_RUN, run.pk):  # This spares most calls the ORM's query.
        return []
    return _outside(TrailStep.objects.filter(assignment__run=run, assignment__work="submit"))


def citable(run: Run) -> list[Step]:
    """Give every author's steps, with those of a flow's other Rings, which may be handed on."""
    sharer = snapshots.sharer_of(run)
    runs = Run.objects.filter(Q(pk=sharer) | Q(parent=sharer))
    stored = TrailStep.objects.filter(assignment__run__in=runs, assignment__work="submit")
    return [
        step.call | {"output": step.output}
        for step in stored
        if not step.call.get("failed") and step.call["tool"] not in ("check", "done")
    ]


def within_room(steps: list[Step]) -> list[Step]:
    """The short ones stay whole, and the rest share what is left. Searches are the first to go."""
    kept = sorted(steps, key=lambda step: step["tool"] in ("web", "search"))[:MOST]
    room, shown = ROOM, {}
    for done, step in enumerate(sorted(kept, key=lambda each: len(each["output"]))):
        share = room // (len(kept) - done)
        query = cut(step["query"], min(_QUERY, share // 2))
        output = cut(step["output"], share - len(query))
        shown[id(step)] = step | {"query": query, "output": output}
        room -= min(share, len(query) + len(output))
    return [shown[id(step)] for step in steps if id(step) in shown]


def _outside(stored: Iterable[TrailStep]) -> list[Step]:
    found, with_pages = {}, set()
    for step in stored:
        tool = step.call["tool"]
        if step.call.get("failed") or tool in ("check", "done", "list"):
            continue
        if tool == "fetch":
            with_pages.add(step.assignment_id)
        if tool not in file_tools.NAMES or step.assignment_id in with_pages:
            said = {key: step.call.get(key, "") for key in ("tool", "query", "file")}
            found[*said.values(), step.output] = said | {"output": step.output}
    return list(found.values())
