"""What a revision or an editor changed."""

from __future__ import annotations

import re
from difflib import SequenceMatcher

from tournaments.text.prose import as_read

# Comparing takes quadratic time at worst, so long texts are compared in larger pieces.
_MOST_PIECES = 1500
_PIECES = (r"\s*\S+", r"[^\n]*\n|[^\n]+", r"(?s).+")
_AROUND = 15  # words that are shown on each side of a change


def compare(before: str, after: str) -> list[tuple[str, str, str]]:
    """Gives stretches of (kept, removed, added) text, with long kept ones cut in the middle."""
    before, after = as_read(before), as_read(after)
    for piece in _PIECES:
        old, new = re.findall(piece, before), re.findall(piece, after)
        if max(len(old), len(new)) <= _MOST_PIECES:
            break
    runs: list[tuple[str, str, str]] = []
    for action, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        was, now = "".join(old[start:end]), "".join(new[new_start:new_end])
        if action == "equal":
            is_last = (end, new_end) == (len(old), len(new))
            runs.append((_abridge(was, follows=bool(runs), precedes=not is_last), "", ""))
        else:
            runs.append(("", was, now))
    return runs


def _abridge(kept: str, follows: bool, precedes: bool) -> str:
    words = re.findall(r"\s*\S+|\s+", kept)
    if len(words) <= 3 * _AROUND:
        return kept
    head, tail = words[:_AROUND] if follows else [], words[-_AROUND:] if precedes else []
    return "".join([*head, " […]" if head else "[…]", *tail])
