"""What a quick run costs beside a standard one: `python -m benchmarks.depth`.

The real rules are played as for the estimate on Ask, for a short task, with every model at one
price and output at five times the price of input. Exits 1 if a quick run ever costs more.
"""

from __future__ import annotations

import os
import sys

import django

from tournaments.protocol import RULES, Seat, Spec
from tournaments.protocol.rules3.workload import imagine_workload
from tournaments.work_kinds import WORK_KINDS

SIZES = (3, 4, 5, 6, 8, 12)
PRESETS = {"2 of 2": (2, 2, False), "2 of 3": (2, 3, True), "3 of 5": (3, 5, True)}
# The answer form, and how many camps the drafts fall into. With 0, each draft is one.
DRAFTS = {
    "Drafts give one number": ("number", 1),
    "Drafts agree in words": ("open", 1),
    "Two camps": ("open", 2),
    "All different": ("open", 0),
}


def mean_work(spec: Spec, camps: int) -> tuple[float, float]:
    """Give the calls, and the cost in input tokens."""
    calls = imagine_workload(spec, camps).calls
    tokens = ((WORK_KINDS[work].tokens or (0, 0), n) for (_, work), n in calls.items())
    return sum(calls.values()), sum(n * (read + 5 * out) for (read, out), n in tokens)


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
            for form, camps in DRAFTS.values():
                ring = ring_of(size, preset, form)
                quick = at_depth(ring, "quick", {seat.name: seat.name for seat in ring.seats})
                (few, less), (calls, cost) = (mean_work(each, camps) for each in (quick, ring))
                cells.append(f"{less / cost:.0%} ({few:.0f} of {calls:.0f}) |")
                most_cost, most_calls = max(most_cost, less / cost), max(most_calls, few / calls)
            print(f"| {size} | {preset} |", *cells)
    print(f"\nAt most {most_cost:.0%} of the cost, and {most_calls:.0%} of the calls.")
    sys.exit(most_cost > 1)


if __name__ == "__main__":
    main()
