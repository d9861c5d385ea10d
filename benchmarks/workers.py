"""What a second worker gains: `python -m benchmarks.workers`. Exits 1 on a miss."""

from __future__ import annotations

from benchmarks.installed import await_runs, faults, installed
from benchmarks.scripted import conclude, neurons

RUNS, SECONDS, CALLS_A_WORKER = 100, 1.0, 32


def finish_backlog(workers: int) -> tuple[float, int, list[str]]:
    """The seconds from the first request to the last reply, the calls, and any errors."""
    with neurons(SECONDS) as server, installed(server.ring_file(5, max_concurrency=64)) as stack:
        stack.stop("worker")
        for number in range(RUNS):
            stack.ask("bench", f"Task {number}", seed=number)
        for _ in range(workers):
            stack.start("worker", "--calls", CALLS_A_WORKER)
        await_runs(stack)
        ((calls,),) = stack.query("SELECT COUNT(*) FROM judging_call")
        return server.ended - server.began, calls, faults(stack)


def main() -> None:
    (one, calls, errors), (two, calls_too, errors_too) = finish_backlog(1), finish_backlog(2)
    errors += errors_too
    conclude(
        {
            f"{calls:,} calls with one worker, and {calls_too:,} with two": calls == calls_too,
            f"{len(errors)} errors {errors[:3] or ''}": not errors,
            f"{one:.1f} s with one, {two:.1f} s with two: {one / two:.2f} times as fast (at least "
            "1.8)": one / two >= 1.8,
        }
    )


if __name__ == "__main__":
    main()
