"""The pictures of a task's files that go with one call."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from judging.providers import Picture
from tournaments.files import attachments
from tournaments.files.attachments import File
from tournaments.models import Assignment
from tournaments.reports.pictures import count_in, place_of
from tournaments.scheduler import sight
from tournaments.scheduler.sight import Sight
from tournaments.work_kinds import WORK_KINDS

# Within what Anthropic, Bedrock, Gemini and OpenAI take in a request, after base64 adds a third.
MAX_PICTURES, MAX_BYTES, MAX_BYTES_EACH = 20, 12_000_000, 3_500_000


@dataclass(frozen=True)
class Shown:
    sight: Sight | None = None  # None: nobody would get a picture with this request
    pictures: list[tuple[str, Picture]] = field(default_factory=list)  # each with its place
    left_out: int = 0


def shown_with(assignment: Assignment) -> Shown:
    files = assignment.run.task.files
    if not (count_in(files) and WORK_KINDS[assignment.work].has_files):
        return Shown()
    fixed = sight.of(assignment)
    if fixed:
        wanted = [(file, n) for file in files for n in fixed.saw.get(file["name"], [])]
    elif assignment.run.member(assignment.seat).sees_pictures:
        wanted = list(islice(_in_turn(files), MAX_PICTURES))
    else:
        wanted = []
    loaded = _within_size(wanted)
    saw: dict[str, list[int]] = {}
    pictures = []
    for file in files:
        for n, about in enumerate(file.get("pictures", [])):
            if data := loaded.get((file["name"], n)):
                saw.setdefault(file["name"], []).append(n)
                pictures.append((place_of(file, n), Picture(about["type"], data)))
    return Shown(fixed or Sight(saw), pictures, count_in(files) - len(pictures))


def _in_turn(files: Sequence[File]) -> Iterator[tuple[File, int]]:
    """Each file's first, then each one's second, so that a long scan crowds out no photo."""
    for n in range(max(len(file.get("pictures", [])) for file in files)):
        yield from ((file, n) for file in files if n < len(file.get("pictures", [])))


def _within_size(wanted: list[tuple[File, int]]) -> dict[tuple[str, int], bytes]:
    loaded, room = {}, MAX_BYTES
    for file, n in wanted:
        data = attachments.picture(file, n)
        if len(data) <= min(room, MAX_BYTES_EACH):
            loaded[file["name"], n] = data
            room -= len(data)
    return loaded
