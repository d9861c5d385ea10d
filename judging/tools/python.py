"""`python`: a snippet in the sandbox, with the task's tables."""

from __future__ import annotations

import json
import re
import textwrap
from collections.abc import Sequence
from typing import Any

from django.db import close_old_connections

from judging import sandbox
from judging.failures import Failure
from tournaments.files import attachments
from tournaments.files.attachments import File

MAX_CELLS = 1_000_000


def run(code: str, files: Sequence[File]) -> str:
    if not (code := textwrap.dedent(code).strip()):
        raise Failure("Give the code to run.")
    tables = _tables(code, files) if re.search(r"\btables\b", code) else {}
    close_old_connections()  # The code holds no connection of the pool.
    outcome = sandbox.run(code, inputs={"tables": tables})
    said = "\n".join(filter(None, [outcome.output.rstrip(), outcome.value, outcome.error]))
    if outcome.status != "passed":
        raise Failure(said)
    return said or "[It printed nothing. Use print() to see a value.]"


def _tables(code: str, files: Sequence[File]) -> dict[str, list[dict[str, Any]]]:
    """Those that the code names, or all if it names none."""
    found = [(file, n, table) for file in files for n, table in enumerate(file["tables"])]
    wanted = [each for each in found if each[2]["name"] in code] or found
    if sum(table["rows"] * len(table["columns"]) for _, _, table in wanted) > MAX_CELLS:
        raise Failure(f"Python can be given up to {MAX_CELLS:,} cells. Use sql for these tables.")
    tables = {}
    for file, number, table in wanted:
        names = [name for name, _ in table["columns"]]
        rows = (json.loads(row) for _, row in attachments.lines(file, part=str(number)))
        tables[table["name"]] = [dict(zip(names, row, strict=True)) for row in rows]
    return tables
