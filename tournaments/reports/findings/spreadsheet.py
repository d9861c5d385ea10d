"""A review's whole table as CSV."""

from __future__ import annotations

import csv
from collections.abc import Iterable, Sequence
from io import StringIO

from tournaments.reports.findings.table import Spot, list_spots
from tournaments.reports.shape import Pooled, Report

_HEADER = (
    *("id", "finding", "severity", "standing", "found_by", "file", "line", "quote", "fix"),
    *("verdicts", "triage"),
)
_FORMULA_SIGNS = (*"=+-@", *"＝＋－＠")


def write_csv(reported: Report) -> bytes:
    return write_rows(_HEADER, (_list_cells(reported, each) for each in reported.findings or []))


def write_rows(header: Sequence[str], rows: Iterable[Sequence[str]]) -> bytes:
    writer = csv.writer(written := StringIO(), quoting=csv.QUOTE_ALL)
    writer.writerow(header)
    writer.writerows(map(_keep_text, row) for row in rows)
    # Without the byte order mark, Excel garbles every accent.
    return written.getvalue().encode("utf-8-sig")


def _list_cells(reported: Report, finding: Pooled) -> tuple[str, ...]:
    file, line, quote = next(iter(list_spots(finding)), Spot("", None, ""))
    verdicts = (f"{each.by}: {each.verdict}. {each.reason}".strip() for each in finding.verdicts)
    return (
        *(finding.id, finding.statement, finding.severity, finding.standing),
        *(", ".join(finding.found_by), file, str(line or ""), quote, finding.fix),
        *("\n".join(verdicts), reported.triage.get(finding.id, "")),
    )


def _keep_text(cell: str) -> str:
    """Stops a spreadsheet from running a cell as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_SIGNS) else cell
