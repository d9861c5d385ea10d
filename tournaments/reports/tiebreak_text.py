"""A request to break a tie, in plain words."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime

from tournaments.reports.shape import Report, Tiebreak

_STATES = {
    "awaited": "{person} is asked to break the tie.",
    "chose": "{person} broke the tie for position {position}, which is not a Consensus.",
    "neither": "{person} was asked to break the tie, and chose neither position.",
    "declined": "{person} was asked to break the tie, and declined.",
    "absent": "{person} was asked to break the tie, and gave no decision. {cause}",
    "withdrawn": "The request to {person} to break the tie was withdrawn.",
}


def outcome(request: Tiebreak) -> str:
    return _STATES[request.state].format_map(vars(request))


def blindness(blind: bool) -> str:
    if blind:
        return "They chose between the two leading positions, and were shown no authors or votes."
    return "They were not blind: they had seen the authors and the votes, or could have."


def lines(report: Report) -> Iterator[str]:
    for request in report.tiebreaks:
        said = [f"Step {request.step}:"] if request.step else []
        said.append(outcome(request))
        if request.due_at:
            said.append(f"They have until {datetime.fromisoformat(request.due_at):%F %R} UTC.")
        if request.reason:
            said.append(f"“{request.reason}”")
        if request.position:
            said.append(blindness(request.blind))
        yield " ".join(said)


def list_decisions(report: Report) -> Iterator[str]:
    """Says what people did about a Rejection, in the order in which they did it."""
    yield from lines(report)
    if (settled := report.settlement) and not settled.tiebreak:
        did = f"chose position {settled.position}, which is not a Consensus"
        if not settled.position:
            did = "carried this on" + (f" in run {settled.next_run}" if settled.next_run else "")
        yield f"{settled.by or 'Someone'} {did}. {settled.note}".strip()
