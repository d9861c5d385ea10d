"""What a write can lock. They are always taken in this order, so that none wait on each other.

1. The installation: the first start, and moving data in. It excludes every other write.
2. A team: its people and settings, starting its runs, and whatever a person does to one.
3. A lane: claiming a call.
4. A run with its whole family: each step of a call. Several only under their team's lock.
5. Something small that needs no other lock while it is held.
"""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple


class Rank(IntEnum):
    INSTALLATION = 1
    TEAM = 2
    LANE = 3
    RUN = 4
    LEAF = 5


class Lock(NamedTuple):
    rank: Rank
    name: str


INSTALLATION = Lock(Rank.INSTALLATION, "installation")


def team(team_id: int) -> Lock:
    return Lock(Rank.TEAM, f"team/{team_id}")


def lane(name: str) -> Lock:
    return Lock(Rank.LANE, name)


def family(root_id: int) -> Lock:
    return Lock(Rank.RUN, f"run/{root_id}")


def leaf(name: str) -> Lock:
    return Lock(Rank.LEAF, name)
