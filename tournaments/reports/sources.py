"""Which web pages a run read, and which links of its task it did not."""

from __future__ import annotations

from datetime import datetime

from tournaments.files import snapshots
from tournaments.models import Run
from tournaments.protocol.replies import Json
from tournaments.reports.shape import Report
from tournaments.text.lists import listed

_MOST, _LISTED = 250, 5
_ANSWERING = ("tournament", "solo", "flow", "convergence")


def report(run: Run, blind: bool = False) -> Json:
    pages = [] if blind else [each.file for each in snapshots.within(run)[:_MOST]]
    read = {page["url"] for page in pages}
    answered = run.status == Run.Status.FINISHED and run.kind in _ANSWERING
    links = run.task.links if answered and not blind else []
    return {
        "sources": [
            {key: page[key] for key in ("url", "read_at", "name", "sha256")} for page in pages
        ],
        "unopened_links": [link for link in links if link not in read],
    }


def lines(reported: Report) -> list[str]:
    return [
        f"Read on {datetime.fromisoformat(page.read_at):%Y-%m-%d at %H:%M} UTC: {page.url}"
        for page in reported.sources
    ]


def unopened(links: list[str]) -> str:
    return f"Linked in the task, but not opened: {listed(links, _LISTED)}" if links else ""
