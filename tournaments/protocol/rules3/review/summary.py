"""The few sentences above a review's table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import get_args

from tournaments.protocol.history import COMBINED, Pooled, Solution, Standing
from tournaments.protocol.phrases import Phrase, say
from tournaments.protocol.replies import Certainty, Draft, Json
from tournaments.protocol.rules3.review.counting import STANDING
from tournaments.protocol.rules3.review.sitting import Sitting, divide, size_of
from tournaments.protocol.rules3.ring import editors
from tournaments.protocol.wants import Want

_MOST = 50  # findings that the editor is shown
# The next Ring, a convergence test and the team's memory know a finding by its certainty.
_CERTAINTY: dict[Standing, Certainty] = {"confirmed": "confirmed", "upheld": "high", "open": "low"}


def count_standings(findings: Sequence[Pooled]) -> Phrase:
    if not findings:
        return say("nothing_found")
    counts = Counter(each.standing for each in findings)
    return say("review", **{standing: counts[standing] for standing in get_args(Standing)})


def count_up(findings: Sequence[Pooled]) -> Solution:
    """Give the summary that code can write, which carries the findings that stand."""
    standing = [_as_finding(each) for each in findings if each.standing in STANDING]
    listing = count_standings(findings)
    return Solution(COMBINED, "", "", None, [], findings=standing or None, listing=listing)


def sum_up(sitting: Sitting, findings: Sequence[Pooled], summary: Solution) -> None:
    """Put an editor's words in the summary. If none writes any, it stays as code wrote it."""
    spec = sitting.spec
    standing = [_show(each) for each in findings if each.standing in STANDING]
    line = editors.in_line(spec, [spec.editor], spec.submitters)
    if not (spec.combine and standing and line):
        return

    def want(seat: str) -> Want:
        leading = divide(standing[:_MOST], size_of, _MOST, sitting.room_of(seat))[0]
        context = {"review": {"findings": leading, "left_out": len(standing) - len(leading)}}
        shown = {"solution": {"text": summary.listing, "answer": None}, "others": []}
        return Want(f"combine/{seat}", "combine", seat, "combine", context=context, shown=shown)

    sitting.view.phases.append("combine")
    editor, reply = editors.first_willing(sitting.ledger, line, want) or ("", None)
    if isinstance(reply, Draft):
        summary.author, summary.text, summary.listing = editor, reply.text, None


def _show(finding: Pooled) -> Json:
    return {name: getattr(finding, name) for name in ("statement", "severity", "standing", "fix")}


def _as_finding(finding: Pooled) -> Json:
    return {
        "statement": finding.statement,
        "certainty": _CERTAINTY[finding.standing],
        "citations": [each for each in finding.citations if not each["fault"]][:1],
        "fault": "",
        "severity": finding.severity,
    } | ({"fix": finding.fix} if finding.fix else {})
