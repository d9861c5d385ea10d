"""What the desk says to a person of whom nothing is asked."""

from __future__ import annotations

from typing import NamedTuple

from django.conf import settings

from tournaments.models import Participant, Run

_JOIN_IN = "You can still join in for whatever is left."


class Idle(NamedTuple):
    heading: str
    words: str


def explain_idleness(person: Participant) -> Idle:
    if person.attendance == "present":
        return Idle("Nothing is needed from you right now", _say_what_comes(person))
    if person.attendance == "declined":
        return Idle(
            "You have declined this task", f"Thank you for letting the team know. {_JOIN_IN}"
        )
    if person.missing().exists():
        short = ", and it is short of people" if person.run.pause == Run.Pause.TOO_FEW else ""
        late = f"The run had stopped waiting, but your answer would still count{short}."
        return Idle("It is not too late", late)
    excuse = "It had to go on, which is no fault of yours."
    return Idle("The run is no longer waiting for you", f"{excuse} {_JOIN_IN}")


def _say_what_comes(person: Participant) -> str:
    if not ("judge" in person.job or person.revises):
        by_mail = ", or close this page and wait for the outcome by e-mail"
        return f"You can watch the judging below{by_mail if settings.MAIL_SERVER else ''}."
    if settings.MAIL_SERVER:
        otherwise = "You can also close this page and wait for an e-mail."
    else:
        otherwise = "No e-mail will tell you, so keep this page open or look in again."
    return f"When something is, it appears here by itself. {otherwise}"
