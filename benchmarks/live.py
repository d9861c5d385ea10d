"""How soon watchers see a ballot, under load: `python -m benchmarks.live`. Exits 1 on a miss."""

from __future__ import annotations

import argparse
import asyncio
import json
import time
from bisect import bisect_left
from dataclasses import dataclass, field

from websockets.asyncio.client import connect

from benchmarks.installed import await_runs, faults, installed
from benchmarks.scripted import conclude, neurons, percentile
from tests.verdion_site.runtime.stack import Stack

RUNS, WATCHERS, SECONDS = 100, 2, 5
# Every socket is another member's, so none can borrow another's access check.
MEMBERS = """
from django.test import Client
for n in range({}):
    user = User.objects.create_user(f"member{{n}}@example.com")
    Membership.objects.create(user=user, team=Team.default())
    (browser := Client()).force_login(user)
    print(browser.session.session_key)
"""
BALLOTS = """SELECT code, since, call.ended_at FROM tournaments_assignment owed
    JOIN tournaments_run run ON run.id = run_id JOIN judging_call call ON assignment_id = owed.id
    WHERE work = 'judge'"""
BUSIEST = """SELECT MAX((SELECT COUNT(*) FROM tournaments_run b
    WHERE a.started_at >= b.started_at AND a.started_at < b.ended_at)) FROM tournaments_run a"""


@dataclass
class Watcher:
    drawn_from: list[float] = field(default_factory=list)  # the run's last change, by each message
    arrived: list[float] = field(default_factory=list)

    async def watch(self, stack: Stack, path: str, session: str) -> None:
        """Stays until it is cancelled. A socket that closes is an error."""
        cookie = {"cookie": f"verdion_session={session}"}
        address = f"ws://localhost:{stack.port}{path}"
        async with connect(
            address, origin=stack.url, additional_headers=cookie, proxy=None
        ) as live:
            while text := await live.recv():
                self.arrived.append(time.time())
                self.drawn_from.append(json.loads(text).get("as_of", 0))

    def saw(self, recorded: float) -> float:
        return self.arrived[bisect_left(self.drawn_from, recorded)]


async def load(stack: Stack, sessions: list[str], homes: int) -> dict[str, list[Watcher]]:
    watchers: dict[str, list[Watcher]] = {}
    async with asyncio.TaskGroup() as group:
        sockets = []

        def watch(path: str) -> Watcher:
            sockets.append(group.create_task((one := Watcher()).watch(stack, path, sessions.pop())))
            return one

        for _ in range(homes):
            watch("/live/teams/1/")
        for number in range(RUNS):
            run = await asyncio.to_thread(stack.ask, "bench", f"Task {number}", seed=number)
            watchers[run] = [watch(f"/live/runs/{run}/") for _ in range(WATCHERS)]
        await asyncio.to_thread(await_runs, stack)
        await asyncio.sleep(3)
        for socket in sockets:
            socket.cancel()
    return watchers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--homes", type=int, default=0, help="open this many home pages too")
    homes = parser.parse_args().homes
    with neurons(SECONDS) as server, installed(server.ring_file(5, max_concurrency=256)) as stack:
        stack.wait_for(stack.start("worker"))
        members = MEMBERS.format(RUNS * WATCHERS + homes)
        sessions = stack.commands.run("shell", "-v0", "-c", members).stdout.split()
        watchers = asyncio.run(load(stack, sessions, homes))
        ballots, errors, ((at_once,),) = stack.query(BALLOTS), faults(stack), stack.query(BUSIEST)
    seen = [
        (watcher.saw(recorded.timestamp()), recorded.timestamp(), replied.timestamp())
        for run, recorded, replied in ballots
        for watcher in watchers[run]
    ]
    delays = [1000 * (saw - recorded) for saw, recorded, _ in seen]
    whole = [1000 * (saw - replied) for saw, _, replied in seen]
    print(f"{len(ballots):,} ballots in {server.ended - server.began:.0f} s")
    for name, values in ("its recording", delays), ("the neuron's reply", whole):
        print(f"From {name}:", *(f"p{p} {percentile(values, p):.0f} ms" for p in (50, 95, 99, 100)))
    p95 = percentile(delays, 95)
    conclude(
        {
            f"{at_once} runs at once, and {RUNS * WATCHERS + homes} sockets": at_once == RUNS,
            f"{len(errors)} errors {errors[:3] or ''}": not errors,
            f"{p95:.0f} ms at p95 from a recorded ballot to its watcher (at most 500)": p95 <= 500,
        }
    )


if __name__ == "__main__":
    main()
