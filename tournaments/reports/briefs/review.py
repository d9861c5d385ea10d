"""What a review's brief has that no other has: its findings, in place of sides and dissent."""

from __future__ import annotations

from collections.abc import Iterator

from tournaments.protocol.rules3.review.counting import STANDING
from tournaments.reports.briefs.brief import Brief, Remark, Table, ThePoint
from tournaments.reports.briefs.wording import flatten, spell_with
from tournaments.reports.findings import since
from tournaments.reports.findings.table import describe_support, word_standing
from tournaments.reports.shape import Pooled, Report
from tournaments.text.citation_marks import mark_of

KEY = (
    "Confirmed: two or more found it alone, or code or a person showed it. Upheld: one found it, "
    "and most examiners agree. Open: one found it, and the examiners did not settle it."
)


def fill_in(brief: Brief, reported: Report) -> None:
    findings = reported.findings or []
    standing = [each for each in findings if each.standing in STANDING]
    if solution := brief.point.solution:
        # The table has these findings, with more about each.
        brief.point.solution = solution.model_copy(update={"findings": []})
        brief.point.label = "Review" if reported.solution else brief.point.label
    elif reported.pattern == "split_findings":
        split = sum(each.split and each.severity == "high" for each in findings)
        line = f"The examiners are split on {spell_with(split, 'finding', 'findings')}"
        note = "A person has to weigh the reasons below. The rest of the table stands."
        brief.point = ThePoint("No agreement", f"{line} of high severity", note)
    elif brief.tone == "rejection":
        note = "What one reviewer finds or misses was not checked against any other."
        brief.point = ThePoint("No agreement", "Fewer than two reviews came in", note)
    brief.sides, brief.unopposed = [], ""
    # In a review, this doubt means that a finding cites nothing, which its row says.
    brief.against = [each for each in brief.against if each.label != "Failed citation"]
    splits = sorted((each for each in findings if each.split), key=lambda f: f.severity != "high")
    brief.against[:0] = [remark for each in splits for remark in _word_split(each)]
    if standing:
        header = ["Id", "Severity", "Standing", "Finding", "Where", "Fix", "Support"]
        rows = [_make_row(reported, each) for each in standing]
        brief.findings.append(Table("Findings", [header, *rows], KEY))
    if aside := [each for each in findings if each.standing not in STANDING]:
        rows = [
            [f.id, word_standing(reported, f), flatten(f.statement), _say_why_aside(f)]
            for f in aside
        ]
        brief.findings.append(Table("Set aside", [["Id", "Standing", "Finding", "Why"], *rows]))
    if reported.expected:
        rows = [
            [flatten(e.statement), ", ".join(e.found_as) or "Missed"] for e in reported.expected
        ]
        brief.tables.append(Table("Expected findings", [["Expected", "Found as"], *rows]))
    if earlier := reported.since:
        brief.changed.append(Remark("Since the last review", since.word_counts(earlier)))
        rows = [
            [flatten(each.statement), each.severity, since.STATES[each.state], since.word_why(each)]
            for each in earlier.earlier
        ]
        header = ["Earlier finding", "Severity", "Now", "Why"]
        brief.tables += [Table("Since the last review", [header, *rows])] if rows else []


def _make_row(reported: Report, finding: Pooled) -> list[str]:
    marks = [mark_of(each) for each in finding.citations if not each.fault]
    places = ", ".join(dict.fromkeys(filter(None, (mark.place_to_mend for mark in marks))))
    quote = next((f"“{flatten(mark.cited.quote)}”" for mark in marks if mark.cited.quote), "")
    where = f"{places} {quote}".strip() or ("A step's output" if marks else "Nothing is cited")
    said = flatten(finding.statement), where, flatten(finding.fix), describe_support(finding)
    return [finding.id, finding.severity, word_standing(reported, finding), *said]


def _say_why_aside(finding: Pooled) -> str:
    side = "wrong" if finding.standing == "refuted" else "minor"
    return f"{describe_support(finding)} {_find_reason(finding, side)}".strip()


def _word_split(finding: Pooled) -> Iterator[Remark]:
    label = f"Split on {finding.id}"
    yield Remark(label, "The examiners disagree on whether", flatten(finding.statement))
    for side, how in ("holds", "For it:"), ("wrong", "Against it:"):
        if reason := _find_reason(finding, side):
            yield Remark(label, how, reason)


def _find_reason(finding: Pooled, side: str) -> str:
    return next((flatten(v.reason) for v in finding.verdicts if v.verdict == side and v.reason), "")
