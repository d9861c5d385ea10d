"""The drafts that are being written, as far as one watcher may see them."""

from __future__ import annotations

from typing import NamedTuple

from django.db.models import Q

from tournaments.live.drafts import tail
from tournaments.models import Assignment, LiveDraft, Run
from tournaments.work_kinds import WORK_KINDS
from verdion_site.pages.run.page import RunPage, Shown, blind_too

MOST_SHOWN = 12


class Card(NamedTuple):
    id: int  # its assignment's
    seat: str
    doing: str
    text: str


def may_have_any(run: Run) -> bool:
    return not run.ended and any(member["kind"] == "model" for member in run.lineup.values())


@blind_too
def show_drafts(page: RunPage) -> Shown:
    return {"drafts": _read_drafts(page) if may_have_any(page.run) else {}}


def _read_drafts(page: RunPage) -> Shown:
    run = page.run
    within = Q(family=run.pk) | Q(assignment__run=run) | Q(assignment__run__parent=run)
    drafts = LiveDraft.under_way().filter(within, family=run.family).order_by("assignment")
    if not page.access.reads_all:
        # No name, and no length either: that would tell later who wrote which.
        times = list(drafts.values_list("at", flat=True))
        return {"moving": len(times), "moved_at": max(times, default=None)}
    found = drafts.values_list("assignment", "assignment__seat", "assignment__work", "text")
    cards = [
        Card(pk, seat, WORK_KINDS[work].doing if text else "thinking", text)
        for pk, seat, work, text in found[:MOST_SHOWN]
    ]
    return {"cards": sorted([*cards, *_list_finished(run)])}


def _list_finished(run: Run) -> list[Card]:
    """A first draft stays in view until the last is in, and they all become positions."""
    first_drafts = run.assignments.filter(work="submit")
    if not first_drafts.filter(reply__isnull=True).exclude(state=Assignment.State.AWAY).exists():
        return []
    done = first_drafts.filter(state=Assignment.State.DONE).values_list("pk", "seat", "reply")
    return [
        Card(pk, seat, "done", tail(reply["text"]))
        for pk, seat, reply in done
        if run.lineup[seat]["kind"] == "model" and reply and "text" in reply
    ]
