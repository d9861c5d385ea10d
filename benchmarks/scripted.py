"""What the speed benchmarks share: scripted neurons on loopback, and the verdict on a target."""

from __future__ import annotations

import json
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from hashlib import blake2b
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NoReturn


def reply_to(seat: str, request: dict[str, Any], sure: bool, length: int) -> dict[str, Any]:
    """Unless `sure`, judges see the better solution on half of their ballots, and else guess."""
    if request["kind"] == "submit":
        rings = request["context"].get("planning", {}).get("rings", [])
        plan = [{"id": r["ring"], "task": "A part", "topic": r["topics"][0]} for r in rings]
        text = f"{seat} on {request['task']['text']}".ljust(length, ".")
        return {"text": text, "plan": plan}
    if request["kind"] in ("frame", "review"):
        return {"text": "A note.", "accept": True}
    if request["kind"] == "combine":
        return {"text": f"{request['solution']['text']} And more."}
    if request["kind"] == "map":
        quotes = [{"label": s["label"], "quote": s["text"][:20]} for s in request["solutions"]]
        # Every draft is a camp, so that a run has all of its steps.
        camps = [{"labels": [quote["label"]], "conclusion": quote["quote"]} for quote in quotes]
        return {"points": [{"statement": "A point.", "for": quotes}], "camps": camps}
    if request["kind"] == "revise":
        return {"action": "keep"}
    a, b = request["a"]["text"], request["b"]["text"]
    sees, coin = blake2b(f"{seat}{a}{b}".encode()).digest()[:2]
    better = blake2b(a.encode()).digest() > blake2b(b.encode()).digest()
    first = better if sure or sees % 2 else coin % 2
    return {"verdict": "a" if first else "b", "explanation": "Reasons. " * 30}


class Neurons(ThreadingHTTPServer):
    request_queue_size = 1024
    delay, sure, length = 0.0, False, 2000
    began = ended = 0.0  # the first request and the last reply
    on_first: Callable[[], None] | None = None

    def handle_error(self, *_: Any) -> None:
        """A worker that is stopped hangs up. Any other fault shows as a failed call."""

    def ring_file(self, seats: int, **neuron: object) -> dict[str, Any]:
        url, names = f"http://127.0.0.1:{self.server_port}", [f"n{n}" for n in range(seats)]
        return {
            "neurons": {name: {"kind": "http", "url": f"{url}/{name}", **neuron} for name in names},
            "rings": {"bench": {"seats": names}},
        }


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Neurons

    def do_POST(self) -> None:
        server = self.server
        if not server.began:
            server.began = time.monotonic()
            if server.on_first:
                server.on_first()
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        body = json.dumps(reply_to(self.path[1:], request, server.sure, server.length)).encode()
        time.sleep(server.delay)
        self.send_response(200)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
        server.ended = time.monotonic()

    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def neurons(delay: float = 0.0) -> Iterator[Neurons]:
    with Neurons(("127.0.0.1", 0), _Handler) as server:
        server.delay = delay
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def percentile(values: Sequence[float], percent: float) -> float:
    return sorted(values)[min(len(values) - 1, int(len(values) * percent / 100))]


def conclude(checks: dict[str, bool]) -> NoReturn:
    for line, met in checks.items():
        print("met   " if met else "MISSED", line)
    sys.exit(not all(checks.values()))
