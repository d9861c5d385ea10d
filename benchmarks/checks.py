"""What a check costs, and what it gains: `python -m benchmarks.checks [FILE]`. Exits 1 on a miss.

FILE has recorded code, a task on each line: its `id`, its `task`, its `examples` as asserts, and
`candidates` [{text, passes_examples, right}], with the same authors in the same order on each.
"""

from __future__ import annotations

import json
import os
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.scripted import conclude, percentile
from tests.support.installation import Installation
from tests.support.panel import SEATS, Panel
from tests.support.server import FakeServer

SOLUTION = """Sort, and take the middle.

```python
def median(xs: list[float]) -> float:
    ordered = sorted(xs)
    return (ordered[len(xs) // 2] + ordered[(len(xs) - 1) // 2]) / 2
```
"""
# Every other check fails, since a failure takes a longer path.
MEASURE = """
import json, time, psutil
from judging.checks.outcomes import outcome
me, seconds, marks = psutil.Process(), [], []
for n in range(1, {times} + 1):
    began = time.perf_counter()
    found = outcome(f"assert median(list(range({{2 * n + 1}}))) == {{n + n % 2}}", {text!r}, None)
    seconds.append(time.perf_counter() - began)
    assert found.check == ("failed" if n % 2 else "passed"), found
    if n in ({times} // 10, {times}):
        marks.append([me.memory_info().rss / 1e6, me.num_fds(), len(me.children(recursive=True))])
print(json.dumps([seconds, marks]))
"""


def cost(verdion: Installation, sandbox: str, times: int) -> dict[str, bool]:
    verdion.env["VERDION_SANDBOX"] = sandbox
    process = verdion.start("shell", "-v0", "-c", MEASURE.format(times=times, text=SOLUTION))
    out, errors = process.communicate()
    assert not process.returncode, errors
    seconds, (early, late) = json.loads(out)
    median, slow = (1000 * percentile(seconds, each) for each in (50, 95))
    print(
        f"{sandbox}: {times:,} checks, median {median:.0f} ms, p95 {slow:.0f} ms, at a load of "
        f"{os.getloadavg()[0]:.1f} on {os.cpu_count()} cores. Megabytes, open files and processes "
        f"after a tenth: {early}, and at the end: {late}"
    )
    return {
        "a check takes under 100 ms at the median": median < 100,
        "memory grows by under 1 MB, and nothing stays open": late[0] - early[0] < 1
        and late[1:] == early[1:],
    }


def gain(verdion: Installation, path: Path) -> dict[str, bool]:
    """Authors give their recorded code, also when it goes back. No judge can tell two apart."""
    rows = {f"{r['id']}\n{r['task']}": r for r in map(json.loads, path.read_bytes().splitlines())}

    def recorded(seat: str, request: dict[str, Any]) -> dict[str, Any]:
        return {"text": rows[request["task"]["text"]]["candidates"][SEATS.index(seat)]["text"]}

    with FakeServer() as server:
        panel = Panel(server)
        panel.on("submit", recorded)
        panel.on("judge", {"verdict": "tie", "same": True})
        verdion.apply(panel.ring_file())
        tasks = verdion.write(
            "tasks.json", [{"task": t, "check": rows[t]["examples"]} for t in rows]
        )
        lines, _ = verdion.start("batch", "panel", tasks, "--seed", "1").communicate()
    outcomes, out = Counter[tuple[bool, str]](), []
    for row, report in zip(rows.values(), map(json.loads, lines.splitlines()), strict=True):
        by_seat = dict(zip(SEATS, row["candidates"], strict=True))
        outcomes.update(
            (by_seat[c["author"]]["passes_examples"], c["check"]) for c in report["checks"]
        )
        if won := report["solution"]:
            out.append(by_seat[won["author"]] | {"check": won["check"]})
    right, answered = sum(each["right"] for each in out) / len(out), len(out) / len(rows)
    best = max(
        sum(row["candidates"][n]["right"] for row in rows.values()) for n in range(len(SEATS))
    )
    failing = [each["check"] for each in out if not each["passes_examples"]]
    print(f"Right in {right:.1%} of {answered:.1%}. The best author alone: {best / len(rows):.1%}.")
    for (passes, check), number in sorted(outcomes.items()):
        print(f"Recorded as {'passing' if passes else 'failing'}, and here {check}: {number}")
    return {
        "right in at least 89% of at least 93%": right >= 0.89 and answered >= 0.93,
        f"at most 3 failing solutions go out, each as not_run: {failing}": len(failing) <= 3
        and set(failing) <= {"not_run"},
    }


def main() -> None:
    with TemporaryDirectory() as folder, closing(Installation(Path(folder))) as verdion:
        if sys.argv[1:]:
            conclude(gain(verdion, Path(sys.argv[1])))
        targets = cost(verdion, "monty", 1000)
        cost(verdion, "bubblewrap", 50)
        conclude(targets)


if __name__ == "__main__":
    main()
