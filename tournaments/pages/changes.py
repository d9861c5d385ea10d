"""What a revision changed."""

from __future__ import annotations

import re
from difflib import SequenceMatcher

# Comparing takes quadratic time at worst, so long texts are compared in larger pieces.
_MOST_PIECES = 1500
_PIECES = (r"\s*\S+", r"[^\n]*\n|[^\n]+", r"(?s).+")


def between(before: str, after: str) -> list[tuple[str, str, str]]:
    """Runs of (kept, removed, added) text."""
    for piece in _PIECES:
        old, new = re.findall(piece, before), re.findall(piece, after)
        if max(len(old), len(new)) <= _MOST_PIECES:
            break
    runs = []
    for action, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        was, now = "".join(old[start:end]), "".join(new[new_start:new_end])
        runs.append((was, "", "") if action == "equal" else ("", was, now))
    return runs
