"""A step's stored output, read back as the rows or lines that its tool wrote."""

from __future__ import annotations

import re
from typing import NamedTuple

from judging.evidence.consulted import Step
from tournaments.protocol.replies import EvidenceRow
from tournaments.text.colour_codes import without_colour

# What a tool says about its output, which is no part of it.
NOTICE = re.compile(
    r"\[(?:Cut here|The file ends|No rows|Nothing was found|It printed nothing).*\]"
)
COUNT = "Lines that match: "
_LINE_CUT_SHORT = re.compile(r"\n\[Cut here\. [\d,]+ more characters are not shown\.\]")
_HIT = re.compile(r"(?P<file>.+?):(?P<line>\d{1,9}): (?P<text>.*)")
_NUMBERED = re.compile(r"(?P<line>\d{1,9}): (?P<text>.*)")


class ReadOutput(NamedTuple):
    columns: tuple[str, ...]  # only of SQL
    rows: list[EvidenceRow]
    lines: list[str]  # each row as the neuron saw it


def read_output(step: Step) -> ReadOutput:
    text = _LINE_CUT_SHORT.sub("…", without_colour(step["output"]))
    lines = [line for line in text.split("\n") if not NOTICE.fullmatch(line)]
    if step["tool"] == "sql":
        columns, lines = _cells(lines[0]), lines[1:]
        rows = [
            EvidenceRow(cells=_cells(line) if len(columns) > 1 else (line,), place=place)
            for place, line in enumerate(lines, 1)
        ]
        return ReadOutput(columns, rows, lines)
    if step["tool"] == "search" and lines == [f"{COUNT}0"]:
        lines = []
    return ReadOutput((), [_line(step, n, line) for n, line in enumerate(lines, 1)], lines)


def _cells(line: str) -> tuple[str, ...]:
    return tuple(cell.replace(r"\|", "|") for cell in line.split(" | "))


def _line(step: Step, place: int, line: str) -> EvidenceRow:
    if step["tool"] == "search" and (hit := _HIT.fullmatch(line)):
        return EvidenceRow(cells=(hit["text"],), place=int(hit["line"]), file=hit["file"])
    if (
        step["tool"] in ("read", "fetch")
        and step.get("file")
        and (read := _NUMBERED.fullmatch(line))
    ):
        return EvidenceRow(cells=(read["text"],), place=int(read["line"]), file=step["file"])
    return EvidenceRow(cells=(line,), place=place)
