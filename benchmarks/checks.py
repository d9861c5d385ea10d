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
PLAIN = "assert median([3, 1, 2]) == 2\nassert median([4, 1, 3, 2]) == 2.5"
PYTEST = """import pytest

@pytest.mark.parametrize(("xs", "middle"), [([1], 1), ([3, 1, 2], 2), ([4, 1, 3, 2], 2.5)])
def test_median(xs, middle):
    assert median(xs) == pytest.approx(middle)

def test_nothing():
    with pytest.raises(IndexError):
        median([])
"""
# Every other solution is wrong, since a failure takes a longer path.
MEASURE = """
import json, time, psutil
from judging import sandbox
from judging.checks.outcomes import outcome
sandbox.run("")
me, seconds, marks = psutil.Process(), [], []
for n in range(1, {times} + 1):
    text = {text!r}.replace("/ 2\\n", "/ 3\\n" if n % 2 else "/ 2\\n")
    began = time.perf_counter()
    found = outcome({check!r}, text, None)
    seconds.append(time.perf_counter() - began)
    assert found.check == ("failed" if n % 2 else "passed"), found
    if n in ({times} // 10, {times}):
        all_ = [me, *me.children(recursive=True)]
        megabytes = round(sum(each.memory_info().rss for each in all_) / 1e6, 1)
        marks.append([megabytes, sum(each.num_fds() for each in all_), len(all_)])
print(json.dumps([seconds, marks]))
"""


def cost(verdion: Installation, sandbox: str, check: str, times: int) -> tuple[float, bool]:
    """The median in milliseconds, and whether Verdion and its sandbox kept their size."""
    verdion.env["VERDION_SANDBOX"] = sandbox
    script = MEASURE.format(times=times, text=SOLUTION, check=check)
    process = verdion.start("shell", "-v0", "-c", script)
    out, errors = process.communicate()
    assert not process.returncode, errors
    seconds, (early, late) = json.loads(out)
    median, slow = (1000 * percentile(seconds, each) for each in (50, 95))
    print(
        f"{sandbox}, {'plain' if check == PLAIN else 'pytest'}: {times:,} checks, median "
        f"{median:.0f} ms, p95 {slow:.0f} ms, at a load of {os.getloadavg()[0]:.1f} on "
        f"{os.cpu_count()} cores. Megabytes, open files and processes after a tenth: {early}, "
        f"and at the end: {late}"
    )
    return median, late[0] - early[0] < 1 and late[1:] == early[1:]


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
    print(f"Solutions that were recorded as failing, and went out: {len(failing)}")
    print(f"Right in {right:.1%} of {answered:.1%}. The best author alone: {best / len(rows):.1%}.")
    for (passes, check), number in sorted(outcomes.items()):
        print(f"Recorded as {'passing' if passes else 'failing'}, and here {check}: {number}")
    return {
        "right in at least 89% of at least 93%": right >= 0.89 and answered >= 0.93,
        "no solution is not_run": not any(check == "not_run" for _, check in outcomes),
    }


def main() -> None:
    with TemporaryDirectory() as folder, closing(Installation(Path(folder))) as verdion:
        if sys.argv[1:]:
            conclude(gain(verdion, Path(sys.argv[1])))
        plain, steady = cost(verdion, "webassembly", PLAIN, 1000)
        with_pytest, _ = cost(verdion, "webassembly", PYTEST, 100)
        cost(verdion, "bubblewrap", PLAIN, 20)
        conclude(
            {
                "a plain check takes under 50 ms at the median": plain < 50,
                "a pytest file takes under 300 ms at the median": with_pytest < 300,
                "memory grows by under 1 MB, and nothing stays open": steady,
            }
        )


if __name__ == "__main__":
    main()
