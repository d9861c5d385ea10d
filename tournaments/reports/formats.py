"""Each form in which a run is exported, for the command, the API and the page alike."""

from __future__ import annotations

import json
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from rings.errors import BadInput, Conflict
from tournaments.files import attachments
from tournaments.models import Run
from tournaments.reports import records, report, score_sheet, word
from tournaments.reports.findings import comments, sarif, spreadsheet

Format = Literal["json", "markdown", "docx", "sarif", "csv"]
CONTENT_TYPES: dict[Format, str] = {
    "json": "application/json",
    "markdown": "text/markdown; charset=utf-8",
    "docx": word.CONTENT_TYPE,
    "sarif": "application/sarif+json",
    "csv": "text/csv; charset=utf-8",
}


class Export(NamedTuple):
    content: bytes
    name: str


def write_export(run: Run, format: Format, file: str = "") -> Export:
    """`file` says which Word file of a review gets the comments, if not the first."""
    if file and format != "docx":
        raise BadInput("A file can be named only for the format docx.")
    if format == "json":
        return Export(json.dumps(records.export(run), indent=2).encode(), f"verdion-{run}.json")
    if format == "markdown":
        return Export(report.markdown(run).encode(), f"verdion-{run}.md")
    if format == "csv" and run.kind == "evaluation":
        return Export(score_sheet.write_csv(run), f"verdion-{run}.csv")
    reported, own = report.read_report(run), comments.list_word_files(run.task.files)
    if format == "docx" and not file and (reported.findings is None or not own):
        return write_word_report(run)
    if reported.findings is None:
        if run.task.answer_form == "findings":
            raise Conflict(f"This review is {run.status}, and has no table of findings.")
        raise BadInput(
            "This run is no review, so it has no findings to export. "
            "For a review, ask with the answer form “findings”."
        )
    if format == "sarif":
        return Export(sarif.write_sarif(reported), f"verdion-{run}.sarif")
    if format == "csv":
        return Export(spreadsheet.write_csv(reported), f"verdion-{run}.csv")
    if not (chosen := attachments.find(own, file) if file else own[0]):
        names = ", ".join(each["name"] for each in own) or "none"
        raise BadInput(f"This review has no Word file called “{file}”. It has: {names}.")
    name = f"{PurePosixPath(chosen['name']).stem} (reviewed).docx"
    return Export(comments.write_comments(reported, chosen), name)


def write_word_report(run: Run) -> Export:
    return Export(word.as_word(run), f"verdion-{run}.docx")
