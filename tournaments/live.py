"""Tell open pages that a run has changed. They read what changed from the database."""

from __future__ import annotations

import asyncio
from datetime import timedelta

from channels.layers import get_channel_layer
from django.utils import timezone

from rings.signals import access_changed
from tournaments import drivers
from tournaments.models import Run
from tournaments.signals import run_changed

# A change is stamped a moment before it is committed.
_COMMIT_LAG = timedelta(seconds=1)
_loop: asyncio.AbstractEventLoop | None = None


def run_group(run_id: int) -> str:
    return f"run.{run_id}"


def team_group(team_id: int) -> str:
    return f"team.{team_id}"


def access_group(team_id: int) -> str:
    return f"access.{team_id}"


def listen() -> None:
    """Called by a socket. The in-memory layer wakes only for sends from the server's own loop."""
    global _loop
    _loop = asyncio.get_running_loop()
    run_changed.connect(announce)
    access_changed.connect(_question_access)


def announce(run_id: int, team_id: int, **_: object) -> None:
    _send(run_group(run_id), team_group(team_id))


def _question_access(team_id: int, **_: object) -> None:
    _send(access_group(team_id))


def _send(*groups: str) -> None:
    async def send() -> None:
        for group in groups:
            await get_channel_layer().group_send(group, {"type": "changed"})

    if _loop and not _loop.is_closed():
        asyncio.run_coroutine_threadsafe(send(), _loop)


class Lookout:
    """Notices the runs that a command in another process has changed."""

    def __init__(self) -> None:
        self.looked_at = timezone.now()

    def __call__(self) -> None:
        since, self.looked_at = self.looked_at - _COMMIT_LAG, timezone.now()
        changed = Run.objects.filter(changed_at__gte=since).exclude(driver=drivers.current())
        for run_id, team_id in changed.values_list("pk", "team_id"):
            announce(run_id, team_id)
