"""How a review grows with its files: `python -m benchmarks.reviews [SCALE]`. Exits 1 on a miss.

Five scripted models review a PDF and a diff, at half size and at full size, each in a fresh
`verdion`. Their window is small, so that the files go in parts. SCALE shrinks it all for a trial.
"""

from __future__ import annotations

import json
import re
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress
from os import times
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import httpx
import psutil
from reportlab.pdfgen.canvas import Canvas

from benchmarks.installed import embedded
from benchmarks.scripted import conclude, percentile
from tests.support.installation import Installation
from tests.support.server import FakeServer

SEATS, WINDOW = [f"n{n}" for n in range(5)], 32_000
PAGES, DIFF_LINES, TABLE = 300, 5_000, 250
_LINES_A_PAGE, _LINES_A_RISK = 50, 100
# Twice the text may take this many times as much. Parts come whole, and timings are noisy.
_LINEAR = 2.3


def _reply(content: str) -> dict[str, Any]:
    return {"choices": [{"message": {"content": content}, "finish_reason": "stop"}]}


class Figures(NamedTuple):
    calls: int
    seconds: float  # of CPU
    megabytes: float
    complete: bool


def make_line(n: int, every: int = _LINES_A_RISK) -> str:
    risk = f"RISK-{n} is never checked" if n % every == every - 1 else "all is in order"
    return f"Item {n} of the schedule was looked at with care, and {risk}."


def write_pdf(path: Path, pages: int) -> int:
    canvas = Canvas(str(path))
    for page in range(pages):
        for line in range(_LINES_A_PAGE):
            canvas.drawString(50, 800 - 15 * line, make_line(page * _LINES_A_PAGE + line))
        canvas.showPage()
    canvas.save()
    return pages * _LINES_A_PAGE // _LINES_A_RISK


def write_diff(path: Path, lines: int) -> int:
    with path.open("w") as diff:
        for first in range(0, lines, 50):
            diff.write(f"--- /dev/null\n+++ b/m{first}.py\n@@ -0,0 +1,50 @@\n")
            diff.writelines(f"+# {make_line(n)}\n" for n in range(first, first + 50))
    return lines // _LINES_A_RISK


def answer(handler: Any) -> Any:
    """Find each risk that the prompt shows, pool by its number, and uphold everything."""
    body = handler.received.body
    text = "\n".join(message["content"] for message in body["messages"])
    listed = re.findall(r"^## Finding (\w+)\n.*\n.*?(RISK-\d+)", text, re.MULTILINE)
    if "You are an examiner" in text:
        verdicts = [{"id": id_, "verdict": "holds", "reason": "It is so."} for id_, _ in listed]
        return _reply(json.dumps({"verdicts": verdicts}))
    if listed:
        groups: dict[str, list[str]] = {}
        for id_, risk in listed:
            groups.setdefault(risk, []).append(id_)
        return _reply(json.dumps({"groups": [{"ids": ids} for ids in groups.values()]}))
    if "You are an editor" in text:
        return _reply("There are risks.")
    name = re.findall(r"input\.\w+", text)[0]
    found = [
        f"FINDING: {body['model']} doubts {risk}\nSEVERITY: high\n"
        f"QUOTE: {name}:{line}: {risk} is never checked\nFIX: Check it."
        for line, said in re.findall(r"^(\d+): (.*RISK-.*)", text, re.MULTILINE)
        for risk in re.findall(r"RISK-\d+", said)
    ]
    return _reply("\n".join(found) or "NO FINDINGS")


def make_ring_file(server: FakeServer) -> dict[str, Any]:
    model = {"provider": "p", "context_tokens": WINDOW, "input_price": 0, "output_price": 0}
    return {
        "providers": {"p": {"api": "openai", "base_url": server.url}},
        "neurons": {name: {"model": name, **model} for name in SEATS},
        "rings": {"review": {"seats": SEATS, "answer_form": "findings"}},
    }


def measure(server: FakeServer, name: str, write: Callable[[Path, int], int], size: int) -> Figures:
    with TemporaryDirectory() as folder, closing(Installation(Path(folder))) as verdion:
        risks = write(path := Path(folder, name), size)
        verdion.apply(make_ring_file(server))
        before, memory = sum(times()[2:4]), 0.0
        with (printed := Path(folder, "report.json")).open("w") as output:
            command = ["ask", "review", "Review this", "--file", str(path), "--json"]
            process = psutil.Popen(
                [verdion.program, *command],
                env=verdion.env,
                stdout=output,
                stderr=DEVNULL,
            )
            while process.poll() is None:
                with suppress(psutil.Error):
                    family = [process, *process.children(recursive=True)]
                    memory = max(memory, sum(each.memory_info().rss for each in family) / 1e6)
                time.sleep(0.05)
        reported = json.loads(printed.read_text())
        worked = sum(times()[2:4]) - before
    confirmed = sum(each["standing"] == "confirmed" for each in reported["findings"])
    print(
        f"{name} of {size:,}: {reported['calls']} calls, {worked:.1f} s of CPU, {memory:.0f} MB, "
        f"{confirmed} of {risks} risks confirmed"
    )
    return Figures(reported["calls"], worked, memory, confirmed == risks)


def time_table(server: FakeServer) -> tuple[int, float]:
    """Give the size of a table, and the median milliseconds that its page takes."""
    with embedded(make_ring_file(server)) as verdion, TemporaryDirectory() as folder:
        (path := Path(folder, "input.txt")).write_text(
            "\n".join(make_line(n, every=20) for n in range(20 * TABLE))
        )
        asked = verdion.commands.run("ask", "review", "Review this", "--file", path, "--json")
        reported, took = json.loads(asked.stdout), []
        with httpx.Client(cookies={"verdion_session": verdion.session}, trust_env=False) as browser:
            for _ in range(11):
                began = time.perf_counter()
                page = browser.get(f"{verdion.url}/runs/{reported['run']}/").raise_for_status()
                took.append(1000 * (time.perf_counter() - began))
    return len({*re.findall(r"doubts (RISK-\d+)", page.text)}), percentile(took[1:], 50)


def main() -> None:
    scale, checks = float(sys.argv[1]) if sys.argv[1:] else 1, {}
    with FakeServer() as server:
        server.play(answer)
        for name, write, size in (
            ("input.pdf", write_pdf, int(PAGES * scale)),
            ("input.diff", write_diff, int(DIFF_LINES * scale)),
        ):
            half, full = (measure(server, name, write, each) for each in (size // 2, size))
            checks[f"{name}: every risk is confirmed, once"] = half.complete and full.complete
            for figure in "calls", "seconds", "megabytes":
                growth = getattr(full, figure) / getattr(half, figure)
                checks[f"{name}: twice the text, {growth:.2f} times the {figure}"] = (
                    growth <= _LINEAR
                )
        shown, milliseconds = time_table(server)
    checks[f"A table of {shown} findings opens in {milliseconds:.0f} ms"] = (
        shown == TABLE and milliseconds < 200
    )
    conclude(checks)


if __name__ == "__main__":
    main()
