"""One team's run beside another's large write: `python -m benchmarks.teams`. Exits 1 on a miss."""

from __future__ import annotations

from statistics import median

from benchmarks.installed import await_runs, faults, installed
from benchmarks.scripted import conclude, neurons
from tests.support.waiting import wait_until
from tests.verdion_site.runtime.stack import Stack

CHILDREN, LOG_MEGABYTES, SECONDS, TIMES = 500, 100, 0.5, 3
# Each says "go" once it is loaded, and then waits for the other team's run to be under way.
_OPENING = """
import time
team = Team.objects.get(name="other")
{prepare}
print("go", flush=True)
time.sleep(0.5)
began = time.monotonic()
{write}
print(time.monotonic() - began)
"""
_DELETE = _OPENING.format(
    prepare="from tournaments.actions.deletion import delete_run\n"
    "run = team.run_set.filter(parent=None).first()",
    write="delete_run(run)",
)
_UPLOAD = _OPENING.format(
    prepare="from judging.uploads import store\n"
    f"log = b''.join(b'%09d %039d\\n' % (n, n**4) for n in range({LOG_MEGABYTES * 20_000}))",
    write="store(team, None, 'large.log', log)",
)


def timed_run(stack: Stack) -> float:
    run = stack.ask("bench")
    ended = "SELECT ended_at - started_at FROM tournaments_run WHERE code = %s AND result != ''"
    ((took,),) = wait_until(lambda: stack.query(ended, run), 120, every=1)
    return float(took.total_seconds())


def beside(stack: Stack, script: str) -> tuple[float, float]:
    """The seconds of the run, and of the write that went on meanwhile."""
    writer = stack.commands.start("shell", "-v0", "-c", script)
    assert writer.stdout.readline() == "go\n", writer.stderr.read()
    took = timed_run(stack)
    wrote, errors = writer.communicate()
    assert writer.returncode == 0, errors
    return took, float(wrote)


def main() -> None:
    with neurons() as server, installed(server.ring_file(4, max_concurrency=64)) as stack:
        stack.commands.run("shell", "-c", "Team.objects.create(name='other')")
        ring_file = stack.commands.write("other.yaml", server.ring_file(3, max_concurrency=64))
        stack.commands.run("apply", ring_file, "--team", "other")
        rows = "".join(f"Task {n},Top,Low,a\n" for n in range(CHILDREN))
        pairs = stack.commands.write("pairs.csv", f"task,a,b,better\n{rows}")
        for _ in range(TIMES):
            stack.commands.run("calibrate", "bench", pairs, "--team", "other")
        await_runs(stack)
        server.delay = SECONDS
        alone = median(timed_run(stack) for _ in range(TIMES))
        checks = {}
        for name, script in (
            (f"deleting a run with {CHILDREN} children", _DELETE),
            (f"uploading {LOG_MEGABYTES} MB", _UPLOAD),
        ):
            pairs_of_times = [beside(stack, script) for _ in range(TIMES)]
            took, wrote = map(median, zip(*pairs_of_times, strict=True))
            line = f"{alone:.2f} s alone, and {took:.2f} s beside {name} ({wrote:.1f} s)"
            checks[f"{line}: {took / alone - 1:+.1%} (under 10%)"] = took / alone < 1.1
        errors = faults(stack)
    conclude(checks | {f"{len(errors)} errors {errors[:3] or ''}": not errors})


if __name__ == "__main__":
    main()
