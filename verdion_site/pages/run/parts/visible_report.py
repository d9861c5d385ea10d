"""A run's report, as one visitor may see it."""

from __future__ import annotations

from tournaments.reports.shape import Report
from verdion_site.pages.run.page import RunPage, Shown


def show_report(page: RunPage) -> Shown:
    reported = Report.model_validate(page.report())
    # A provider's error can name its hosts and accounts.
    hidden = {} if page.access.member else {"cause": ""}
    return {
        "report": reported,
        "gaps": [gap.model_copy(update=hidden) for gap in reported.gaps],
    }
