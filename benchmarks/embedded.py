"""Measure the embedded set-up from outside: `python benchmarks/embedded.py`.

Scripted neurons are served over HTTP on loopback, and `verdion batch` runs in a process of its own
with a fresh data folder. Times run from the first request to the last reply. Exits 1 on a miss.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from hashlib import blake2b
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import psutil

from tournaments.protocol import Spec, play
from tournaments.protocol.replies import Reply, load_reply

SEATS = [f"n{number}" for number in range(4)]
SOLUTION_LENGTH = 2000
SLOW_SECONDS = 0.5


def reply_to(seat: str, request: dict[str, Any]) -> dict[str, Any]:
    """Judges see which solution is better on half of their ballots, and guess on the rest."""
    if request["kind"] == "submit":
        return {"text": f"{seat} on {request['task']['text']}".ljust(SOLUTION_LENGTH, ".")}
    if request["kind"] == "revise":
        return {"action": "keep"}
    a, b = request["a"]["text"], request["b"]["text"]
    sees, coin = blake2b(f"{seat}{a}{b}".encode()).digest()[:2]
    first = blake2b(a.encode()).digest() > blake2b(b.encode()).digest() if sees % 2 else coin % 2
    return {"verdict": "a" if first else "b", "explanation": "Reasons. " * 30}


class Neurons(ThreadingHTTPServer):
    request_queue_size = 256
    delay = 0.0
    worker: psutil.Process
    began: tuple[float, float] | None = None  # the time, and the worker's CPU seconds
    ended = 0.0


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Neurons

    def do_POST(self) -> None:
        server = self.server
        server.began = server.began or (time.monotonic(), sum(server.worker.cpu_times()[:2]))
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        body = json.dumps(reply_to(self.path[1:], request)).encode()
        time.sleep(server.delay)
        self.send_response(200)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
        server.ended = time.monotonic()

    def log_message(self, *_: Any) -> None:
        pass


@dataclass
class Measured:
    replies: int
    seconds: float
    cpu_seconds: float
    megabytes: float
    first_record: dict[str, Any]


def measure(runs: int, delay: float = 0.0) -> Measured:
    with Neurons(("127.0.0.1", 0), Handler) as server, tempfile.TemporaryDirectory() as folder:
        server.delay = delay
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        ring = {
            "neurons": {seat: {"kind": "http", "url": f"{url}/{seat}"} for seat in SEATS},
            "rings": {"bench": {"seats": SEATS}},
        }
        Path(folder, "ring.yaml").write_text(json.dumps(ring))
        Path(folder, "tasks.csv").write_text("task\n" + "".join(f"T{n}\n" for n in range(runs)))

        def verdion(*arguments: str) -> subprocess.Popen[bytes]:
            command = [str(Path(sys.executable).with_name("verdion")), *arguments]
            env = os.environ | {"VERDION_HOME": folder}
            with Path(folder, arguments[0]).open("wb") as output:
                return subprocess.Popen(command, cwd=folder, env=env, stdout=output)

        verdion("apply", "ring.yaml").wait()
        batch = verdion("batch", "bench", "tasks.csv", "--seed", "1")
        server.worker = psutil.Process(batch.pid)
        _, status, usage = os.wait4(batch.pid, 0)
        server.shutdown()
        if status or not server.began:
            raise SystemExit("The batch did not finish.")
        reports = [json.loads(line) for line in Path(folder, "batch").read_text().splitlines()]
        verdion("export", reports[0]["run"]).wait()
        return Measured(
            replies=sum(report["calls"] for report in reports),
            seconds=server.ended - server.began[0],
            cpu_seconds=usage.ru_utime + usage.ru_stime - server.began[1],
            megabytes=usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024),
            first_record=json.loads(Path(folder, "export").read_text()),
        )


def critical_path(record: dict[str, Any]) -> int:
    """The calls that must follow one another, if all that the centre wants is asked at once."""
    spec, steps = Spec.model_validate(record["spec"]), 0
    replies: dict[str, Reply] = {}
    while wanted := play(spec, replies).wanted:
        replies |= {want.key: load_reply(want.key, record["replies"][want.key]) for want in wanted}
        steps += 1
    return steps


def main() -> None:
    few, many, slow = measure(30), measure(300), measure(1, SLOW_SECONDS)
    rate = many.replies / many.seconds
    steps = critical_path(slow.first_record)
    stretch = slow.seconds / (steps * SLOW_SECONDS)
    small, large = (1000 * each.cpu_seconds / each.replies for each in (few, many))
    checks = {
        f"{rate:.0f} replies a second over {many.replies} (at least 150)": rate >= 150,
        f"{stretch:.3f} times a critical path of {steps} calls (at most 1.1)": stretch <= 1.1,
        f"{many.megabytes:.0f} MB at 300 runs, {few.megabytes:.0f} at 30 (under 300)": (
            many.megabytes < 300
        ),
        f"{large:.2f} ms of CPU a reply at 300 runs, {small:.2f} at 30 (within 10%)": (
            large <= 1.1 * small
        ),
    }
    for line, met in checks.items():
        print("met   " if met else "MISSED", line)
    sys.exit(not all(checks.values()))


if __name__ == "__main__":
    main()
