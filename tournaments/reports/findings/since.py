"""What has become of an earlier review's findings, in words."""

from __future__ import annotations

from collections import Counter

from tournaments.reports.shape import Revisited, Since

STATES = {"mended": "Mended", "still_there": "Still there", "unsure": "Unsure"}
_WHY = {
    ("still_there", "found_again"): "It was found again, as {now}.",
    (
        "still_there",
        "examiners",
    ): "Nobody raised it this time, but most examiners say that it holds.",
    ("mended", "examiners"): "Nobody raised it, and most examiners say that it no longer holds.",
    (
        "mended",
        "changed",
    ): "Its quote is gone, nobody raised it, and no examiner says that it holds.",
    ("unsure", "unchanged"): "Nobody raised it this time, but its passage has not changed.",
    ("unsure", "left_out"): "Its file was not given this time.",
    ("unsure", "not_compared"): "This review could not be compared with it in full.",
    ("unsure", "examiners"): "Nobody raised it this time, and the examiners did not settle it.",
}


def word_why(revisited: Revisited) -> str:
    return _WHY[revisited.state, revisited.why].format(now=", ".join(revisited.now))


def word_counts(since: Since) -> str:
    states = Counter[str](each.state for each in since.earlier)
    said = [f"{states[state]} {words.lower()}" for state, words in STATES.items() if states[state]]
    earlier = f"Of the earlier findings: {', '.join(said)}." if said else "No finding stood before."
    if since.new is None:
        return f"{earlier} Which are new is unsure, since no neuron compared the two lists."
    return f"{earlier} New: {len(since.new) or 'none'}."
