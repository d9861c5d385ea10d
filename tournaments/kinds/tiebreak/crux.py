"""What a tie-breaker gets of a Rejection: the crux and two positions, with no author or count."""

from __future__ import annotations

from collections.abc import Callable

from rings.errors import BadInput
from tournaments.models import Run
from tournaments.protocol.replies import Json
from tournaments.protocol.rules3.tiebreak import leaders
from tournaments.reports.tournament_data import result_report
from tournaments.scheduler.briefs import masker
from tournaments.scheduler.stored_runs import view_of


def subject_for(run: Run) -> Json:
    view = view_of(run)
    reported, mask = result_report(view), masker(run)
    two = leaders(reported)
    if len(two) < 2:
        raise BadInput("Fewer than two positions are left, so there is no tie to break.")
    # A person's draft has no headline, so a headline on one alone would give the other away.
    headlines = all(each["answer"] for each in two)
    found = reported["map"] or {"disputed": [], "unsettled": []}
    # A map lists the largest camp's conclusion as a point, which would tell which side has more.
    conclusions = {position.conclusion for position in view.positions.values()}
    claims = [point["statement"] for point in found["disputed"]]
    return {
        "positions": {each["position"]: _shown(each, headlines, mask) for each in two},
        "noun": "option" if reported["ranking"] else "position",
        "crux": mask(found.get("crux") or ""),
        "disputed": [mask(claim) for claim in claims if claim not in conclusions],
        "unsettled": [*map(mask, found["unsettled"])],
        "pattern": reported["pattern"],
    }


def _shown(position: Json, headline: bool, mask: Callable[[str], str]) -> Json:
    findings = position.get("findings", [])
    return {
        "text": mask(position["text"]),
        "answer": mask(position["answer"]) if headline else None,
        "check": position["check"],
        "findings": [each | {"statement": mask(each["statement"])} for each in findings],
    }
