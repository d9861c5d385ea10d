"""How much of a task's files one seat is sent: which go whole, and how much of its steps."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from rings.config.lineup import Member
from tournaments.files.attachments import SMALL_TOGETHER, File

MOST_SHORTENINGS = 2
_TRAIL, _SHORTEST_TRAIL = 20_000, 4_000
_PIECE, _LARGEST_PIECE = 4_000, 32_000
_PIECES_IN_ROOM = 12
_LINE_NUMBER = 6  # characters
# These kinds of work are about what others wrote, so a long file would add only to their cost.
WITHOUT_LONG_FILES = ("map", "frame", "pool", "relate")


@dataclass(frozen=True)
class Allowance:
    whole: tuple[str, ...] = ()  # the names of files
    length: int = 0  # of those files, in characters as they weigh in a prompt
    trail: int = _TRAIL  # characters of steps' outputs in a prompt, or of passages round citations
    piece: int = _PIECE  # characters of one step's output


def allowance_of(member: Member, files: Sequence[File], work: str = "submit") -> Allowance:
    """After one request that was too long only small files go whole, and after two, none."""
    if member.shortenings >= MOST_SHORTENINGS:
        return Allowance((), 0, _SHORTEST_TRAIL, _SHORTEST_TRAIL // 2)
    if not member.file_room and not member.shortenings:  # The run is of an earlier release.
        small = [file for file in files if file["text"]]
        return Allowance(tuple(f["name"] for f in small), sum(f["size"] for f in small))
    room = member.file_room or SMALL_TOGETHER
    if member.shortenings:
        room = min(room // 2, SMALL_TOGETHER)
    if member.shortenings or work in WITHOUT_LONG_FILES:
        files = [file for file in files if file["text"]]
    whole, length = [], 0
    for weight, name in sorted((weigh(file, member), file["name"]) for file in files):
        if length + weight <= room:
            whole.append(name)
            length += weight
    trail = max(room - length, min(_TRAIL, room // 2))
    piece = min(max(_PIECE, trail // _PIECES_IN_ROOM), _LARGEST_PIECE, trail)
    return Allowance(tuple(whole), length, trail, piece)


def weigh(file: File, member: Member) -> int:
    """A model gets each line's number too, and other scripts take more tokens than Latin does."""
    size: int = file["size"] - 1
    if member.kind != "model":
        return size
    sample = "\n".join(file["opening"]) or " "
    return int(size * len(sample.encode()) / len(sample) + file["lines"] * _LINE_NUMBER)
