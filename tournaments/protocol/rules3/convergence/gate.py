"""The gate's panel relates statements in pairs, by the rule of a final.

A vote needs both orders, and a relation needs a lead of more than a third of the whole weight.
Judges are asked in waves of the fewest that could settle a pair.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from tournaments.protocol.replies import Gap, Json, Relation, Reply
from tournaments.protocol.rules3.ledger import Ledger
from tournaments.protocol.rules3.polls import ledger_for
from tournaments.protocol.rules3.ring.votes import over_a_third
from tournaments.protocol.rules3.spec import Seat, Spec
from tournaments.protocol.states import Poll
from tournaments.protocol.wants import Want

UNDECIDED = "undecided"


def play_gate(spec: Spec, subject: Json, replies: Mapping[str, Reply]) -> Poll:
    ledger = ledger_for(replies)
    # There are dozens of pairs, so people are asked only if nobody else judges.
    panel = [seat for seat in spec.judges if not seat.person] or spec.judges
    relations = [
        _relate(ledger, str(n), pair, sorted(panel, key=lambda s: (-s.weight, spec.lot(n, s.name))))
        for n, pair in enumerate(subject["pairs"], 1)
    ]
    return Poll(ledger.wanted, None if ledger.wanted else {"relations": relations}, ledger.view)


def _relate(ledger: Ledger, id_: str, pair: Sequence[str], panel: Sequence[Seat]) -> str | None:
    total, unheard, votes = sum(seat.weight for seat in panel), list(panel), Counter[str]()
    while True:
        (ahead, most), (_, second) = [*votes.most_common(2), *[(UNDECIDED, 0)] * 2][:2]
        lead, rest = most - second, sum(seat.weight for seat in unheard)
        if over_a_third(lead - rest, total):
            return ahead
        if not over_a_third(lead + rest, total):
            return UNDECIDED
        sums = [sum(seat.weight for seat in unheard[:n]) for n in range(1, len(unheard) + 1)]
        size = next(
            n for n, more in enumerate(sums, 1) if over_a_third(lead + 2 * more - rest, total)
        )
        wave, unheard = unheard[:size], unheard[size:]
        wants = [
            Want(
                f"relate/{id_}/{seat.name}/{order}",
                "relate",
                seat.name,
                f"{id_}/{wave[0].name}",
                match=id_,
                panel=[each.name for each in panel],
                shown={side: {"statement": text} for side, text in zip(order, pair, strict=True)},
            )
            for seat in wave
            for order in ("ab", "ba")[: 1 if seat.person else 2]
        ]
        if (given := ledger.wave(wants)) is None:
            return None
        for seat in wave:
            own = [
                reply for want, reply in zip(wants, given, strict=True) if want.seat == seat.name
            ]
            if any(isinstance(reply, Gap) and reply.gap == "declined" for reply in own):
                total -= seat.weight
            elif isinstance(own[0], Relation) and own[0] == own[-1]:
                votes[own[0].relation] += seat.weight
