"""How soon a large log can be searched: `python -m benchmarks.evidence`. Exits 1 on a miss.

Each size is measured in a fresh `verdion` process: read, store, index, and then the steps.
"""

from __future__ import annotations

import json
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.scripted import conclude
from tests.judging.evidence.incident import incident
from tests.judging.evidence.investigators import BUSIEST
from tests.support.installation import Installation

SIZES = (10, 30, 99.9)
STEPS = {
    "search": {"tool": "search", "query": "failed password_expired"},
    "search, not ASCII": {"tool": "search", "query": "Größe"},
    "read": {"tool": "read", "line": 90_000},
    "sql": {"tool": "sql", "query": BUSIEST},
}
MEASURE = """
import json, pathlib, time
from judging.contract import ToolCall
from judging.evidence.file_tools import use
from judging import uploads
from tournaments.files import attachments
began = time.perf_counter()
stored = uploads.store(Team.default(), None, {name!r}, pathlib.Path({name!r}).read_bytes())
use(files := attachments.manifest([stored]), ToolCall(tool="search", query="login"))
found = {{"ready": time.perf_counter() - began}}
for name, call in {steps!r}.items():
    began = time.perf_counter()
    assert "error" not in use(files, ToolCall(**call)).text
    found[name] = time.perf_counter() - began
peak = pathlib.Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
print(json.dumps(found | {{"memory": int(peak) * 1024 / 1e6}}))
"""


def measure(name: str, content: bytes) -> dict[str, float]:
    with TemporaryDirectory() as folder, closing(Installation(Path(folder))) as verdion:
        Path(folder, name).write_bytes(content)
        script = MEASURE.format(name=name, steps=STEPS)
        found = json.loads(verdion.run("shell", "-v0", "-c", script).stdout)
    steps = ", ".join(f"{step} {found[step]:.2f} s" for step in STEPS)
    size = f"{len(content) / 1e6:.0f} MB {name}"
    print(f"{size}: ready in {found['ready']:.1f} s and {found['memory']:.0f} MB; {steps}")
    return found


def main() -> None:
    small, usual, large = (measure("auth.log", incident(size).log) for size in SIZES)
    cells = incident(SIZES[1]).log.replace(b" ", b",").replace(b"Z,", b",")
    table = measure("auth.csv", b"at,process,action,user,source,result,reason\n" + cells)
    growth = large["ready"] / small["ready"] / (SIZES[-1] / SIZES[0])
    both = usual, table
    conclude(
        {
            "30 MB searchable within 10 s": all(each["ready"] <= 10 for each in both),
            "within 500 MB": all(each["memory"] <= 500 for each in both),
            "steps under a second": all(each[step] < 1 for each in both for step in STEPS),
            f"a megabyte takes {growth:.2f} times as long at 100 as at 10 (at most 1.2)": growth
            <= 1.2,
        }
    )


if __name__ == "__main__":
    main()
