"""Which of the task's pictures each seat is sent.

A seat's first answer fixes that for the whole run, with its parts. So the two orders of a match are
always judged on the same evidence, and the result can say who saw what.
"""

from __future__ import annotations

from dataclasses import asdict, dataclass, field

from tournaments.models import Assignment
from tournaments.scheduler import family
from tournaments.scheduler.advance import change


@dataclass(frozen=True)
class Sight:
    saw: dict[str, list[int]] = field(default_factory=dict)  # file -> its pictures' numbers
    refused: bool = False  # by its provider


def of(assignment: Assignment) -> Sight | None:
    """None until it is fixed."""
    stored = family.root_of(assignment.run).sight.get(assignment.seat)
    return Sight(**stored) if stored else None


def fix(assignment: Assignment, sight: Sight) -> bool:
    """Under the family's lock. False if another call has already fixed it otherwise."""
    root = family.row(assignment.family)
    if stored := root.sight.get(assignment.seat):
        return Sight(**stored).saw == sight.saw
    if not root.ended:
        change(root, sight=root.sight | {assignment.seat: asdict(sight)})
    return True
