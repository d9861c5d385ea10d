from __future__ import annotations

import json
import signal
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from django.core.management.base import CommandParser

from rings.errors import BadInput
from tournaments.kinds.evaluation import start_evaluation
from tournaments.models import Run
from tournaments.reports.marks import describe_mark
from tournaments.reports.report import in_words, report
from tournaments.reports.sentences import count
from verdion_site.cli import batches, exit_status, terminal
from verdion_site.cli.asking import tell_of_prices
from verdion_site.cli.batches import Batch
from verdion_site.cli.run_progress import leave, status_of, tell, tell_of_stall, watch
from verdion_site.runtime import embedded, worker_process


class Command(terminal.VerdionCommand):
    help = (
        "Put many tasks to a Ring, side by side, and print one report a line in the file's order. "
        "With `expected` or `expected_check`, it also sets the Ring beside its neurons alone. "
        "Exits 0 if every run finished, 4 if any paused."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="the Ring, Stack or Cluster")
        parser.add_argument(
            "file",
            type=Path,
            help="JSON Lines, CSV or xlsx: task, and ref, criteria, answer_form, options, depth, "
            "check, hide_check, tolerance, expected, expected_check, expected_findings",
        )
        parser.add_argument("--seed", type=int, help="the first task's seed; each next is one more")
        terminal.add_depth(parser)
        terminal.add_team(parser)

    def handle(self, *, name: str, file: Path, seed: int | None, **options: Any) -> None:
        ring = terminal.find_team(options["team"]).called(name)
        rows = terminal.read_rows(file, batches.read)
        # Closing the terminal interrupts a batch too, unless it runs under nohup.
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
            signal.signal(signal.SIGHUP, signal.default_int_handler)
        if any(row.is_scored for row in rows):
            _evaluate(start_evaluation(ring, rows, file.name, options["depth"], seed=seed))
        batch, ends, status = Batch(ring, rows, seed, options["depth"]), Counter[str](), 0
        if warning := batch.warn_of_prices():
            terminal.say(warning)
        embedded.drive()
        tell_of_stall()
        try:
            tell(batch.play(), ends)
        except (KeyboardInterrupt, terminal.OutputClosed):
            status = exit_status.INTERRUPTED
        except BadInput as error:
            terminal.say(str(error))
            status = exit_status.BAD_INPUT
        if status:
            with suppress(OSError):
                tell(batch.halt(), ends)
        tally = "".join(f", {number:,} {end}" for end, number in ends.most_common())
        terminal.say(f"{ends.total():,} of {count(len(rows), 'task')}{tally}")
        if batch.unstarted:
            terminal.say(f"The rows from line {batch.unstarted[0][1].line} on were not started.")
        worker_process.leave(status or status_of(ends))


def _evaluate(run: Run) -> NoReturn:
    tell_of_prices(run)
    watch(run, pause_if_interrupted=True)  # A server would otherwise go on spending.
    for row in run.rows.select_related("child").iterator(100):
        if row.child:
            scored = {"expected": row.cells.get("expected")} | describe_mark(row.score)
            terminal.output(json.dumps(report(row.child) | scored))
    if run.ended:
        terminal.say(in_words(run))
    leave(run)
