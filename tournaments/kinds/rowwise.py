"""What calibrations and evaluations share: a child run for each row of a file, a few at a time."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from rings.errors import BadInput
from rings.models import Team
from rings.text import storable
from tournaments.files.task_rows import TaskRow, exported
from tournaments.intake.new_runs import MAX_SEED, check_task, panel_of, spawn, start
from tournaments.intake.panels import Frozen, Panel
from tournaments.kinds.registry import Kind
from tournaments.models import Row, Run, Task
from tournaments.protocol.engines import Engine, engine_of
from tournaments.protocol.replies import Json

MAX_ROWS = 5_000
# Keeps a step's cost the same however long the file is, and lets others' runs in between.
_WINDOW = 40


class Rowwise(Kind):
    leads = True
    noun: ClassVar[str]

    def subject(self, cells: Json) -> Json:
        return {}

    def settings(self, cells: Json, engine: Engine) -> Json:
        """Gives what a row adds to the spec of its run."""
        return {}

    def score(self, row: Row, child: Run) -> Json:
        raise NotImplementedError

    def tally(self, run: Run, scores: list[Json]) -> Json:
        """Gives the facts of the report, from the scores of the rows that have one."""
        raise NotImplementedError

    def step(self, run: Run) -> Json:
        unscored = Row.objects.filter(run=run, score__isnull=True)
        while window := list(
            unscored.values_list("pk", "child", "child__ended_at")[: _WINDOW * 25]
        ):
            ended = [pk for pk, _, at in window if at]
            room = _WINDOW - sum(bool(child) and not at for _, child, at in window)
            fresh = [pk for pk, child, _ in window if not child][:room]
            if not (ended or fresh):
                done = run.subject["rows"] - unscored.count()
                return {"stage": f"{done:,} of {run.subject['rows']:,} {self.noun}s"}
            for row in Row.objects.filter(pk__in=ended + fresh).select_related("child"):
                if row.child:
                    row.score = self.score(row, row.child)
                else:
                    row.child = self._start(run, row)
                row.save(update_fields=["score", "child"])
        return {"reply": None, **self.conclude(run)}

    def conclude(self, run: Run) -> Json:
        return {"facts": self.tally(run, scores(run))}

    def facts(self, run: Run) -> Json:
        return run.facts or self.tally(run, scores(run) if run.ended else [])

    def _start(self, run: Run, row: Row) -> Run:
        given, panel = TaskRow(**row.cells), panel_of(run, run.ring_name)
        if panel.kind == "tournament" and "map" in panel.spec:  # as frozen under rules 2
            panel.spec["map"] = "never"
        panel.spec |= self.settings(row.cells, run.engine)
        options = {"ref": given.ref, "subject": self.subject(row.cells)}
        task = given.as_task(run.engine)
        return spawn(run, str(row.number), panel, task, run.seed + row.number, **options)

    def record(self, run: Run) -> Json:
        return {"rows": [*map(exported, run.rows.values_list("cells", flat=True))]}

    def replayed(self, record: Json, children: Mapping[str, Json]) -> Json:
        """The part of the report that follows from the children."""
        raise NotImplementedError

    def replay(self, record: Json, children: Mapping[str, Json]) -> Json:
        rows = record["rows"]
        if children.keys() != {str(number) for number in range(len(rows))}:
            return {"report": {}, "ended": False}
        seed, engine = record["spec"]["seed"], engine_of(record["spec"])
        asked = {str(n): self._asked(cells, seed + n, engine) for n, cells in enumerate(rows)}
        replayed = {"subject": {"rows": len(rows)}, "children": asked, "ended": True}
        return replayed | {"report": self.replayed(record, children)}

    def _asked(self, cells: Json, seed: int, engine: Engine) -> Json:
        """What the record of a row's child has to hold."""
        given = TaskRow(**cells)
        task = given.as_task(engine).as_sent()
        if given.options:
            task["options"] = list(given.options)
        spec = {"seed": seed} | self.settings(cells, engine)
        asked = {"task": task, "subject": self.subject(cells), "spec": spec}
        return asked | {"report": {"ref": given.ref or None}}


def scores(run: Run) -> list[Json]:
    return [score for score in run.rows.values_list("score", flat=True) if score]


def in_order(record: Json, children: Mapping[str, Json]) -> list[tuple[Json, Json]]:
    """Each row of an export, with its child's report."""
    return [(cells, children[str(n)]) for n, cells in enumerate(record["rows"])]


def check_rows(rows: Sequence[TaskRow], frozen: Frozen) -> None:
    """Before anything is spent."""
    for row in rows:
        try:
            check_task(row.as_task(), frozen.seats)
        except BadInput as error:
            raise BadInput(f"Line {row.line}: {error}") from None


def start_rows(
    kind: str, team: Team, frozen: Frozen, rows: Sequence[TaskRow], title: str, **options: Any
) -> Run:
    if abs(options.get("seed") or 0) + len(rows) > MAX_SEED:
        raise BadInput(f"A seed is a whole number up to {MAX_SEED - len(rows)}.")

    def store(run: Run) -> None:
        made = (Row(run=run, number=n, cells=row.cells()) for n, row in enumerate(rows))
        Row.objects.bulk_create(made, batch_size=100)

    each = frozen.panel
    whole = Panel(kind=kind, name=each.name, ring_id=each.ring_id, spec={}, depth=each.depth)
    frozen = replace(frozen, panel=whole, parts=frozen.parts | {each.name: each})
    task = Task(text=storable(title))
    options |= {"subject": {"rows": len(rows)}, "bulk": True}
    return start(team, frozen, task, prepare=store, **options)
