"""Runs with no rounds: a question put to some seats, all at once."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from tournaments.protocol.sealed.history import SIDES, Solution, View, other
from tournaments.protocol.sealed.replies import Draft, Framing, Gap, Json, Reply, Review
from tournaments.protocol.sealed.spec import Spec
from tournaments.protocol.sealed.votes import cast, vote
from tournaments.protocol.sealed.wants import Ledger, Want


class Poll(NamedTuple):
    wanted: list[Want]
    said: Json | None  # once nothing more is wanted
    view: View  # of which only the gaps are used


def ledger_for(replies: Mapping[str, Reply]) -> Ledger:
    return Ledger(lambda want: replies.get(want.key), View())


def play_pair(spec: Spec, subject: Json, replies: Mapping[str, Reply]) -> Poll:
    """Every judge votes on two texts, in both orders. The centre is not told which is better."""
    ledger, panel = ledger_for(replies), [seat.name for seat in spec.judges]
    texts = {side: Solution(side, "", subject[side], None, []) for side in SIDES}
    ballots = ledger.wave(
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
            for first in SIDES
        ]
    )
    if ballots is None:
        return Poll(ledger.wanted, None, ledger.view)
    votes = {
        seat.name: vote(seat, [cast("a", ballots[2 * n]), cast("b", ballots[2 * n + 1])]).choice
        for n, seat in enumerate(spec.judges)
    }
    return Poll([], {"votes": votes}, ledger.view)


def play_solo(spec: Spec, subject: Json, replies: Mapping[str, Reply]) -> Poll:
    """One neuron answers alone, for a convergence test. Nobody judges it."""
    ledger, seat = ledger_for(replies), spec.seats[0].name
    given = ledger.wave([Want(f"submit/{seat}", "submit", seat, "submit")])
    if given is None:
        return Poll(ledger.wanted, None, ledger.view)
    solution = Solution.of("s1", seat, given[0]).told() if isinstance(given[0], Draft) else None
    standing = {"position": "A", "holders": [seat], "rounds_won": []}
    if solution and solution["check"] == "failed":  # It is no conclusion.
        return Poll([], {"solution": None, "failed": solution}, ledger.view)
    return Poll([], {"solution": solution and solution | standing}, ledger.view)


def play_framing(spec: Spec, subject: Json, replies: Mapping[str, Reply]) -> Poll:
    """The winner's author, who is the one seat, says how the next Ring should meet the result."""
    ledger, seat = ledger_for(replies), spec.seats[0].name
    given = ledger.wave(
        [Want(f"frame/{seat}", "frame", seat, "frame", shown={"solution": subject["solution"]})]
    )
    if given is None:
        return Poll(ledger.wanted, None, ledger.view)
    return Poll(
        [], {"framing": given[0].text if isinstance(given[0], Framing) else ""}, ledger.view
    )


def play_review(spec: Spec, subject: Json, replies: Mapping[str, Reply]) -> Poll:
    """More than half of the judges' weight refusing is a Refusal."""
    ledger, shown = ledger_for(replies), {"handoff": subject["handoff"]}
    given = ledger.wave(
        [Want(f"review/{s.name}", "review", s.name, "review", shown=shown) for s in spec.judges]
    )
    if given is None:
        return Poll(ledger.wanted, None, ledger.view)
    heard = list(zip(spec.judges, given, strict=True))
    total = sum(s.weight for s, r in heard if not (isinstance(r, Gap) and r.gap == "declined"))
    reviews: list[Json] = [
        {"seat": seat.name, "weight": seat.weight, "accept": reply.accept, "reason": reply.reason}
        for seat, reply in heard
        if isinstance(reply, Review)
    ]
    against = sum(review["weight"] for review in reviews if not review["accept"])
    said = {"refused": 2 * against > total, "against": against, "total": total, "reviews": reviews}
    return Poll([], said, ledger.view)


def all_gaps(said: Iterable[Json]) -> list[Json]:
    """Those of many runs, each once with its count."""
    found: dict[tuple[str, ...], Json] = {}
    for gap in (gap for each in said for gap in each["gaps"]):
        key = gap["neuron"], gap["work"], gap["kind"], json.dumps(gap["cause"], sort_keys=True)
        found[key] = gap | {"count": gap["count"] + found.get(key, {"count": 0})["count"]}
    return list(found.values())
