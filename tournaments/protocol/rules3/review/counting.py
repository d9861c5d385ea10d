"""From finders and verdicts to a finding's standing, and from the standings to a grade.

Examiners alone never confirm a finding. Lenient ones would confirm all the noise.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median_low
from typing import get_args

from tournaments.protocol.history import Doubt, Grounds, Pooled, Result, Standing
from tournaments.protocol.replies import Json, Severity
from tournaments.protocol.rules3.ring.votes import over_a_third
from tournaments.protocol.rules3.spec import Spec

STANDING: tuple[Standing, ...] = ("confirmed", "upheld", "open")  # those that a reader must weigh
_SEVERITIES: tuple[Severity, ...] = get_args(Severity)
_SIDES, _MISSING = ("holds", "minor", "wrong"), ("absent", "spoiled")
_FEWEST_EXAMINERS = 2
# Any of these makes a review contested. Any other doubt makes it likely.
_GRAVE: set[Doubt] = {"unread_part", "unpooled", "unexamined", "missing_judge"}


def count(spec: Spec, findings: list[Pooled]) -> None:
    """Give each finding its standing and severity, and sort the findings by these."""
    for each in findings:
        each.standing, each.grounds = _stand(spec, each, _weigh(spec, each))
        each.severity = _agree_severity(each)
        each.split = is_split(spec, each) and not _shown_by(spec, each)
    order = get_args(Standing)
    findings.sort(key=lambda each: (order.index(each.standing), _SEVERITIES.index(each.severity)))


def grade(spec: Spec, findings: Sequence[Pooled], result: Result, doubts: set[Doubt]) -> None:
    """Give a Consensus its grade, with what kept it from a higher one."""
    result.missing_judges = sorted({seat for f in findings for seat in _missing_judges(spec, f)})
    standing = [each for each in findings if each.standing in STANDING]
    tested = (each for each in findings if each.grounds not in ("quotes", "person"))
    found: dict[Doubt, object] = {
        "unexamined": any(_count_heard(each) < _FEWEST_EXAMINERS for each in tested),
        "missing_judge": result.missing_judges,
        "open_findings": any(each.standing == "open" or each.split for each in standing),
        "citation": any(all(cited["fault"] for cited in each.citations) for each in standing),
        "audit": result.objections,
    }
    result.doubts = [doubt for doubt in get_args(Doubt) if doubt in doubts or found.get(doubt)]
    grave = _GRAVE.intersection(result.doubts)
    result.grade = "contested" if grave else "likely" if result.doubts else "firm"


def is_invented(finding: Pooled) -> bool:
    """Say whether it has quotes, and nothing that it cites is really there."""
    cited = finding.citations
    return any(each["quote"] for each in cited) and all(each["fault"] for each in cited)


def is_split(spec: Spec, finding: Pooled) -> bool:
    weights = _weigh(spec, finding)
    return bool(weights["holds"] and weights["wrong"]) and not _say_of_most(weights)


def is_vouched_for(spec: Spec, finding: Pooled) -> bool:
    """Say whether a person found it or says that it holds, and no person says otherwise."""
    people = {seat.name for seat in spec.seats if seat.person}
    said = {each.verdict for each in finding.verdicts if each.by in people}
    backed = "holds" in said or not people.isdisjoint(finding.found_by)
    return backed and "wrong" not in said


def has_heard(finding: Pooled, seat: str) -> bool:
    return any(e.by == seat and e.verdict in (*_SIDES, "unsure") for e in finding.verdicts)


def _count_heard(finding: Pooled) -> int:
    return sum(each.verdict in _SIDES for each in finding.verdicts)


def _weigh(spec: Spec, finding: Pooled) -> Counter[str]:
    """Add up the weight of each verdict. A missing judge stays in the total, unless it declined."""
    weight_of = {seat.name: seat.weight for seat in spec.seats}
    weights: Counter[str] = Counter()
    for each in finding.verdicts:
        if each.verdict != "declined":
            weights[each.verdict] += weight_of[each.by]
    return weights


def _say_of_most(weights: Counter[str]) -> str | None:
    """Give the verdict that leads the next by over a third of the examiners' weight."""
    total, (holds, minor, wrong) = weights.total(), (weights[side] for side in _SIDES)
    if over_a_third(wrong - max(holds, minor), total):
        return "wrong"
    # Whoever calls a finding wrong agrees at least that it is not worth raising.
    if over_a_third(minor + wrong - holds, total):
        return "minor"
    return "holds" if over_a_third(holds - max(minor, wrong), total) else None


def _stand(spec: Spec, finding: Pooled, weights: Counter[str]) -> tuple[Standing, Grounds | None]:
    if is_invented(finding):
        return "refuted", "quotes"
    most = _say_of_most(weights)
    if most in ("wrong", "minor"):
        return "refuted" if most == "wrong" else "minor", "examiners"
    if len(finding.found_by) > 1:
        return "confirmed", "seats"
    if shown_by := _shown_by(spec, finding):
        return "confirmed", shown_by
    return ("upheld", "examiners") if most else ("open", None)


def _shown_by(spec: Spec, finding: Pooled) -> Grounds | None:
    if is_vouched_for(spec, finding):
        return "person"
    # Code prints what it is told to, so a finder's own run needs the examiners behind it.
    backing = (e for e in finding.verdicts if e.verdict == "holds" and e.by not in finding.found_by)
    cited = [each for opinion in backing for each in opinion.citations]
    if _say_of_most(_weigh(spec, finding)) == "holds":
        cited += finding.citations
    return "code" if any(map(_is_a_run, cited)) else None


def _is_a_run(cited: Json) -> bool:
    """Say whether this is output that the citation check found in a run of Python."""
    found = cited.get("found", {})
    printed = found.get("mark") == "lines" and not any(row["file"] for row in found["rows"])
    return printed and cited["query"].startswith("python:") and not cited["fault"]


def _agree_severity(finding: Pooled) -> Severity:
    """Take the middle one of each seat's last word, and the graver where two are in the middle."""
    said = {each.by: each.severity for each in reversed(finding.raised) if each.severity}
    said |= {e.by: e.severity for e in finding.verdicts if e.severity and e.verdict != "wrong"}
    return _SEVERITIES[median_low(map(_SEVERITIES.index, said.values()))] if said else "medium"


def _missing_judges(spec: Spec, finding: Pooled) -> Iterator[str]:
    """Yield the judges whose missing verdicts could have changed this finding's standing."""
    if missing := [each.by for each in finding.verdicts if each.verdict in _MISSING]:
        weights = _weigh(spec, finding)
        weight = sum(weights.pop(kind, 0) for kind in _MISSING)
        imagined = (weights + Counter({side: weight}) for side in _SIDES)
        if any(_stand(spec, finding, each)[0] != finding.standing for each in imagined):
            yield from missing
