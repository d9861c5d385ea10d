"""The course of a review, from each seat's findings to its result."""

from __future__ import annotations

from contextlib import suppress

from tournaments.protocol.history import Case, Pattern, Position, Result
from tournaments.protocol.replies import Audit
from tournaments.protocol.rules3.ledger import Source, Waiting
from tournaments.protocol.rules3.review import counting, known
from tournaments.protocol.rules3.review.examining import examine
from tournaments.protocol.rules3.review.finding import gather_reviews
from tournaments.protocol.rules3.review.pooling import pool
from tournaments.protocol.rules3.review.sitting import Sitting
from tournaments.protocol.rules3.review.summary import count_up, sum_up
from tournaments.protocol.rules3.spec import Spec
from tournaments.protocol.states import State
from tournaments.protocol.wants import Want

_TABLE = "A"  # the label of a review's one position


def play_from(spec: Spec, source: Source) -> State:
    sitting = Sitting(spec, source)
    with suppress(Waiting):
        sitting.view.result = _run(sitting)
    sitting.view.waves = sitting.ledger.waves
    return State(sitting.ledger.wanted, sitting.view.result, sitting.view)


def _run(sitting: Sitting) -> Result:
    view = sitting.view
    if not (reviews := gather_reviews(sitting)):
        return Result("rejection", pattern="too_few_solutions")
    findings = view.findings = pool(sitting, reviews)
    examine(sitting, findings)
    counting.count(sitting.spec, findings)
    summary = count_up(findings)
    pattern: Pattern | None = None
    if len(reviews) == 1:
        pattern = "too_few_solutions"
    elif any(each.split and each.severity == "high" for each in findings):
        pattern = "split_findings"
    else:
        sum_up(sitting, findings, summary)
    view.solutions[summary.id] = summary
    # After a Rejection, a person can choose this position to go on with the table as it stands.
    view.positions[_TABLE] = Position(_TABLE, summary.id, [summary.id])
    if pattern:
        known.compare(sitting, findings)
        return Result("rejection", pattern=pattern, cases=[Case(_TABLE, [], [])])
    result = Result("consensus", _TABLE, "reviewed")
    if seat := sitting.spec.auditor:
        view.phases.append("audit")
        want = Want(f"audit/{seat}", "audit", seat, "audit", {"solution": summary})
        (reply,) = sitting.ledger.insist([want])
        result.objections = [*reply.objections] if isinstance(reply, Audit) else None
    known.compare(sitting, findings)
    counting.grade(sitting.spec, findings, result, sitting.doubts)
    return result
