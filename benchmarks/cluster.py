"""What a Cluster costs as it grows: `python -m benchmarks.cluster`. Exits 1 on a miss.

Each member is a Ring of four neurons with one subtask. The first also plans and combines.
"""

from __future__ import annotations

import json
from contextlib import closing
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.scripted import conclude, neurons
from tests.support.installation import Installation

SIZES, SECONDS, SEEDS = (3, 6, 12), 0.5, range(3)


def measure(size: int) -> list[dict[str, Any]]:
    with neurons(SECONDS) as server, TemporaryDirectory() as folder:
        server.sure = True
        names = list((document := server.ring_file(4 * size))["neurons"])
        document["rings"] = {f"r{n}": {"seats": names[4 * n : 4 * n + 4]} for n in range(size)}
        members = [{"ring": ring, "topics": [ring]} for ring in document["rings"]]
        document["clusters"] = {"all": {"planner": "r0", "synthesis": "r0", "members": members}}
        with closing(Installation(Path(folder))) as verdion:
            verdion.apply(document)
            runs = [verdion.report("ask", "all", "Task", "--seed", seed)["run"] for seed in SEEDS]
            return [json.loads(verdion.run("export", run).stdout) for run in runs]


def span(record: dict[str, Any]) -> tuple[float, float]:
    start, end = (datetime.fromisoformat(record[name]) for name in ("started_at", "ended_at"))
    return start.timestamp(), end.timestamp()


def main() -> None:
    calls, checks = {}, {}
    for size in SIZES:
        records = measure(size)
        calls[size] = sum(record["report"]["calls"] for record in records) / len(records)
        spans = [span(records[0]["children"][f"{n + 1}/1"]) for n in range(size)]
        at_once = max(sum(start <= moment < end for start, end in spans) for moment, _ in spans)
        start, end = span(records[0])
        line = f"{4 * size} neurons: {calls[size]:.0f} calls, {end - start:.0f} s"
        checks[f"{line}, {at_once} of {size} subtasks at once"] = at_once == size
    first, second = ((calls[b] - calls[a]) / (b - a) for a, b in pairwise(SIZES))
    line = f"{first:.1f} calls for each Ring added at first, and then {second:.1f} (within 10%)"
    conclude(checks | {line: abs(second / first - 1) <= 0.1})


if __name__ == "__main__":
    main()
