"""Pages as history grows: `python -m benchmarks.pages`. Exits 1 on a miss.

A few runs are really played. The rest are copies of them, with their replies and rounds.
"""

from __future__ import annotations

import json
import random
import time

import httpx

from benchmarks.installed import await_runs, installed
from benchmarks.scripted import conclude, neurons, percentile
from tests.verdion_site.runtime.stack import OWNER, Stack

PLAYED, SIZES, REQUESTS = 50, (1_000, 10_000), 200
COUNT_QUERIES = """
import json
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
(browser := Client(headers={{"host": "localhost"}})).force_login(User.objects.get(email={!r}))
counts = []
for path in {!r}:
    with CaptureQueriesContext(connection) as queries:
        assert browser.get(path).status_code == 200
    counts.append(len(queries))
print(json.dumps(counts))
"""


def grow(stack: Stack, size: int) -> None:
    ((have,),) = stack.query("SELECT COUNT(*) FROM tournaments_run WHERE status = 'finished'")
    copies = f"generate_series({have // PLAYED}, {size // PLAYED - 1}) copy"
    # Far above any id that the database hands out here.
    shifted = "{} + copy * 1000000".format
    run = {"id": shifted("id"), "task_id": shifted("task_id"), "code": "code || copy"}
    part = {"id": shifted("id"), "run_id": shifted("run_id")}
    tables = {
        "task": ("id", {"id": shifted("id")}),
        "run": ("id", run | {"changed_at": "changed_at - interval '1 day'"}),
        "round": ("run_id", part),
        "assignment": ("run_id", part),
    }
    for name, (played, changes) in tables.items():
        table = f"tournaments_{name}"
        listing = "SELECT column_name FROM information_schema.columns WHERE table_name = %s"
        columns = [column for (column,) in stack.query(listing, table)]
        stack.query(
            f"INSERT INTO {table} ({', '.join(map(json.dumps, columns))}) "
            f"SELECT {', '.join(changes.get(each, json.dumps(each)) for each in columns)} "
            f"FROM {copies}, {table} WHERE {played} <= {PLAYED}"
        )
    stack.query("VACUUM ANALYZE")  # as PostgreSQL would have, over the months
    stack.query("CHECKPOINT")


def measure(stack: Stack, unended: str) -> dict[str, tuple[float, int]]:
    """For each page, its time at p95 in milliseconds, and its queries."""
    stored = stack.query("SELECT code, result FROM tournaments_run ORDER BY id")
    pages = {
        "Home": ["/"],
        "Home, page 40": ["/?page=40"],
        "Home, filtered": ["/?ring=bench&result=consensus&grade=likely"],
        "Home, searched": ["/?q=task+7"],
        "A Consensus": [f"/runs/{code}/" for code, result in stored if result == "consensus"],
        "A Rejection": [f"/runs/{code}/" for code, result in stored if result == "rejection"],
        "A run under way": [f"/runs/{unended}/"],
    }
    counting = COUNT_QUERIES.format(OWNER, [paths[-1] for paths in pages.values()])
    counts = json.loads(stack.commands.run("shell", "-v0", "-c", counting).stdout)
    dice, cookies = random.Random(0), {"verdion_session": stack.session}
    with httpx.Client(base_url=stack.url, cookies=cookies, trust_env=False) as browser:

        def milliseconds(path: str) -> float:
            began = time.perf_counter()
            browser.get(path).raise_for_status()
            return 1000 * (time.perf_counter() - began)

        return {
            name: (percentile([milliseconds(dice.choice(paths)) for _ in range(REQUESTS)], 95), n)
            for (name, paths), n in zip(pages.items(), counts, strict=True)
        }


def main() -> None:
    with neurons() as server, installed(server.ring_file(5)) as stack:
        for number in range(PLAYED):
            stack.ask("bench", f"Task {number}. " + "Some background. " * 60, seed=number)
        await_runs(stack)
        unended = stack.ask("bench", budget_calls=30)
        await_runs(stack)
        found = []
        for size in SIZES:
            grow(stack, size)
            found.append(measure(stack, unended))
    checks = {}
    for name, (few, queries) in found[0].items():
        many, queries_too = found[1][name]
        line = (
            f"{name}: {few:.0f} ms and {queries} queries at {SIZES[0]:,} runs, {many:.0f} ms and "
            f"{queries_too} at {SIZES[1]:,}"
        )
        if name == "Home, searched":  # It reads every task, so it has no such target.
            print("      ", line)
        else:
            checks[f"{line} (within 100 ms)"] = max(few, many) <= 100 and queries == queries_too
    conclude(checks)


if __name__ == "__main__":
    main()
