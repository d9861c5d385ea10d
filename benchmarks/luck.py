"""How often judges who know nothing reach Consensus: `python -m benchmarks.luck`.

Every seat submits a different text and keeps it. The real rules are played with 1,000 seeds.
"""

from __future__ import annotations

from collections.abc import Callable

from tournaments.protocol import RULES, Seat, Spec
from tournaments.protocol.replies import Ballot, Draft, Reply, Revision
from tournaments.protocol.rules3.ring.course import play_from
from tournaments.protocol.wants import Want

RUNS = 1000
# Seats, how many of them are people, wins and rounds.
RINGS = [
    *((3, 0, 2, 3), (4, 0, 2, 3), (4, 0, 3, 5), (5, 0, 2, 3), (8, 0, 2, 3), (12, 0, 2, 3)),
    *((5, 1, 2, 3), (3, 3, 2, 3), (4, 4, 2, 3), (5, 5, 2, 3)),
]
PrefersFirst = Callable[[Spec, Want], bool]


def coin(spec: Spec, want: Want) -> bool:
    return spec.lot("flip", want.key)[0] < 128


def taste(spec: Spec, want: Want) -> bool:
    """Each judge ranks the texts at random, and keeps to its ranking."""
    a, b = (spec.lot("taste", want.seat, want.solutions[side].text) for side in "ab")
    return a > b


def agrees(spec: Spec, judge: PrefersFirst) -> bool:
    def reply(want: Want) -> Reply:
        if want.work == "judge":
            return Ballot(verdict="a" if judge(spec, want) else "b")
        return Draft(text=want.seat) if want.work == "submit" else Revision(action="keep")

    result = play_from(spec, reply).result
    return bool(result and result.kind == "consensus")


def main() -> None:
    print("| Seats | Wins | Coin flips | Fixed arbitrary tastes |\n|---|---|---|---|")
    for size, people, wins, rounds in RINGS:
        seats = tuple(Seat(name=f"n{n}", person=n < people) for n in range(size))
        seated = f"{size}, {people} human" if people else size
        ring = Spec(seats=seats, wins=wins, rounds=rounds, rules=RULES, combine=False, map="never")
        specs = [ring.model_copy(update={"seed": seed}) for seed in range(RUNS)]
        shares = (sum(agrees(spec, judge) for spec in specs) / RUNS for judge in (coin, taste))
        print(f"| {seated} | {wins} of {rounds} |", *(f"{share:.1%} |" for share in shares))


if __name__ == "__main__":
    main()
