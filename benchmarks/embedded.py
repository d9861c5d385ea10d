"""Measure the embedded set-up from outside: `python -m benchmarks.embedded`.

Scripted neurons are served over HTTP on loopback, and `verdion batch` runs in a process of its own
with a fresh data folder. Times run from the first request to the last reply. Exits 1 on a miss.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from benchmarks.scripted import conclude, neurons

SLOW_SECONDS = 0.5


@dataclass
class Measured:
    replies: int
    seconds: float
    cpu_seconds: float
    megabytes: float
    first_record: dict[str, Any]


def measure(runs: int, delay: float = 0.0) -> Measured:
    with neurons(delay) as server, tempfile.TemporaryDirectory() as folder:
        ring, cpu_before = server.ring_file(4), []
        Path(folder, "ring.yaml").write_text(json.dumps(ring))
        Path(folder, "tasks.csv").write_text("task\n" + "".join(f"T{n}\n" for n in range(runs)))

        def verdion(*arguments: str) -> subprocess.Popen[bytes]:
            command = [str(Path(sys.executable).with_name("verdion")), *arguments]
            env = os.environ | {"VERDION_HOME": folder, "DATABASE_URL": "", "REDIS_URL": ""}
            with Path(folder, arguments[0]).open("wb") as output:
                return subprocess.Popen(command, cwd=folder, env=env, stdout=output)

        verdion("apply", "ring.yaml").wait()
        batch = verdion("batch", "bench", "tasks.csv", "--seed", "1")
        server.on_first = lambda: cpu_before.extend(psutil.Process(batch.pid).cpu_times()[:2])
        _, status, usage = os.wait4(batch.pid, 0)
        if status or not server.began:
            raise SystemExit("The batch did not finish.")
        reports = [json.loads(line) for line in Path(folder, "batch").read_text().splitlines()]
        verdion("export", reports[0]["run"]).wait()
        return Measured(
            replies=sum(report["calls"] for report in reports),
            seconds=server.ended - server.began,
            cpu_seconds=usage.ru_utime + usage.ru_stime - sum(cpu_before),
            megabytes=usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024),
            first_record=json.loads(Path(folder, "export").read_text()),
        )


def main() -> None:
    few, many, slow = measure(30), measure(300), measure(1, SLOW_SECONDS)
    rate = many.replies / many.seconds
    steps = slow.first_record["report"]["waves"]
    stretch = slow.seconds / (steps * SLOW_SECONDS)
    small, large = (1000 * each.cpu_seconds / each.replies for each in (few, many))
    checks = {
        f"{rate:.0f} replies a second over {many.replies} (at least 150)": rate >= 150,
        f"{stretch:.3f} times a critical path of {steps} waves (at most 1.1)": stretch <= 1.1,
        f"{many.megabytes:.0f} MB at 300 runs, {few.megabytes:.0f} at 30 (under 300)": (
            many.megabytes < 300
        ),
        f"{large:.2f} ms of CPU a reply at 300 runs, {small:.2f} at 30 (within 10%)": (
            large <= 1.1 * small
        ),
    }
    conclude(checks)


if __name__ == "__main__":
    main()
