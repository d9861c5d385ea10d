"""A run between two changes, read and drawn once for all of the sockets that watch it."""

from __future__ import annotations

from datetime import datetime
from functools import cached_property, lru_cache

from django.http import Http404
from django.template.loader import render_to_string

from rings.db import rows, sql
from tournaments.access import Access
from tournaments.models import Run
from tournaments.scheduler.stored_runs import task_of
from verdion_site.pages.run.page import page_for
from verdion_site.pages.run.parts.board import list_board_parts
from verdion_site.pages.run.parts.live_drafts import show_drafts


class Moment:
    def __init__(self, run: Run, changed_at: datetime) -> None:
        self.run, self.changed_at = run, changed_at
        self._drawn: dict[tuple[bool, bool], str] = {}
        self._drafts: dict[bool, tuple[object, str]] = {}

    @staticmethod
    def of(code: str) -> Moment:
        found = rows.select(sql.RUN_CHANGED_AT, code)
        if not found:
            raise Http404
        return _read_moment(code, *found[0])

    @cached_property
    def comments(self) -> list[int]:
        return [pk for (pk,) in rows.select(sql.COMMENT_IDS, self.run.pk)]

    def draw_live(self, access: Access) -> str:
        # Where people sit, each sees something of their own. Elsewhere these rights decide it all.
        if access.invited or self.run.people or not access.member:
            return _draw(access)
        rights = access.member.is_admin, access.steers
        if rights not in self._drawn:
            self._drawn[rights] = _draw(access)
        return self._drawn[rights]

    def draw_drafts(self, access: Access) -> str:
        """Drafts grow while the run stands still."""
        times = rows.select(sql.LIVE_DRAFT_TIMES_OF, self.run.family)
        drawn_at, html = self._drafts.get(access.reads_all, (None, ""))
        if drawn_at != times:
            html = render_to_string("run/_drafts.html", page_for(access).fill(show_drafts))
            self._drafts[access.reads_all] = times, html
        return html


# Watchers of one change come within moments of each other, so a few will do.
@lru_cache(maxsize=128)
def _read_moment(code: str, changed_at: datetime, _owner_id: int | None) -> Moment:
    """An owner's account can be deleted with no change to the run."""
    if not (run := rows.first(Run, sql.BY_CODE, code)):
        raise Http404
    run.task = task_of(run)
    return Moment(run, changed_at)


def _draw(access: Access) -> str:
    if access.run.damage:
        return ""
    return render_to_string("run/_live.html", page_for(access).fill(*list_board_parts(access.run)))
