"""A round laid out in columns, with places kept for the matches still to come."""

from __future__ import annotations

from dataclasses import dataclass

from tournaments import wording
from tournaments.protocol.history import Match, Round, Side, Solution, View


@dataclass
class Line:
    label: str = ""  # empty until it is known who comes through
    author: str = ""
    score: str = ""
    fate: str = ""


@dataclass
class Slot:
    lines: list[Line]
    match: Match | None = None

    def through(self) -> Line:
        if len(self.lines) == 1:
            return self.lines[0]
        ahead = (Line(line.label, line.author) for line in self.lines if line.fate == "won")
        return next(ahead, Line())


def bracket(round_: Round, view: View) -> list[list[Slot]]:
    columns = [
        [
            Slot([Line(label, _caption(view.text_of(label))) for label in slot])
            for slot in round_.draw
        ]
    ]
    while True:
        stage = len(columns) - 1
        for match in round_.stages[stage] if stage < len(round_.stages) else []:
            columns[-1][match.slot] = Slot([_line(match, s, view) for s in ("a", "b")], match)
        # A final that merges is followed by another, so stages can outnumber the halvings.
        if len(columns[-1]) == 1 and len(columns) >= len(round_.stages):
            return columns
        through = [slot.through() for slot in columns[-1]]
        columns.append([Slot(through[n : n + 2]) for n in range(0, len(through), 2)])


def _line(match: Match, side: Side, view: View) -> Line:
    withheld = match.ending == "open" and not match.panel
    return Line(
        wording.side(match, side),
        _caption(view.solutions[match.corner(side).solution]),
        "" if withheld else wording.weight(match.tally.a if side == "a" else match.tally.b),
        "" if not match.winner else "won" if match.winner == side else "lost",
    )


def _caption(solution: Solution) -> str:
    return solution.author or wording.gist(solution)
