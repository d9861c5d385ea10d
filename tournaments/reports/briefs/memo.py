"""A Rejection as a decision memo: the crux, and the sides with the case for each."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tournaments.reports import sentences
from tournaments.reports.briefs.brief import Side, ThePoint
from tournaments.reports.briefs.wording import flatten, join_names, name_solution
from tournaments.reports.shape import Camp, Position, Report
from tournaments.text.markup import shorten

_POINTS, _LENGTH = 3, 320
# These go on from "Choose this if" in lower case. Any other word may be a name.
_OPENER = re.compile(r"^(Your?|We|Our|The|There|They|It)\b(?= [a-z])")


def state_choice(reported: Report) -> ThePoint:
    split = (reported.firmness or "").removeprefix("No agreement: ").removeprefix("No answer: ")
    label = "No answer" if reported.pattern == "checks_failed" else "No agreement"
    why = [split[:1].upper() + split[1:] + "."] if split else []
    why += [f"{sentences.pattern(reported.pattern)}."] if reported.pattern else []
    if reported.map and reported.map.crux:
        line = flatten(reported.map.crux)
    else:
        line = why.pop(0) if why else ""
    return ThePoint(label, line, " ".join([*why, "Verdion does not guess, so a person decides."]))


def list_sides(reported: Report) -> list[Side]:
    """Gives one side for each camp, however many drafts it has, the largest first."""
    if reported.ranking:
        return []
    cases = {case.position: case for case in reported.dissent}
    groups: list[tuple[Position, Camp | None]] = [
        (cases[camp.positions[0]], camp)
        for camp in reported.camps or []
        if camp.positions[0] in cases
    ]
    groups = groups or [(case, None) for case in reported.dissent]
    groups.sort(key=lambda pair: (pair[0].check == "failed", -len((pair[1] or pair[0]).holders)))
    return [_make_side(case, camp, reported.answer_form) for case, camp in groups]


def _make_side(case: Position, camp: Camp | None, form: str) -> Side:
    conclusion = name_solution(case, form)
    if camp and camp.conclusion and form != "number":
        conclusion = flatten(camp.conclusion)
    holders = (camp or case).holders
    held = f"Held by {join_names(sorted(holders))}" if holders else f"Given up by {case.author}"
    held += ". It failed the check" * (case.check == "failed")
    choose_if = flatten(camp.choose_if or "") if camp else ""
    # The label already says these words.
    choose_if = re.sub(r"(?i)^(choose (this|it) )?if ", "", choose_if)
    choose_if = _OPENER.sub(lambda word: word[0].lower(), choose_if)
    return Side(case.position, conclusion, held, [*_make_case(case, conclusion)], choose_if, case)


def _make_case(case: Position, conclusion: str) -> Iterator[str]:
    points = [*map(flatten, case.key_points[:_POINTS])] or [flatten(case.text[: 4 * _LENGTH])]
    yield from (shorten(point, _LENGTH) for point in points if point != conclusion)
    if case.arguments:
        yield f"A judge: “{shorten(flatten(case.arguments[-1]), _LENGTH)}”"
