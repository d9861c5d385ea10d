"""Who saw which of the task's pictures."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from tournaments.models import Run
from tournaments.protocol.replies import Json
from tournaments.reports.sentences import count
from tournaments.reports.shape import Pictures, Sight


def count_in(files: Sequence[Json]) -> int:
    """A file that the first release stored has no list of pictures."""
    return sum(len(file.get("pictures", [])) for file in files)


def place_of(file: Json, n: int) -> str:
    pages = [picture["page"] for picture in file["pictures"]]
    place = f"{file['name']}, page {pages[n]}" if pages[n] else str(file["name"])
    if pages.count(pages[n]) == 1:
        return place
    return f"{place}, picture {pages[: n + 1].count(pages[n])}"


def report(run: Run) -> Pictures | None:
    """It lists the models and programs that have answered. People open the files themselves."""
    files = run.task.files
    if not count_in(files):
        return None
    seats = [
        Sight(
            seat=seat,
            saw=[place_of(file, n) for file in files for n in had["saw"].get(file["name"], [])],
            refused=had["refused"],
        )
        for seat, had in sorted((run.root or run).sight.items())
        if seat in run.lineup
    ]
    return Pictures(count=count_in(files), seats=seats)


def lines(reported: Pictures | None) -> list[str]:
    """Gives one line for each group of seats that saw the same."""
    if not reported:
        return []
    groups = defaultdict[str, list[str]](list)
    for each in sorted(reported.seats, key=lambda each: -len(each.saw)):
        groups[_had(each, reported.count)].append(each.seat)
    return [f"{', '.join(seats)} {had}" for had, seats in groups.items()]


def list_seen(reported: Pictures | None) -> list[str]:
    return lines(_narrow(reported, saw_all=True))


def list_unseen(reported: Pictures | None) -> list[str]:
    return lines(_narrow(reported, saw_all=False))


def _narrow(reported: Pictures | None, saw_all: bool) -> Pictures | None:
    if not reported:
        return None
    seats = [each for each in reported.seats if (len(each.saw) == reported.count) == saw_all]
    return Pictures(count=reported.count, seats=seats)


def _had(seat: Sight, total: int) -> str:
    pictures = "the picture" if total == 1 else f"the {count(total, 'picture')}"
    if len(seat.saw) == total:
        return f"saw {pictures}."
    if seat.saw:
        return f"saw {len(seat.saw)} of {pictures}: {'; '.join(seat.saw)}."
    reason = ", after a refusal from the provider" if seat.refused else ""
    return f"got only the text that was read from {pictures}{reason}."
