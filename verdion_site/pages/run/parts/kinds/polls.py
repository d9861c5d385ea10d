"""What the pages of a flow's and a convergence test's small parts add."""

from __future__ import annotations

from tournaments.text.phrasebook import worded
from verdion_site.pages.run.page import RunPage, Shown


def show_handoff(page: RunPage) -> Shown:
    return {"under_review": worded(page.run.subject["handoff"])}


def show_framed(page: RunPage) -> Shown:
    return {"to_be_framed": worded(page.run.subject["solution"])}


def show_pairs(page: RunPage) -> Shown:
    run = page.run
    if run.key == "gate/memory" and not page.access.member:
        return {}
    pairs = run.subject["pairs"]
    relations = (run.reply or {}).get("relations") or [""] * len(pairs)
    return {"pairs": list(zip(pairs, relations, strict=False))}
