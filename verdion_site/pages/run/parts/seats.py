"""Who sits in a run: the drawing of its Ring, and the people whom it waits for."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from django.conf import settings

from tournaments.people.awaited import Roll
from tournaments.reports import sentences
from tournaments.scheduler.activity import Activity
from verdion_site.pages.run.page import RunPage, Shown, blind_too

# The drawing is 100 wide.
_RADIUS = 38


class Disc(NamedTuple):
    x: float
    y: float
    seat: str
    kind: str
    state: str
    words: str


@dataclass
class Node:
    activity: Activity
    caption: str
    doing: str
    since: datetime | None


@dataclass
class Button:
    name: str
    label: str
    look: str = ""
    question: str = ""  # asked before it acts


@blind_too
def show_ring(page: RunPage) -> Shown:
    run, seats = page.run, _mark_reserves(page)
    held = {seat: position.label for position in page.view.standing() for seat in position.holders}
    judges = (seat for seat in run.frozen_spec.get("seats", []) if seat.get("judges"))
    weights = {seat["name"]: seat["weight"] for seat in judges}
    if len(set(weights.values())) < 2:
        weights = {}
    nodes = [
        Node(
            each,
            _describe_seat(each, weights.get(each.seat), held.get(each.seat)),
            "" if each.state in page.unsaid_states else each.words,
            None if run.ended or each.state == "failed" else each.since,
        )
        for each in seats
    ]
    discs = tuple(_place(each, 2 * math.pi * n / len(seats)) for n, each in enumerate(seats))
    return {"nodes": nodes, "discs": discs}


def _place(seat: Activity, angle: float) -> Disc:
    x, y = 50 + _RADIUS * math.sin(angle), 50 - _RADIUS * math.cos(angle)
    return Disc(round(x, 1), round(y, 1), seat.seat, seat.kind, seat.state, seat.words)


def _mark_reserves(page: RunPage) -> list[Activity]:
    """Gives the seats, with each reserve that has not been called on shown as one."""
    run = page.run
    reserves = {seat["name"] for seat in run.frozen_spec.get("seats", []) if seat.get("reserve")}
    if reserves:
        reserves -= {*run.assignments.filter(work="submit").values_list("seat", flat=True)}
    return [
        replace(each, state="reserve", words="in reserve") if each.seat in reserves else each
        for each in page.seats
    ]


def _describe_seat(seat: Activity, weight: int | None, holds: str | None) -> str:
    said = ["Model" if seat.kind == "model" and seat.detail in seat.seat else seat.detail]
    if weight is not None:
        said.append(f"weight {sentences.weight(weight)}")
    if holds:
        said.append(f"holds {holds}")
    return " · ".join(said)


@blind_too
def show_people(page: RunPage) -> Shown:
    access = page.access
    roll = page.call_roll() if access.reads_all or access.steers else []
    return {
        "mail": settings.MAIL_SERVER,
        "veiled": page.veiled,
        "roll": [(each, _list_buttons(page, each)) for each in roll],
    }


def _list_buttons(page: RunPage, entry: Roll) -> list[Button]:
    person, letter, mail = entry.person, entry.person.letter, settings.MAIL_SERVER
    if not (page.access.steers and person.expert):
        return []
    buttons = []
    if entry.owes:
        if mail and not (letter and letter.state == "no_server"):
            buttons.append(Button("nudge", "Nudge"))
        buttons.append(Button("extend", f"Extend by {person.deadline_hours} h"))
        buttons.append(Button("go_on", "Go on without"))
    elif person.attendance != "present":
        buttons.append(Button("call_back", "Ask again"))
    if page.veiled or not mail or (letter and (letter.undelivered or letter.cause)):
        buttons.append(Button("copy", "Get their link", "primary" if entry.owes else ""))
    if person.guest:
        loss = f"{person} can no longer open this run, and counts as absent."
        buttons.append(Button("withdraw", "Withdraw", "danger", f"Withdraw the invitation? {loss}"))
    return buttons
