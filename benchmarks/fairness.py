"""A question among other work: `python -m benchmarks.fairness`. Exits 1 on a miss."""

from __future__ import annotations

from statistics import median
from typing import Any

from benchmarks.installed import Embedded, embedded
from benchmarks.scripted import conclude, neurons
from tests.support.waiting import wait_until

ROWS, SECONDS, HUNG, TIMES = 2000, 0.2, 8, 3
NOISE = 1.05


def timed(site: Embedded) -> float:
    return median(site.seconds_of(site.ask("bench")) for _ in range(TIMES))


def await_calls(site: Embedded, number: int) -> None:
    working = "SELECT COUNT(*) FROM tournaments_assignment WHERE state = 'working'"
    wait_until(lambda: site.commands.query(working)[0][0] >= number, 120)


def behind(ring_file: dict[str, Any], header: str) -> float:
    rows = "".join(f"Task {n},{n}\n" for n in range(ROWS))
    with embedded(ring_file) as site:
        site.commands.start("batch", "bench", site.commands.write("t.csv", f"{header}\n{rows}"))
        await_calls(site, 12)
        return timed(site)


def main() -> None:
    with neurons(SECONDS) as healthy, neurons(3600) as hanging:
        ring_file = healthy.ring_file(4)
        stuck = hanging.ring_file(8, max_concurrency=HUNG)["neurons"]
        ring_file["neurons"] |= {f"hung-{name}": given for name, given in stuck.items()}
        ring_file["rings"]["hung"] = {"seats": [f"hung-{name}" for name in stuck]}
        with embedded(ring_file) as site:
            alone = timed(site)
            for _ in range(HUNG):
                site.ask("hung")
            await_calls(site, HUNG * len(stuck))
            took = timed(site)
        line = f"{alone:.2f} s alone, and {took:.2f} s beside {HUNG} hung runs (within 5%)"
        checks = {line: took <= NOISE * alone}
        for name, header in ("a batch", "task,ref"), ("an evaluation", "task,expected"):
            took = behind(ring_file, header)
            line = f"{took:.2f} s behind {name} of {ROWS:,} rows (at most twice)"
            checks[line] = took <= 2 * alone
    conclude(checks)


if __name__ == "__main__":
    main()
