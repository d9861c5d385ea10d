"""An evaluation's rows as CSV."""

from __future__ import annotations

from tournaments.models import Row, Run
from tournaments.reports.findings.spreadsheet import write_rows
from tournaments.reports.marks import describe_mark

_HEADER = ("line", "ref", "task", "expected", "answer", "mark", "decided_by", "compared_by", "run")
_MARKS = {True: "right", False: "wrong", None: "no answer"}


def write_csv(run: Run) -> bytes:
    return write_rows(_HEADER, map(_list_cells, run.rows.select_related("child").iterator(100)))


def _list_cells(row: Row) -> tuple[str, ...]:
    cells, child, mark = row.cells, row.child, describe_mark(row.score)
    solution = (child and child.reply and child.reply["solution"]) or {}
    word = "unsure" if mark["unsure"] else _MARKS[mark["right"]]
    return (
        *(str(cells["line"]), cells.get("ref", ""), cells.get("task", "")),
        cells.get("expected_shown") or cells.get("expected", ""),
        solution.get("answer") or solution.get("text", ""),
        word if row.score and row.score["scored"] else "not scored",
        *(mark["decided_by"] or "", ", ".join(mark["compared_by"]), child.code if child else ""),
    )
