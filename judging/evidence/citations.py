"""The citation check: is a quote really in its file, and are copied rows in their step's output?

It never reads a finding's statement. Whether the evidence supports that is for judges to say.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import TypeVar, cast

from judging.evidence.cited_quotes import check_in_task, check_quote
from judging.evidence.cited_steps import NUMBERED, Steps, check_copy
from judging.evidence.index import BadQuery
from rings.text import storable
from tournaments.files.attachments import File
from tournaments.protocol.replies import (
    MAX_NOTE,
    Citation,
    Draft,
    Examination,
    Finding,
    Revision,
    clip,
)

Written = TypeVar("Written", bound=Draft | Revision | Examination)
_NO_STEPS = Steps()


def checked(files: Sequence[File], written: Written, steps: Steps = _NO_STEPS) -> Written:
    findings = tuple(_check_finding(files, finding, steps) for finding in written.findings)
    update: dict[str, object] = {"findings": findings}
    if isinstance(written, Examination):
        update["verdicts"] = tuple(
            each.model_copy(update={"citations": _check_all(files, each.citations, steps)})
            for each in written.verdicts
        )
    return cast(Written, written.model_copy(update=update))


def checked_in_task(asked: str, written: Written) -> Written:
    """Look in the task's own text for the quotes that are in no file."""

    def recheck(cited: Citation) -> Citation:
        is_lost = cited.fault and cited.quote and not cited.query
        return (check_in_task(asked, cited) if is_lost else None) or cited

    findings = tuple(
        each.model_copy(update={"citations": tuple(map(recheck, each.citations))})
        for each in written.findings
    )
    return cast(Written, written.model_copy(update={"findings": findings}))


def faults(written: Draft | Revision) -> list[str]:
    found = (
        f"In “{clip(finding.statement, 80)}”: {cited.fault}"
        for finding in written.findings
        for cited in finding.citations
        if cited.fault
    )
    return list(dict.fromkeys(found))


def _check_finding(files: Sequence[File], finding: Finding, steps: Steps) -> Finding:
    citations = _check_all(files, finding.citations, steps)
    return finding.model_copy(update={"citations": citations, "fault": ""})


def _check_all(
    files: Sequence[File], given: Sequence[Citation], steps: Steps
) -> tuple[Citation, ...]:
    filled = (c for c in given if c.quote or c.query or c.result or c.file)
    return tuple(_check_citation(files, cited, steps) for cited in filled)


def _check_citation(files: Sequence[File], cited: Citation, steps: Steps) -> Citation:
    cited = cited.model_copy(
        update={"output": "", "fault": "", "found": None, "path": "", "new_line": None}
    )
    if not cited.query and (number := NUMBERED.match(cited.quote)) and steps.own:
        with suppress(BadQuery):  # A file's own line may begin "Step 2:".
            return check_quote(files, cited)
        cited = Citation(query=number[0], result=cited.quote[number.end() :])
    try:
        if cited.query or not cited.quote:
            return _check_step(files, cited, steps)
        return _check_lone_quote(files, cited, steps)
    except BadQuery as error:
        return cited.model_copy(update={"fault": clip(storable(str(error)), MAX_NOTE)})


def _check_step(files: Sequence[File], cited: Citation, steps: Steps) -> Citation:
    if not (cited.query or cited.result):
        raise BadQuery("It names a file, and quotes nothing from it.")
    meant = steps.meant_by(cited, files)
    copied = check_copy(files, meant, cited.result or cited.quote)
    if not cited.quote or (copied.fault if cited.result else not copied.fault):
        return copied
    # A quote beside a query has to be true as well, of a file or of the output.
    try:
        quoted = check_quote(files, cited)
    except BadQuery:
        if check_copy(files, meant, cited.quote).fault:
            raise
        return copied
    if not cited.result:
        return quoted
    return copied.model_copy(
        update=quoted.model_dump(include={"file", "line", "quote", "path", "new_line"})
    )


def _check_lone_quote(files: Sequence[File], cited: Citation, steps: Steps) -> Citation:
    """Look in the files, and then at what tools brought. What code prints is no quote."""
    try:
        return check_quote(files, cited)
    except BadQuery:
        tools = ("web", "sql") if "|" in cited.quote else ("web",)
        taken = (step for step in (*steps.own, *steps.shared) if not step.get("failed"))
        sources = [step for step in taken if step["tool"] in tools or "." in step["tool"]]
        if sources and (copied := check_copy(files, sources, cited.quote)).found:
            return copied
        raise
