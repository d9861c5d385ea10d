"""Play a batch's rows through a window of runs."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence

from judging import uploads
from judging.estimates import estimate_runs, warn_of_prices
from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput
from rings.models import Flow, Ring
from tournaments.actions import runs
from tournaments.depths import STANDARD, depth_named
from tournaments.files.task_rows import TaskRow
from tournaments.intake.new_runs import MAX_SEED
from tournaments.intake.panels import freeze
from tournaments.kinds.rowwise import check_rows
from tournaments.models import Run
from verdion_site.cli.run_progress import busy_runs, wait_for_change

# Runs under way at once. A window keeps a run's cost the same however long the file is.
WINDOW = 100
# So many pauses in a row mean a broken neuron, and more rows would only pay for the others.
MOST_PAUSES = 10
MAX_ROWS = 100_000
# Looking at a whole window costs as much as a call does.
_LOOK_SECONDS = 0.2


def read(content: bytes, notes: list[str] | None = None) -> list[TaskRow]:
    return uploads.read_rows(content, ("task",), MAX_ROWS, "task", notes)


class Batch:
    def __init__(
        self, ring: Ring | Flow, rows: Sequence[TaskRow], seed: int | None, depth: str = STANDARD
    ) -> None:
        """Checks every row, before anything is spent."""
        check_rows(rows, freeze(ring))
        if seed is not None and seed + len(rows) - 1 > MAX_SEED:
            raise BadInput(f"The last row's seed would be over {MAX_SEED}. Give a lower --seed.")
        self.ring, self.seed, self.depth = ring, seed, depth
        self.unstarted = deque(enumerate(rows))
        self._unreported: deque[int] = deque()

    def warn_of_prices(self) -> str:
        depths = {depth_named(row.depth or self.depth) for _, row in self.unstarted}
        estimates = (estimate_runs(freeze(self.ring, depth=each), 0) for each in depths)
        return warn_of_prices({model for each in estimates for model in each.unpriced})

    def play(self) -> Iterator[Run]:
        """Each run once it has ended or paused, in the file's order."""
        busy: set[int] = set()
        pauses, starting = 0, True
        while self._unreported or (starting and self.unstarted):
            while starting and self.unstarted and len(busy) < WINDOW:
                busy.add(self._start_next())
            wait_for_change(_LOOK_SECONDS)
            busy = busy_runs(busy)
            while self._unreported and self._unreported[0] not in busy:
                run = Run.objects.get(pk=self._unreported[0])
                if run.status == Run.Status.RUNNING:  # Someone has resumed it.
                    busy.add(run.pk)
                    break
                pauses = pauses + 1 if run.pause else 0
                starting = starting and pauses < MOST_PAUSES
                self._unreported.popleft()
                yield run

    def halt(self) -> Iterator[Run]:
        """A server would otherwise take the runs up, and go on spending. Gives those unreported."""
        with writing(locks.team(self.ring.team_id)):
            # A start that was interrupted is either whole, or left no run.
            made = Run.objects.filter(pk__in=self._unreported)
            if self._unreported and not made.filter(pk=self._unreported[-1]).exists():
                self._unreported.pop()
                self.unstarted.appendleft(self._latest)
            for run in made.filter(status=Run.Status.RUNNING):
                (runs.pause_run if run.calls else runs.cancel_run)(run)
        return (Run.objects.get(pk=pk) for pk in self._unreported)

    def _start_next(self) -> int:
        def note(run: Run) -> None:
            """Before the commit, so that no run exists which `halt` does not know of."""
            self._latest = self.unstarted.popleft()
            self._unreported.append(run.pk)

        number, row = self.unstarted[0]
        seed = None if self.seed is None else self.seed + number
        task, depth = row.as_task(), row.depth or self.depth
        if not (row.answer_form.strip() or row.expected.strip()):
            task.answer_form = ""  # The Ring's own then holds.
        return runs.start_run(
            self.ring, task, depth=depth, ref=row.ref, seed=seed, bulk=True, prepare=note
        ).pk
