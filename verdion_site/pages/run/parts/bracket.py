"""A round laid out in columns, with places kept for the matches still to come."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from tournaments.protocol.history import Match, Round, Side, Solution, View
from tournaments.reports import sentences


class Row(NamedTuple):
    label: str = ""  # empty until it is known who comes through
    author: str = ""
    score: str = ""
    fate: str = ""


class Box(NamedTuple):
    """All that is drawn of a slot."""

    rows: tuple[Row, ...]
    caption: str
    match_id: str = ""
    ending: str = ""


@dataclass
class Slot:
    rows: list[Row]
    match: Match | None = None

    def describe(self, stage: str, running: bool) -> str:
        if len(self.rows) == 1:
            return "Bye"
        if not self.match:
            return stage
        stopped = self.match.ending == "open" and not running
        return f"{stage} · {'Unfinished' if stopped else sentences.ending(self.match)}"

    def send_on(self) -> Row:
        if len(self.rows) == 1:
            return self.rows[0]
        ahead = (Row(row.label, row.author) for row in self.rows if row.fate == "won")
        return next(ahead, Row())


def lay_out_round(round_: Round, view: View, names: Mapping[str, str]) -> list[list[Slot]]:
    """Gives the round's columns. `names` has the names of options, by their texts."""
    if round_.phase in ("challenge", "placing"):  # These are no knockout of their whole draw.
        stages = ([fill_slot(match, view, names) for match in stage] for stage in round_.stages)
        return [slots for slots in stages if slots]
    columns = [
        [
            Slot([Row(label, _write_caption(view.text_of(label), names)) for label in slot])
            for slot in round_.draw
        ]
    ]
    while True:
        stage = len(columns) - 1
        for match in round_.stages[stage] if stage < len(round_.stages) else []:
            columns[-1][match.slot] = fill_slot(match, view, names)
        # A final that merges is followed by another, so stages can outnumber the halvings.
        if len(columns[-1]) == 1 and len(columns) >= len(round_.stages):
            return columns
        through = [slot.send_on() for slot in columns[-1]]
        columns.append([Slot(through[n : n + 2]) for n in range(0, len(through), 2)])


def fill_slot(match: Match, view: View, names: Mapping[str, str]) -> Slot:
    return Slot([_fill_row(match, side, view, names) for side in ("a", "b")], match)


def _fill_row(match: Match, side: Side, view: View, names: Mapping[str, str]) -> Row:
    withheld = match.ending == "open" and not match.panel
    # Where only sameness counted, a score would read as a contest.
    unscored = match.kind == "likeness" or (
        match.ending == "merged" and not (match.tally.a or match.tally.b)
    )
    votes = match.tally.a if side == "a" else match.tally.b
    return Row(
        sentences.side(match, side),
        _write_caption(view.solutions[match.corner(side).solution], names),
        "" if withheld or unscored else sentences.weight(votes),
        "" if not match.winner else "won" if match.winner == side else "lost",
    )


def _write_caption(solution: Solution, names: Mapping[str, str]) -> str:
    if not solution.text:
        return "Hidden for now"
    return solution.author or names.get(solution.text) or sentences.gist(solution)
