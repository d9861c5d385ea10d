"""The parts of a brief, in the order in which they are read."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from tournaments.protocol.history import Grade
from tournaments.reports.briefs.wording import below_headline
from tournaments.reports.shape import Place, Point, Position

# on: makes the point. joined: opposed it, and came round. left: made it, and gave it up.
Dot = Literal["on", "joined", "against", "left", "silent"]


@dataclass
class ThePoint:
    label: str  # such as "Answer" or "No agreement"
    line: str = ""  # the short answer, or the choice that is left to the reader
    note: str = ""
    solution: Position | None = None

    @property
    def text(self) -> str:
        """The solution's text, less what the line above it has said."""
        if not self.solution or self.solution.text.strip() == self.line:
            return ""
        return below_headline(self.solution.text, self.line)


@dataclass
class Trust:
    word: str  # the grade, or what stands in its place
    advice: str
    headline: str = ""
    reasons: list[Remark] = field(default_factory=list)
    grade: Grade | None = None


@dataclass
class Remark:
    """Verdion's own words are in `text`, and a neuron's or a person's in `quote`."""

    label: str
    text: str
    quote: str = ""
    settled: bool = False

    def __str__(self) -> str:
        said = f"{self.label}: {self.text}" if self.label else self.text
        return f"{said} “{self.quote}”" if self.quote else said


@dataclass
class Side:
    """One camp of a Rejection."""

    name: str
    conclusion: str
    holders: str
    case: list[str] = field(default_factory=list)
    choose_if: str = ""
    solution: Position | None = None


@dataclass
class Question:
    label: Literal["Assumed", "Open question"]
    text: str


@dataclass
class MapRow:
    point: Point
    statement: str
    support: str
    dots: list[Dot]


@dataclass
class MapPart:
    title: str
    tone: Literal["agreed", "disputed", "unique", "overruled"]
    rows: list[MapRow]
    more: list[MapRow]  # These follow with the record, so that a brief stays short.


@dataclass
class Table:
    title: str
    rows: list[list[str]]  # The first is the header.
    note: str = ""


@dataclass
class Brief:
    title: str
    asked: str  # the task's opening, unless the title has said it
    tone: str  # the name of its colour and icon
    point: ThePoint
    decisions: list[str] = field(default_factory=list)  # what people did about a Rejection
    changed: list[Remark] = field(default_factory=list)  # since the turn that was answered
    trust: Trust | None = None
    sides: list[Side] = field(default_factory=list)
    shared: list[str] = field(default_factory=list)  # what all sides agree on
    against: list[Remark] = field(default_factory=list)  # the gravest first
    unopposed: str = ""  # what is said where nothing stands against it
    findings: list[Table] = field(default_factory=list)  # A run's page draws a richer one.
    tables: list[Table] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    evidence: list[str] = field(default_factory=list)  # the files and pages that were read
    ranking: list[Place] = field(default_factory=list)
    map: list[MapPart] = field(default_factory=list)
    map_note: str = ""
    lists: dict[str, list[str]] = field(default_factory=dict)  # a convergence test's findings
    how: str = ""  # the opening of "How it was decided"

    @property
    def is_open(self) -> bool:
        """Says whether the choice is still the reader's."""
        return self.tone in ("rejection", "refusal")

    @property
    def standing_against(self) -> int:
        return sum(not remark.settled for remark in self.against)

    @property
    def against_title(self) -> str:
        return "What else to weigh" if self.is_open else "What stands against it"

    @property
    def questions_title(self) -> str:
        return "What would settle it" if self.is_open else "What it rests on"
