"""An attached diff, read as one: which changed file and new line each of its lines belongs to."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchSet

from tournaments.files import attachments
from tournaments.files.attachments import File
from tournaments.files.contents import LONGEST_LINE

_OPENINGS = ("diff ", "--- ", "Index: ", "From ", "commit ")
_LARGEST = 20_000_000  # characters. A larger one is cited by its own lines.


class Change(NamedTuple):
    path: str
    line: int  # in the new file. For a line that was removed, it is the one that now stands there.


def changes_in(file: File) -> dict[int, Change]:
    """Map the lines of an attachment to what they change. It is empty unless that is a diff."""
    may_be = file["name"].lower().endswith((".diff", ".patch")) or any(
        line.startswith(_OPENINGS) for line in file["opening"]
    )
    return _read_changes(file["id"]) if may_be and file["size"] <= _LARGEST else {}


def find_line(file: File, path: str, line: int | None) -> int | None:
    """Find the line of a diff that is nearest to this line of a file that it changes."""
    path = f"/{path.strip().removeprefix('./')}"
    distances = (
        (abs(change.line - (line or 0)), number)
        for number, change in changes_in(file).items()
        if f"/{change.path}".endswith(path) or path in (f"/a/{change.path}", f"/b/{change.path}")
    )
    return min(distances, default=(0, None))[1]


@lru_cache(maxsize=8)
def _read_changes(attachment: str) -> dict[int, Change]:
    own = list(_rejoin({"id": attachment}))
    try:
        patches = PatchSet(f"{text}\n" for _, text in own)
    except UnidiffParseError:
        return {}
    changes: dict[int, Change] = {}
    for patch in patches:
        for hunk in patch:
            new_line = max(hunk.target_start, 1)
            last = max(new_line + hunk.target_length - 1, 1)
            for line in hunk:
                if line.diff_line_no:
                    change = Change(patch.path, min(new_line, last))
                    changes |= dict.fromkeys(own[line.diff_line_no - 1][0], change)
                new_line += line.target_line_no is not None
    return changes


def _rejoin(file: File) -> Iterator[tuple[range, str]]:
    """Yield the file's own lines with their numbers, since a very long one is stored as several."""
    first, parts = 1, []
    for number, text in attachments.lines(file):
        parts.append(text)
        if len(text) < LONGEST_LINE:
            yield range(first, number + 1), "".join(parts)
            first, parts = number + 1, []
