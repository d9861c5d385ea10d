"""What a review that is asked again keeps of the earlier one, to be compared with in the end."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from rings.errors import BadInput
from tournaments.files import attachments
from tournaments.files.attachments import File
from tournaments.models import Run, Task
from tournaments.protocol.quotes import Quotable
from tournaments.protocol.rules3.review.counting import STANDING
from tournaments.protocol.rules3.spec import Earlier, EarlierFinding, Passage
from tournaments.reports.report import read_report
from tournaments.reports.shape import Report

_OVERLAP = 100  # lines, which is the most that a quote is sure to span
# A diff's sign and a clause's number change while the words stay.
_LABEL = re.compile(r"^\s*(?:[-+]\s*)?(?:\(?\w{1,4}[.)]\s+|\d+(?:\.\d+)+\.?\s+)*")


def has_table(run: Run) -> bool:
    is_review = run.kind == "tournament" and run.task.answer_form == "findings"
    return is_review and bool(run.result) and not run.damage


def recall(run: Run, task: Task) -> Earlier:
    """Lists the earlier findings, each with what has become of its passage in this task."""
    if not has_table(run):
        raise BadInput(f"The run {run} is not a Ring's finished review, so it has no findings.")
    findings = [*_list_findings(run, read_report(run))]
    lines = {quote: _list_words(quote) for each in findings for _, quote in each.quotes}
    paths = {path for each in findings for path in each.paths}
    remaining = _find_remaining(task, paths.union(lines, *lines.values()))
    remaining |= {quote for quote, own in lines.items() if own and own <= remaining}
    before, now = run.task.files, task.files
    is_same = _list_hashes(before) == _list_hashes(now) and bool(now or run.task.text == task.text)
    # A new version often has a new name, so a file is missed only if there are fewer.
    absent = [f["name"] for f in before if not attachments.find(now, f["name"])]
    left_out = absent if len(now) < len(before) else []

    def trace(finding: EarlierFinding) -> Passage:
        if is_same or any(quote in remaining for _, quote in finding.quotes):
            return "unchanged"
        if left_out and all(file in left_out for file, _ in finding.quotes):
            return "left_out"
        if finding.paths and remaining.isdisjoint(finding.paths):
            return "left_out"
        return "changed" if finding.quotes else "unquoted"

    traced = (each.model_copy(update={"passage": trace(each)}) for each in findings)
    return Earlier(run=run.code, findings=tuple(traced))


def _list_findings(run: Run, reported: Report) -> Iterator[EarlierFinding]:
    for each in reported.findings or []:
        triage = reported.triage.get(each.id)
        if each.standing != "refuted" or triage == "accepted":
            yield EarlierFinding(
                statement=each.statement,
                severity=each.severity,
                stood=triage == "accepted" if triage else each.standing in STANDING,
                quotes=tuple((c.file, c.quote) for c in each.citations if c.quote and not c.fault),
                paths=tuple(dict.fromkeys(c.path for c in each.citations if c.path)),
            )
    # What that review missed in its turn, and could not call mended, is still owed an answer.
    if reported.since and run.spec.earlier:
        stood = (each for each in run.spec.earlier.findings if each.stood)
        for older, then in zip(stood, reported.since.earlier, strict=True):
            yield from [older] if then.state != "mended" and not then.now else []


def _list_words(quote: str) -> set[str]:
    lines = (_LABEL.sub("", line) for line in quote.splitlines())
    return {line for line in lines if any(map(str.isalnum, line))}


def _list_hashes(files: Sequence[File]) -> list[str]:
    return sorted(file["sha256"] for file in files)


def _find_remaining(task: Task, quotes: set[str]) -> set[str]:
    remaining: set[str] = set()
    for text in (Quotable(each, prose=True) for each in _read_texts(task)):
        remaining |= {quote for quote in quotes - remaining if text.find(quote)}
    return remaining


def _read_texts(task: Task) -> Iterator[str]:
    yield task.text
    for file in task.files:
        before: list[str] = []
        for _, lines in attachments.pieces(file):
            yield "\n".join(before + lines)
            before = lines[-_OVERLAP:]
