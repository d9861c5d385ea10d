"""A run's report, as one visitor may see it."""

from __future__ import annotations

from tournaments.protocol.history import Missing
from tournaments.text.phrasebook import worded
from verdion_site.pages.run.page import RunPage, Shown


def show_report(page: RunPage) -> Shown:
    reported = worded(page.report())
    # A provider's error can name its hosts and accounts.
    hidden = {} if page.access.member else {"cause": ""}
    return {
        "report": reported,
        "gaps": [Missing(**gap | hidden) for gap in reported.get("gaps", [])],
    }
