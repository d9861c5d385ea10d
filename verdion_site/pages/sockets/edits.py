"""What turns the last push of a region into the next, so that a push is as large as its news."""

from __future__ import annotations

from functools import lru_cache

# New text, or the first and the number of the earlier lines to keep.
Edit = str | list[int]


@lru_cache(maxsize=32)  # The watchers of a run mostly need the same edits, one after another.
def find_edits(before: str, after: str) -> list[Edit]:
    old = before.split("\n")
    places = {line: number for number, line in reversed(list(enumerate(old)))}
    found: list[Edit] = []
    for line in after.split("\n"):
        last = found[-1] if found else None
        if isinstance(last, list) and old[sum(last) : sum(last) + 1] == [line]:
            last[1] += 1
        else:
            found.append([places[line], 1] if line in places else line)
    return found
