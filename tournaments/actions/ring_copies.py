"""New Rings with the seats of one that works. They start with the weights that it has learned."""

from __future__ import annotations

from rings.config import clones, seat_checks
from rings.db import locks
from rings.db.transactions import writing
from rings.errors import Conflict
from rings.models import Ring, Stack
from tournaments.depths import Depth
from tournaments.intake.panels import freeze
from tournaments.models import Run
from tournaments.reports.report import read_report
from tournaments.track_record.weights import hand_down

_SET_BY_QUICK = ("wins", "rounds", "revision", "steps", "combine")


def clone_ring(ring: Ring) -> Ring:
    with writing(locks.team(ring.team_id)):
        hand_down(ring, made := clones.clone(ring))
    return made


def make_cheaper_ring(evaluation: Run) -> tuple[Ring, Depth]:
    """Makes the Ring that an evaluation named. A quick one has that depth's settings as its own."""
    cheaper = read_report(evaluation).cheaper
    if not (cheaper and cheaper.outcome == "found" and cheaper.depth):
        raise Conflict("This run names no cheaper Ring.")
    with writing(locks.team(evaluation.team_id)):
        if not (ring := Ring.objects.filter(pk=evaluation.ring_id or 0).first()):
            raise Conflict(f"The Ring “{evaluation.ring_name}” no longer exists.")
        seated = {seat.neuron.identity: seat.neuron for seat in ring.seating()}
        kept = [seated.get(evaluation.member(name).identity) for name in cheaper.seats]
        if not all(kept):
            raise Conflict(f"The seats of “{ring}” have changed since. Evaluate it again.")
        made = clones.clone(ring, "cheaper")
        made.seats.exclude(neuron__in=kept).delete()
        if fault := seat_checks.fault(made, made.seating()):
            raise Conflict(f"The seats of “{ring}” have changed since. {fault}")
        made.editor = ring.editor if ring.editor in kept else None
        if cheaper.depth == "quick":
            spec = freeze(made, depth="quick").panel.spec
            vars(made).update({name: spec[name] for name in _SET_BY_QUICK})
        made.save()
        hand_down(ring, made)
    return made, cheaper.depth


def stack_from(ring: Ring) -> Stack:
    with writing(locks.team(ring.team_id)):
        made = clones.proposal_stack(ring)
        for each in made.rings():
            hand_down(ring, each)
    return made
