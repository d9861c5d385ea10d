"""What the page of a review adds: what each seat found alone, and its table."""

from __future__ import annotations

from tournaments.reports.briefs.review import KEY
from tournaments.reports.findings import table
from tournaments.reports.findings.comments import list_word_files
from tournaments.reports.shape import Pooled, Report
from verdion_site.pages.run.page import RunPage, Shown


def show_reviews(page: RunPage) -> Shown:
    """A blind judge's view has no reviews or findings, so this gives nothing away."""
    reviews = [(each, len(each.findings or ())) for each in page.view.drafts()]
    found, pooled = sum(number for _, number in reviews), len(page.view.findings or ())
    return {"is_review": True, "reviews": reviews, "found": found, "pooled": pooled}


def list_rows(page: RunPage, reported: Report) -> Shown:
    if not (shown := tabulate_findings(reported)):
        return {}
    word_files = [each["name"] for each in list_word_files(page.run.task.files)]
    return {"review": shown["review"] | {"word_files": word_files, "may_triage": page.access.rules}}


def tabulate_findings(reported: Report) -> Shown:
    """A row holds what is printed. The rest is fetched as it opens, so a long table stays quick."""
    if reported.findings is None:
        return {}
    new = (reported.since and reported.since.new) or ()

    def make_row(finding: Pooled) -> Shown:
        spot = next(iter(table.list_spots(finding)), None)
        return {
            "id": finding.id,
            "statement": finding.statement,
            "severity": finding.severity,
            "standing": finding.standing,
            "split": finding.split,
            "found_by": ", ".join(finding.found_by),
            "place": str(spot or ""),
            "quote": spot and spot.quote,
            "fix": finding.fix,
            "why": finding.standing == "refuted" and table.word_why_refuted(finding),
            "triage": reported.triage.get(finding.id, ""),
            "new": finding.id in new,
        }

    rows = [*map(make_row, reported.findings)]
    return {
        "review": {
            "rows": [row for row in rows if not row["why"]],
            "refuted": [row for row in rows if row["why"]],
            "key": KEY,
        }
    }
