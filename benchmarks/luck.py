"""How often judges who know nothing reach Consensus: `python -m benchmarks.luck`.

Every seat's draft is a camp, and it keeps it. The real rules are played with 1,000 seeds.
"""

from __future__ import annotations

from tournaments.protocol import RULES, Seat, Spec
from tournaments.protocol.rules3.imagined import Neurons
from tournaments.protocol.rules3.luck import flip_coin, follow_taste

RUNS = 1000
# Seats, how many of them are people, wins and rounds.
RINGS = [
    *((3, 0, 2, 3), (4, 0, 2, 3), (4, 0, 3, 5), (5, 0, 2, 3), (8, 0, 2, 3), (12, 0, 2, 3)),
    *((5, 1, 2, 3), (3, 3, 2, 3), (4, 4, 2, 3), (5, 5, 2, 3)),
]


def main() -> None:
    print("| Seats | Wins | Coin flips | Fixed arbitrary tastes |\n|---|---|---|---|")
    for size, people, wins, rounds in RINGS:
        seats = tuple(Seat(name=f"n{n}", person=n < people) for n in range(size))
        seated = f"{size}, {people} human" if people else size
        ring = Spec(seats=seats, wins=wins, rounds=rounds, rules=RULES, combine=False)
        shares = (
            sum(Neurons(judge).play(ring, seed).is_consensus for seed in range(RUNS)) / RUNS
            for judge in (flip_coin, follow_taste)
        )
        print(f"| {seated} | {wins} of {rounds} |", *(f"{share:.1%} |" for share in shares))


if __name__ == "__main__":
    main()
