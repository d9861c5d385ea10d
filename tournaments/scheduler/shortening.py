"""A seat that finds a request too long gets less of the files for the rest of the run."""

from __future__ import annotations

from tournaments.files.allowances import MOST_SHORTENINGS
from tournaments.models import Assignment
from tournaments.scheduler import family
from tournaments.scheduler.advance import change


def shorten(assignment: Assignment) -> bool:
    """Call this under the family's lock. It returns False if nothing is left to take out."""
    # The assignment has its run as it was at the call, so calls that fail together count once.
    times = assignment.run.member(assignment.seat).shortenings + 1
    if times > MOST_SHORTENINGS or not (assignment.run.task.files or assignment.trail.exists()):
        return False
    # The root's lineup is copied to parts that have yet to start.
    for run in map(family.row, dict.fromkeys([assignment.run_id, assignment.family])):
        member = run.lineup[assignment.seat]
        if member.get("shortenings", 0) < times and not run.ended:
            change(run, lineup=run.lineup | {assignment.seat: member | {"shortenings": times}})
    return True
