"""Runs with no rounds: a question put to some seats, all at once."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from tournaments.protocol.history import Side, Solution, View, other
from tournaments.protocol.replies import Reply
from tournaments.protocol.spec import Spec
from tournaments.protocol.votes import cast, vote
from tournaments.protocol.wants import Desk, Want

Json = dict[str, Any]


class Poll(NamedTuple):
    wanted: list[Want]
    said: Json | None  # once nothing more is wanted
    view: View  # of which only the gaps are used


def desk_for(replies: Mapping[str, Reply]) -> Desk:
    return Desk(lambda want: replies.get(want.key), View())


def play_pair(spec: Spec, subject: Json, replies: Mapping[str, Reply]) -> Poll:
    """Every judge votes on two texts, in both orders. The centre is not told which is better."""
    desk, panel = desk_for(replies), [seat.name for seat in spec.judges]
    texts = {side: Solution(side, "", subject[side], None, []) for side in "ab"}
    orders: tuple[Side, Side] = ("a", "b")
    ballots = desk.wave(
        [
            Want(
                f"judge/pair/{seat}/{first}{other(first)}",
                "judge",
                seat,
                "pair",
                {"a": texts[first], "b": texts[other(first)]},
                {"insights": []},
                "pair",
                panel,
            )
            for seat in panel
            for first in orders
        ]
    )
    if ballots is None:
        return Poll(desk.wanted, None, desk.view)
    votes = {
        seat.name: vote(seat, [cast("a", ballots[2 * n]), cast("b", ballots[2 * n + 1])]).choice
        for n, seat in enumerate(spec.judges)
    }
    return Poll([], {"votes": votes}, desk.view)
