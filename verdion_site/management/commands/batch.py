from __future__ import annotations

import json
import signal
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from rings.errors import BadInput
from tournaments.models import Run
from tournaments.reports import report
from verdion_site import batchfile, embedded, terminal, working
from verdion_site.batching import Batch
from verdion_site.following import tell_of_stall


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
        ring = terminal.find_team(options["team"]).ring_called(name)
        rows = batchfile.read(terminal.read_file(file, batchfile.MAX_BYTES))
        batch, ends, status = Batch(ring, rows, seed), Counter[str](), 0
        embedded.drive()
        tell_of_stall()
        # Closing the terminal interrupts a batch too, unless it runs under nohup.
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
            signal.signal(signal.SIGHUP, signal.default_int_handler)
        try:
            _tell(batch.play(), ends)
        except (KeyboardInterrupt, BrokenPipeError):
            status = terminal.INTERRUPTED
        except BadInput as error:
            terminal.say(str(error))
            status = terminal.BAD_INPUT
        if status:
            with suppress(OSError):
                _tell(batch.halt(), ends)
        tally = "".join(f", {number} {end}" for end, number in ends.most_common())
        terminal.say(f"{ends.total()} of {len(rows)} tasks{tally}")
        if batch.unstarted:
            terminal.say(f"The rows from line {batch.unstarted[0][1].line} on were not started.")
        unfinished = (
            terminal.PAUSED if ends["paused"] else terminal.OTHER_RESULT * bool(ends["cancelled"])
        )
        working.leave(status or unfinished)


def _tell(played: Iterable[Run], ends: Counter[str]) -> None:
    for run in played:
        terminal.output(json.dumps(report(run)))
        ends[run.standing] += 1
        if run.status == Run.Status.PAUSED:
            terminal.say(f"Run {run} paused. {run.cause} To go on: verdion resume {run}")
