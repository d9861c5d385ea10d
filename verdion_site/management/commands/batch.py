from __future__ import annotations

import json
import time
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from rings.errors import BadInput
from rings.models import Ring
from rings.writing import writing
from tournaments import drivers, runs
from tournaments.models import Run
from tournaments.reports import report
from verdion_site import batchfile, embedded, terminal
from verdion_site.following import POLL_SECONDS

# Runs under way at once. A window keeps a run's cost the same however long the file is.
WINDOW = 100


class Command(terminal.VerdionCommand):
    help = (
        "Put many tasks to a Ring, side by side, and print one report a line in the file's order. "
        "Exits 0 if every run finished, 4 if any paused."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="the Ring")
        parser.add_argument(
            "file", type=Path, help="JSON Lines or CSV: task, and ref, criteria, answer_form"
        )
        parser.add_argument("--seed", type=int, help="the first task's seed; each next is one more")
        terminal.add_team(parser)

    def handle(self, *, name: str, file: Path, seed: int | None, **options: Any) -> None:
        ring = terminal.find_ring(terminal.find_team(options["team"]), name)
        rows = batchfile.read(terminal.read_file(file, batchfile.MAX_BYTES))
        _check(ring, rows, seed)
        embedded.start()
        ends: Counter[str] = Counter()
        unreported: deque[int] = deque()
        status = 0
        try:
            _tell(_play(ring, rows, seed, unreported), ends)
        except (KeyboardInterrupt, BrokenPipeError):
            status = terminal.INTERRUPTED
        except BadInput as error:
            terminal.say(str(error))
            status = terminal.BAD_INPUT
        if status:
            _halt()
            with suppress(BrokenPipeError):
                _tell((Run.objects.get(pk=pk) for pk in unreported), ends)
        tally = "".join(f", {number} {end}" for end, number in ends.most_common())
        terminal.say(f"{ends.total()} of {len(rows)} tasks{tally}")
        unfinished = (
            terminal.PAUSED if ends["paused"] else terminal.OTHER_RESULT * bool(ends["cancelled"])
        )
        embedded.leave(status or unfinished)


def _check(ring: Ring, rows: Sequence[batchfile.Row], seed: int | None) -> None:
    """Before anything is spent."""
    seats = ring.seating()
    runs.spec_of(ring, seats, abs(seed or 0) + len(rows))
    for row in rows:
        try:
            runs.check_task(row.as_task(), seats)
        except BadInput as error:
            raise BadInput(f"Line {row.line}: {error}") from None


def _tell(played: Iterable[Run], ends: Counter[str]) -> None:
    for run in played:
        print(json.dumps(report(run)), flush=True)
        ends[run.standing] += 1
        if run.status == Run.Status.PAUSED:
            terminal.say(f"Run {run} paused. {run.cause} To go on: verdion resume {run}")


def _halt() -> None:
    """A server would otherwise take these runs up, and go on spending."""
    with writing():
        for run in Run.objects.filter(driver=drivers.current(), status=Run.Status.RUNNING):
            (runs.pause_run if run.calls else runs.cancel_run)(run)


def _play(
    ring: Ring, rows: Sequence[batchfile.Row], seed: int | None, unreported: deque[int]
) -> Iterator[Run]:
    starts = (
        runs.start_run(ring, row.as_task(), ref=row.ref, seed=None if seed is None else seed + n)
        for n, row in enumerate(rows)
    )
    running: set[int] = set()
    while True:
        for run in islice(starts, WINDOW - len(running)):
            unreported.append(run.pk)
            running.add(run.pk)
        if not unreported:
            return
        time.sleep(POLL_SECONDS)
        window = Run.objects.filter(pk__in=running, status=Run.Status.RUNNING)
        running = set(window.values_list("pk", flat=True))
        while unreported and unreported[0] not in running:
            yield Run.objects.get(pk=unreported.popleft())
