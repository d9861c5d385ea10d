"""A report as someone outside the team may have it: a guest, a chat channel or a share link."""

from __future__ import annotations

from tournaments.reports.shape import Report


def withhold(reported: Report, *, sees_files: bool) -> Report:
    """Takes out the team's own business, and still says that something was missing."""
    shown = reported.model_copy(deep=True)
    shown.cautions, shown.memory_contradicted = [], []
    for gap in shown.gaps:
        gap.cause = ""  # A provider's error can name its hosts and accounts.
    if not sees_files:
        noted = (n for n in shown.files if any(e.startswith(f"{n}: ") for e in shown.file_notes))
        shown.file_notes = [f"{name}: some of it was left out, or is uncertain." for name in noted]
    if settled := shown.settlement:
        settled.by, settled.next_run = "The team", None
        if settled.tiebreak:
            settled.by, settled.tiebreak = "A person whom the team asked", None
    shown.tiebreaks = []
    if shown.answered:
        shown.answered.before = ""  # The earlier turn is a run of its own, and was not shared.
    shown.since = None  # Nor was an earlier review.
    return shown
