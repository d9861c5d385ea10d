"""Wake this process's open pages when something has changed. They read what from the database.

A change comes by up to three ways: from this process, over the relay, and by looking at the
database. The last is the slowest, and the only one that misses nothing. Live drafts come
only by that way.
"""

from __future__ import annotations

import asyncio
import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

from channels.db import database_sync_to_async
from django.conf import settings
from django.db import Error
from django.utils import timezone

from rings.db import rows, sql
from tournaments.live import relay
from tournaments.live.relay import Change
from tournaments.models import Run

LOOK_SECONDS = 0.5
# A change is stamped before it is committed, and by the clock of another machine.
_LAG = timedelta(seconds=30)
logger = logging.getLogger(__name__)


def run_topic(run_id: int) -> str:
    return f"run.{run_id}"


def drafts_topic(family: int) -> str:
    return f"drafts.{family}"


def team_topic(team_id: int) -> str:
    return f"team.{team_id}"


def access_topic(team_id: int) -> str:
    return f"access.{team_id}"


def announce(team_id: int, run_id: int = 0, at: datetime | None = None, **_: object) -> None:
    change = Change(team_id, run_id, at.timestamp() if at else 0)
    if settings.REDIS_URL:
        relay.send(change)
    for loop, watchers in _watchers.copy().items():
        with suppress(RuntimeError):  # The loop has just closed.
            loop.call_soon_threadsafe(watchers.hear, [change])


@contextmanager
def watching(topics: Sequence[str]) -> Iterator[asyncio.Event]:
    """The event is set after each change."""
    loop, stale = asyncio.get_running_loop(), asyncio.Event()
    watchers = _watchers[loop] = _watchers.get(loop) or _Watchers()
    watchers.count += 1
    for topic in topics:
        watchers.by_topic[topic].add(stale)
    try:
        yield stale
    finally:
        for topic in topics:
            watchers.by_topic[topic].discard(stale)
            if not watchers.by_topic[topic]:
                del watchers.by_topic[topic]
        watchers.count -= 1
        if not watchers.count:
            for task in _watchers.pop(loop).tasks:
                task.cancel()


class _Watchers:
    def __init__(self) -> None:
        self.count = 0
        self.by_topic = defaultdict[str, set[asyncio.Event]](set)
        self.heard: dict[int, float] = {}  # run -> the stamp of its latest change
        self.drafts: set[tuple[int, datetime]] = set()
        self.tasks = [asyncio.create_task(self._look_out())]
        if settings.REDIS_URL:
            self.tasks.append(asyncio.create_task(relay.listen(self.hear)))

    def hear(self, changes: Iterable[Change]) -> None:
        for team_id, run_id, stamp in changes:
            if not run_id:
                self._wake(access_topic(team_id))
            elif self.heard.get(run_id) != stamp:
                self.heard[run_id] = stamp
                self._wake(run_topic(run_id))
                self._wake(team_topic(team_id))

    def _see_drafts(self, drafts: set[tuple[int, datetime]]) -> None:
        for family in {family for family, _ in drafts - self.drafts}:
            self._wake(drafts_topic(family))
        self.drafts = drafts

    def _wake(self, topic: str) -> None:
        for stale in self.by_topic.get(topic, ()):
            stale.set()

    async def _look_out(self) -> None:
        since = timezone.now() - _LAG
        while True:
            await asyncio.sleep(LOOK_SECONDS)
            began = timezone.now()
            try:
                self.hear(await _changed(since))
                self._see_drafts(await _drafts())
            except Error as error:
                logger.warning("Could not look for changes: %s", error)
                continue
            self.heard = {run: at for run, at in self.heard.items() if at >= since.timestamp()}
            since = began - _LAG


@database_sync_to_async
def _changed(since: datetime) -> list[Change]:
    changed = Run.objects.filter(changed_at__gte=since).values_list("team_id", "pk", "changed_at")
    return [Change(team_id, run_id, at.timestamp()) for team_id, run_id, at in changed]


@database_sync_to_async
def _drafts() -> set[tuple[int, datetime]]:
    return set(rows.select(sql.LIVE_DRAFT_TIMES))


_watchers: dict[asyncio.AbstractEventLoop, _Watchers] = {}
