"""New Rings with the seats of one that works. They start with the weights that it has learned."""

from __future__ import annotations

from rings.config import clones
from rings.db import locks
from rings.db.transactions import writing
from rings.models import Ring, Stack
from tournaments.track_record.weights import hand_down


def clone_ring(ring: Ring) -> Ring:
    with writing(locks.team(ring.team_id)):
        hand_down(ring, made := clones.clone(ring))
    return made


def stack_from(ring: Ring) -> Stack:
    with writing(locks.team(ring.team_id)):
        made = clones.proposal_stack(ring)
        for each in made.rings():
            hand_down(ring, each)
    return made
