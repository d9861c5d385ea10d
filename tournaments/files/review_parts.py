"""How a review's files are shared out, so that each seat reads every line."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache

from rings.config.lineup import Member
from rings.errors import BadInput
from tournaments.files import attachments
from tournaments.files.allowances import allowance_of, weigh
from tournaments.files.attachments import File
from tournaments.protocol.replies import Json

MAX_PARTS = 200  # for one seat
_OVERLAP = 1 / 20  # of a part, so that a clause that a cut divides is whole in the next one
_MOST_REPEATED = 10  # lines


def count_parts(member: Member, files: Sequence[File]) -> int:
    """Say roughly, without reading the files, how many requests a seat needs to review them."""
    if member.kind == "human" or len(allowance_of(member, files).whole) == len(files):
        return 1
    return -(-sum(weigh(file, member) for file in files) // member.file_room)


def share_out(members: Mapping[str, Member], files: Sequence[File]) -> Json:
    """Give a review's spec its `parts` and `rooms`."""

    @cache
    def cut_for(room: int, numbered: bool) -> list[list[Json]]:
        return _cut(files, room, numbered)

    parts, rooms = {}, {}
    for seat, member in members.items():
        if member.kind == "human":
            continue
        if (needed := count_parts(member, files)) > MAX_PARTS:
            raise BadInput(
                f"A review reads every line, and “{seat}” would need {needed:,} requests for "
                f"these files. The limit is {MAX_PARTS}. Attach less, or seat a model with a "
                "larger context window."
            )
        if len(allowance_of(member, files).whole) < len(files):
            parts[seat] = cut_for(member.file_room, member.kind == "model")
        # Files and findings may each fill half of a window, and together three quarters.
        spare = member.file_room * 3 // 2 - allowance_of(member, files).length
        rooms[seat] = min(member.file_room, spare)
    return {"parts": parts, "rooms": rooms}


def _cut(files: Sequence[File], room: int, numbered: bool) -> list[list[Json]]:
    """Cut the files, in their order, into parts that each fill the room."""
    parts: list[list[Json]] = [[]]
    left = room
    for file in files:
        sizes: list[int] = []
        for number, text in attachments.lines(file):
            size = len(f"{number}: {text}\n".encode()) if numbered else len(text) + 1
            first = number
            if size > left and parts[-1]:
                parts.append([])
                repeated = _choose_overlap(sizes, min(int(room * _OVERLAP), room - size))
                first, left = number - len(repeated), room - sum(repeated)
            if not parts[-1] or parts[-1][-1]["file"] != file["name"]:
                parts[-1].append({"file": file["name"], "first": first})
            parts[-1][-1]["last"] = number
            left -= size
            sizes.append(size)
    return parts


def _choose_overlap(sizes: Sequence[int], room: int) -> Sequence[int]:
    repeated = sizes[-_MOST_REPEATED:]
    while repeated and sum(repeated) > room:
        repeated = repeated[1:]
    return repeated
