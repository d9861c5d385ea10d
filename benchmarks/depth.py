"""What a quick run costs beside a standard one: `python -m benchmarks.depth`.

The real rules are played with 200 seeds a cell. Calls are priced as the Ask page prices them, for
a short task, with every model at one price and output at five times the price of input.
"""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Callable

import django

from tournaments.protocol import RULES, Seat, Spec
from tournaments.protocol.replies import Ballot, Draft, Reading, Reply, Revision
from tournaments.protocol.rules3.ring.course import play_from
from tournaments.protocol.wants import Want
from tournaments.work_kinds import WORK_KINDS

RUNS, TARGET = 200, 0.5
SIZES = (3, 4, 5, 6, 8, 12)
PRESETS = {"2 of 2": (2, 2, False), "2 of 3": (2, 3, True), "3 of 5": (3, 5, True)}
Conclusion = Callable[[int], str]
# The answer form, and the conclusion of each seat's draft.
DRAFTS: dict[str, tuple[str, Conclusion]] = {
    "Drafts give one number": ("number", lambda seat: "72"),
    "Drafts agree in words": ("open", lambda seat: "No"),
    "Two camps": ("open", lambda seat: ("No", "Yes")[seat % 2]),
    "All different": ("open", lambda seat: f"Plan {seat}"),
}


def calls_of(spec: Spec, conclusion: Conclusion) -> Counter[str]:
    """Judges see what agrees. They see the better text on half of their ballots, and else guess."""
    calls = Counter[str]()

    def reply(want: Want) -> Reply:
        calls[want.work] += 1
        if want.work == "submit":
            return Draft(text=want.seat, answer=conclusion(int(want.seat)))
        if want.work == "combine":
            return Draft(text="combined", answer=want.shown["solution"]["answer"])
        if want.work != "judge":
            return Reading(points=()) if want.work == "map" else Revision(action="keep")
        a, b = want.solutions["a"], want.solutions["b"]
        sees, guess = (byte % 2 for byte in spec.lot("judge", want.key)[:2])
        first = spec.lot("merit", a.text) > spec.lot("merit", b.text) if sees else guess
        return Ballot(verdict="a" if first else "b", same=a.answer == b.answer)

    play_from(spec, reply)
    return calls


def mean_work(spec: Spec, conclusion: Conclusion, runs: int = RUNS) -> tuple[float, float]:
    """Calls, and cost in input tokens."""
    seeded = (spec.model_copy(update={"seed": seed}) for seed in range(runs))
    calls = sum((calls_of(each, conclusion) for each in seeded), Counter[str]())
    tokens = ((WORK_KINDS[work].tokens or (0, 0), n) for work, n in calls.items())
    return calls.total() / runs, sum(n * (read + 5 * out) for (read, out), n in tokens) / runs


def ring_of(size: int, preset: str, form: str) -> Spec:
    rules = dict(zip(("wins", "rounds", "revision"), PRESETS[preset], strict=True))
    seats = [Seat(name=str(n)) for n in range(size)]
    return Spec.model_validate({"seats": seats, "rules": RULES, "answer_form": form, **rules})


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "verdion_site.settings")
    django.setup()
    from tournaments.depths import at_depth

    print("| Seats | Wins |", *(f"{name} |" for name in DRAFTS))
    print("|---" * (2 + len(DRAFTS)) + "|")
    most_cost = most_calls = 0.0
    for size in SIZES:
        for preset in PRESETS:
            cells = []
            for form, conclusion in DRAFTS.values():
                ring = ring_of(size, preset, form)
                quick = at_depth(ring, "quick", {seat.name: seat.name for seat in ring.seats})
                (few, less), (calls, cost) = (mean_work(each, conclusion) for each in (quick, ring))
                cells.append(f"{less / cost:.0%} ({few:.0f} of {calls:.0f}) |")
                most_cost, most_calls = max(most_cost, less / cost), max(most_calls, few / calls)
            print(f"| {size} | {preset} |", *cells)
    print(f"\nAt most {most_cost:.0%} of the cost, and {most_calls:.0%} of the calls.")
    sys.exit(most_cost > TARGET)


if __name__ == "__main__":
    main()
