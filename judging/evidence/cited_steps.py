"""Which step a citation means, and whether what it copied is in that step's stored output."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from judging.contract import ToolCall
from judging.evidence import copies, file_tools
from judging.evidence.consulted import Step
from judging.evidence.copied_lines import find_lines
from judging.evidence.copied_rows import find_rows
from judging.evidence.index import BadQuery
from judging.evidence.outputs import COUNT, read_output
from rings.text import storable
from tournaments.files import attachments
from tournaments.files.attachments import File
from tournaments.protocol.passages import cut
from tournaments.protocol.replies import MAX_NOTE, Citation, Evidence, clip
from tournaments.text.colour_codes import without_colour

NUMBERED = re.compile(r"\W*(?:your |my )?steps? #?(\d{1,3})\b[\s:.)]*", re.IGNORECASE)
_SQL = re.compile(
    r"(?>(?:\s|--[^\n]*\n|/\*.*?\*/|\()*)(?:select|with)\b", re.IGNORECASE | re.DOTALL
)
_TOOL = re.compile(r"\A(?:sql:|search:|sql(?=\s+(?:select|with)\b))\s+", re.IGNORECASE)
_NOTHING = re.compile(
    rf"\W*(?:{COUNT}0|0|none|(?:0|no) (?:rows|lines|matches|results))?\W*", re.IGNORECASE
)
_OUTPUT_KEPT = 1_000  # characters. The cited rows are kept besides, wherever they stand.


@dataclass(frozen=True)
class Steps:
    own: Sequence[Step] = ()  # as the author's request numbered them
    shared: Sequence[Step] = ()  # everyone's, since a reviser or an editor hands citations on

    def meant_by(self, cited: Citation, files: Sequence[File]) -> list[Step]:
        """Give the steps that a citation may mean. A query that nobody ran is run now."""
        if number := NUMBERED.match(cited.query):
            return [self._numbered(int(number[1]))]
        taken = [step for step in (*self.own, *self.shared) if not step.get("failed")]
        if not cited.query:
            return [step for step in self.own or self.shared if not step.get("failed")]
        query = _TOOL.sub("", cited.query)
        for name in cited.query, query:
            if named := [step for step in taken if _is_called(step, name, cited.file)]:
                return named
        # Nobody need copy out a program to cite it.
        tool = query.partition(":")[0].strip().lower()
        by_tool = [s for s in taken if s["tool"].lower() == tool and tool not in file_tools.NAMES]
        return by_tool or [_run(files, query, cited.file)]

    def _numbered(self, number: int) -> Step:
        if not 0 < number <= len(self.own) or self.own[number - 1].get("failed"):
            raise BadQuery(f"No step {number} gave a result.")
        return self.own[number - 1]


def check_copy(files: Sequence[File], steps: Sequence[Step], copy: str) -> Citation:
    """Cite the first of the steps whose output holds the copy, or else the first, with a fault."""
    failed = None
    for step in steps:
        step = _with_file_name(files, step)
        cited = Citation(
            query=_label(step),
            file=step.get("file", "") if step["tool"] == "search" else "",
            result=copy,
            output=cut(without_colour(step["output"]), _OUTPUT_KEPT),
        )
        try:
            return cited.model_copy(update={"found": _find(step, copy)})
        except BadQuery as error:
            failed = failed or cited.model_copy(update={"fault": storable(str(error))})
    if not failed:
        raise BadQuery("No step gave this.")
    return failed


def _find(step: Step, copy: str) -> Evidence:
    output = read_output(step)
    if not any(map(str.strip, output.lines)) and not (output.columns and output.rows):
        heading = " | ".join(output.columns)
        if all(_NOTHING.fullmatch(line) or line == heading for line in copies.lines_of(copy)):
            return Evidence(mark="empty")
        raise BadQuery(f"The step found nothing, and so not “{clip(copy, 80)}”.")
    found = (find_rows if output.columns else find_lines)(copy, output)
    return found.model_copy(update={"mark": "no_files"}) if step.get("reads_no_file") else found


def _run(files: Sequence[File], query: str, file: str) -> Step:
    if not files:
        raise BadQuery("No step gave this.")
    call = ToolCall(tool="sql" if _SQL.match(query) else "search", query=query, file=file[:1000])
    output = file_tools.use(files, call)
    if output.failed:
        raise BadQuery(output.text)
    return call.model_dump() | output.flags | {"output": storable(output.text)}


def _is_called(step: Step, query: str, file: str) -> bool:
    if step["tool"] == "search" and file and step.get("file", "").lower() != file.lower():
        return False
    names = (_label(step), step.get("query", ""))
    return query.rstrip("; ").split() in (name.rstrip("; ").split() for name in names)


def _with_file_name(files: Sequence[File], step: Step) -> Step:
    """Spell out the file that a step read, which its call may leave out if there is only one."""
    if step["tool"] != "read" or not files:
        return step
    file = attachments.find(files, step.get("file", "")) or files[0]
    return step | {"file": file["name"]}


def _label(step: Step) -> str:
    tool, query = step["tool"], step.get("query", "").strip()
    if tool == "read":
        return f"read: from line {step.get('line') or 1}"
    return clip(query if tool in ("sql", "search") else f"{tool}: {query}".rstrip(": "), MAX_NOTE)
