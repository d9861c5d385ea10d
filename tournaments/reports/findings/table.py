"""What every form of a review's table says of a finding."""

from __future__ import annotations

from typing import NamedTuple

from tournaments.reports.shape import Citation, Pooled, Report

_GROUNDS = {
    "quotes": "No quote that was given for it is in the files.",
    "code": "A run of code showed it.",
    "person": "A person vouches for it.",
}
# Each as it is said of one examiner, and of several.
_VERDICTS = {
    "holds": ("says it holds", "say it holds"),
    "minor": ("calls it minor", "call it minor"),
    "wrong": ("calls it wrong", "call it wrong"),
    "unsure": ("is unsure", "are unsure"),
}


class Spot(NamedTuple):
    """Where a finding is. In a diff, that is the changed file and its new line."""

    file: str
    line: int | None
    quote: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


def list_quoted(finding: Pooled) -> list[Citation]:
    return [cited for cited in finding.citations if cited.quote and not cited.fault]


def find_spot(cited: Citation) -> Spot:
    if cited.path:
        return Spot(cited.path, cited.new_line, cited.quote)
    return Spot(cited.file or "task", cited.line if cited.file else None, cited.quote)


def list_spots(finding: Pooled) -> list[Spot]:
    """Gives each place once, however many finders quoted it."""
    spots: dict[str, Spot] = {}
    for spot in map(find_spot, list_quoted(finding)):
        spots.setdefault(str(spot), spot)
    return [*spots.values()]


def list_to_act_on(reported: Report) -> list[Pooled]:
    """Leaves out what is refuted or dismissed. The owner's word counts before the examiners'."""
    return [
        finding
        for finding in reported.findings or []
        if reported.triage.get(finding.id) == "accepted"
        or (finding.standing != "refuted" and finding.id not in reported.triage)
    ]


def describe_support(finding: Pooled) -> str:
    """Say who found a finding, and what the examiners made of it."""
    said: list[str] = [each.verdict for each in finding.verdicts]
    tally = ", ".join(
        f"{number} {words[number > 1]}"
        for verdict, words in _VERDICTS.items()
        if (number := said.count(verdict))
    )
    examined = f"Examiners: {tally}." if tally else "Not examined."
    grounds = _GROUNDS.get(finding.grounds or "", "")
    return f"Found by {', '.join(finding.found_by)}. {examined} {grounds}".strip()


def word_standing(reported: Report, finding: Pooled) -> str:
    is_new = reported.since and finding.id in (reported.since.new or ())
    said = finding.standing, "new" if is_new else "", reported.triage.get(finding.id, "")
    return ", ".join(filter(None, said))


def word_why_refuted(finding: Pooled) -> str:
    against = (each for each in finding.verdicts if each.verdict == "wrong" and each.reason)
    reason = next(against, None)
    return f"{reason.by}: {reason.reason}" if reason else describe_support(finding)
