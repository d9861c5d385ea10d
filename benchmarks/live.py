"""How soon watchers see a ballot, under load: `python -m benchmarks.live`. Exits 1 on a miss."""

from __future__ import annotations

import argparse
import asyncio
import json
import resource
import time
from bisect import bisect_left
from dataclasses import dataclass, field

import psutil
from websockets.asyncio.client import connect

from benchmarks.installed import await_runs, faults, installed
from benchmarks.scripted import conclude, neurons, percentile
from tests.support.waiting import wait_until
from tests.verdion_site.runtime.stack import Stack

SECONDS, TARGET = 5, 250
# The target is for this load. With another, the delay is only reported.
RUNS, WATCHERS = 100, 200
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
    ended: bool = False

    async def watch(self, stack: Stack, path: str, session: str) -> None:
        """Stays until it is cancelled. A socket that closes is an error."""
        cookie = {"cookie": f"verdion_session={session}"}
        address = f"ws://localhost:{stack.port}{path}"
        async with connect(
            address,
            origin=stack.url,
            additional_headers=cookie,
            proxy=None,
            open_timeout=120,
            ping_interval=None,
        ) as live:
            while text := await live.recv():
                self.arrived.append(time.time())
                message = json.loads(text)
                self.drawn_from.append(message.get("as_of", 0))
                self.ended = message.get("ended", False)

    def saw(self, recorded: float) -> float:
        return self.arrived[bisect_left(self.drawn_from, recorded)]


async def load(
    stack: Stack, sessions: list[str], runs: int, homes: int
) -> dict[str, list[Watcher]]:
    watchers: dict[str, list[Watcher]] = {}
    async with asyncio.TaskGroup() as group:
        sockets = []

        def watch(path: str) -> Watcher:
            sockets.append(group.create_task((one := Watcher()).watch(stack, path, sessions.pop())))
            return one

        for _ in range(homes):
            watch("/live/teams/1/")
        each = len(sessions) // runs
        for number in range(runs):
            run = await asyncio.to_thread(stack.ask, "bench", f"Task {number}", seed=number)
            watchers[run] = [watch(f"/live/runs/{run}/") for _ in range(each)]
        everyone = [one for some in watchers.values() for one in some]
        await asyncio.to_thread(await_runs, stack)
        await asyncio.to_thread(wait_until, lambda: all(one.ended for one in everyone), 300)
        for socket in sockets:
            socket.cancel()
    return watchers


def count_cpu(stack: Stack, name: str) -> float:
    return sum(sum(psutil.Process(each.pid).cpu_times()[:2]) for each in stack.processes(name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--homes", type=int, default=0, help="open this many home pages too")
    parser.add_argument("--runs", type=int, default=RUNS)
    parser.add_argument("--watchers", type=int, default=WATCHERS, help="shared among the runs")
    given = parser.parse_args()
    if not 1 <= given.runs <= given.watchers or given.watchers % given.runs:
        parser.error("--watchers is a multiple of --runs.")
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    sockets = given.watchers + given.homes
    with neurons(SECONDS) as server, installed(server.ring_file(5, max_concurrency=256)) as stack:
        stack.wait_for(stack.start("worker"))
        members = MEMBERS.format(sockets)
        sessions = stack.commands.run("shell", "-v0", "-c", members).stdout.split()
        before = {name: count_cpu(stack, name) for name in ("web", "worker")}
        watchers = asyncio.run(load(stack, sessions, given.runs, given.homes))
        cpu = [f"{name} {count_cpu(stack, name) - was:.1f} s" for name, was in before.items()]
        ballots, errors, ((at_once,),) = stack.query(BALLOTS), faults(stack), stack.query(BUSIEST)
    seen = [
        (watcher.saw(recorded.timestamp()), recorded.timestamp(), replied.timestamp())
        for run, recorded, replied in ballots
        for watcher in watchers[run]
    ]
    delays = [1000 * (saw - recorded) for saw, recorded, _ in seen]
    whole = [1000 * (saw - replied) for saw, _, replied in seen]
    print(f"{len(ballots):,} ballots in {server.ended - server.began:.0f} s")
    pushes = sum(len(one.arrived) for some in watchers.values() for one in some)
    print(f"{pushes:,} pushes. Processor time: {', '.join(cpu)}")
    for name, values in ("its recording", delays), ("the neuron's reply", whole):
        print(f"From {name}:", *(f"p{p} {percentile(values, p):.0f} ms" for p in (50, 95, 99, 100)))
    p95 = percentile(delays, 95)
    checks = {
        f"{at_once} runs at once, and {sockets:,} sockets": at_once == given.runs,
        f"{len(errors)} errors {errors[:3] or ''}": not errors,
    }
    if (given.runs, given.watchers) == (RUNS, WATCHERS):
        words = f"{p95:.0f} ms at p95 from a recorded ballot to its watcher (under {TARGET})"
        checks[words] = p95 < TARGET
    conclude(checks)


if __name__ == "__main__":
    main()
