"""The owner accepts or dismisses a review's findings, which tells whom to trust."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Mapping, Sequence

from rings.errors import BadInput, Conflict
from rings.models import User
from rings.security.tokens import digest
from tournaments.models import Outcome, Run, Triage
from tournaments.reports.report import read_report
from tournaments.reports.shape import Pooled
from tournaments.scheduler.family import acting_on

# Whoever calls a finding minor would not have raised it.
_VOTES = {"holds": 1, "minor": -1, "wrong": -1, "unsure": 0}


def triage(run: Run, user: User | None, finding: str, said: str) -> None:
    """`said` is `accepted` or `dismissed`. Empty takes either back."""
    reported = read_report(run)
    if reported.findings is None:
        raise Conflict("Only a finished review has findings to accept or dismiss.")
    if finding not in (each.id for each in reported.findings):
        raise BadInput(f"This review has no finding “{finding}”.")
    if said not in ("", *Triage.Said):
        raise BadInput("A finding is either accepted or dismissed.")
    with acting_on(run):
        review = Run.objects.get(code=reported.reviewed_in)
        review.triage.filter(finding=finding).delete()
        if said:
            review.triage.create(finding=finding, said=said, user=user)
        decided = dict(review.triage.values_list("finding", "said"))
        findings = [each for each in reported.findings if each.id in decided]
        _credit_finders(review, findings, decided)
        _credit_examiners(review, user, findings, decided)


def _credit_finders(run: Run, findings: Sequence[Pooled], decided: Mapping[str, str]) -> None:
    counts = Counter((seat, decided[each.id]) for each in findings for seat in each.found_by)
    for seat in run.lineup:
        figures = {said: counts[seat, said] for said in Triage.Said.values}
        run.showings.filter(seat=seat).update(**figures)


def _credit_examiners(
    run: Run, user: User | None, findings: Sequence[Pooled], decided: Mapping[str, str]
) -> None:
    """Each finding is a known pair, of raising it and leaving it out."""
    pairs = {}
    for each in findings:
        side, sign = ("a", 1) if decided[each.id] == "accepted" else ("b", -1)
        votes = {
            identity: sign * _VOTES[opinion.verdict]
            for opinion in each.verdicts
            if opinion.verdict in _VOTES and (identity := run.lineup[opinion.by]["identity"])
        }
        if votes:
            pairs[digest(json.dumps([run.code, each.id]))[:16] + side] = votes
    # The weights are fitted again only for a new row. One that an admin set aside stays so.
    known = Outcome.objects.filter(run=run)
    counts = not known.filter(counts=False).exists()
    known.delete()
    if pairs:
        Outcome.objects.create(
            ring_id=run.ring_id,
            run=run,
            source=Outcome.Source.TRIAGED,
            user=user,
            size=len(pairs),
            pairs=pairs,
            counts=counts,
        )
