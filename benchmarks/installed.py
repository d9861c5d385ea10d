"""Verdion set up for a benchmark, as in production or embedded, with an owner and a Ring."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx

from tests.support.installation import Installation
from tests.support.waiting import wait_until
from tests.verdion_site.runtime.stack import Stack


@contextmanager
def installed(ring_file: dict[str, Any]) -> Iterator[Stack]:
    with TemporaryDirectory() as folder, closing(Stack(Path(folder))) as stack:
        stack.up()
        stack.sign_up()
        stack.commands.apply(ring_file)
        yield stack


def await_runs(stack: Stack) -> None:
    running = "SELECT 1 FROM tournaments_run WHERE status = 'running' LIMIT 1"
    wait_until(lambda: not stack.query(running), 1800, every=1)


def faults(stack: Stack) -> list[str]:
    logged = [line["message"] for line in stack.log_lines() if line["level"] != "INFO"]
    stored = stack.query(
        "SELECT failure FROM judging_call WHERE failure != '' OR attempt > 1 "
        "UNION ALL SELECT status FROM tournaments_run WHERE status != 'finished'"
    )
    return [*logged, *(fault for (fault,) in stored)]


_MEMBER = """
from django.test import Client
from rings.security.api_tokens import make_token
user = User.objects.create_superuser("owner@example.com", None)
(browser := Client()).force_login(user)
print(make_token(user.membership_set.get(), "Benchmark"), browser.session.session_key)
"""


class Embedded:
    """`verdion serve` on a fresh data folder, and an owner who asks it."""

    def __init__(self, commands: Installation) -> None:
        self.commands = commands
        token, self.session = commands.run("shell", "-v0", "-c", _MEMBER).stdout.split()
        self.url = commands.serve().url
        bearer = {"authorization": f"Bearer {token}"}
        self.api = httpx.Client(base_url=f"{self.url}/api/v1", headers=bearer, trust_env=False)

    def ask(self, ring: str) -> str:
        asked = self.api.post("/runs", json={"ring": ring, "task": "A task", "seed": 1}, timeout=60)
        return str(asked.raise_for_status().json()["run"])

    def seconds_of(self, run: str) -> float:
        took = f"""SELECT 86400 * (julianday(ended_at) - julianday(started_at))
            FROM tournaments_run WHERE code = '{run}' AND status = 'finished'"""
        return float(wait_until(lambda: self.commands.query(took), 600, every=0.5)[0][0])


@contextmanager
def embedded(ring_file: dict[str, Any]) -> Iterator[Embedded]:
    with TemporaryDirectory() as folder, closing(Installation(Path(folder))) as commands:
        commands.apply(ring_file)
        yield Embedded(commands)
