"""The production set-up for a benchmark: the tests' stack, with an owner and a Ring."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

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
