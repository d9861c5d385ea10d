"""A Ring's settings as a run freezes them, and what makes them playable."""

from __future__ import annotations

from collections.abc import Sequence
from hashlib import blake2b
from operator import not_
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator

from tournaments.protocol.replies import Checked, Draft, Severity
from tournaments.protocol.rules3.flows.plans import MemberRing

MAX_OPTIONS = 12
BALLOT_STEPS = 2

AnswerForm = Literal["open", "text", "number", "findings"]
Passage = Literal["unchanged", "changed", "left_out", "unquoted"]


class Seat(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    submits: bool = True
    judges: bool = True
    # Thousandths: in floats, one vote of 0.7 would beat a third of three.
    weight: int = Field(default=1000, ge=0)
    person: bool = False
    # These two only bind people. Models and programs always judge heats and revise.
    judges_heats: bool = False
    revises: bool = False
    # It takes part only in place of a seat whose first draft failed.
    reserve: bool = Field(default=False, exclude_if=not_)


class Tools(BaseModel):
    """What the edges let neurons use. The rules never read it."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    python: bool = False
    judges_python: bool = False
    fetch: bool = False
    web: str = ""  # the name of a search service
    mcp: tuple[str, ...] = ()

    @property
    def for_authors(self) -> bool:
        return self.python or self.fetch or bool(self.web or self.mcp)


class Span(BaseModel):
    """Some lines of a file, with both ends."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    file: str
    first: int
    last: int


class EarlierFinding(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    statement: str
    severity: Severity
    stood: bool  # False if it was minor or dismissed. It is then only kept from counting as new.
    quotes: tuple[tuple[str, str], ...]  # each with the name of its file
    paths: tuple[str, ...] = ()  # the changed files that it quotes from a diff
    passage: Passage = "unquoted"  # what has become of those in the new files


class Earlier(BaseModel):
    """The review that this one asks again."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    run: str
    findings: tuple[EarlierFinding, ...]


class Known(BaseModel):
    """The answer that an evaluation expects."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    answer: str
    shown: str = ""  # what its cell shows, if that is rounded
    # A flow is not compared with its last Ring's first drafts, so those need no mark.
    marks_drafts: bool = Field(default=True, exclude_if=bool)


class Incumbent(Draft):
    author: str


class Spec(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    seats: tuple[Seat, ...]
    seed: int = 0
    wins: int = Field(default=2, ge=1)
    rounds: int = Field(default=3, ge=1)
    answer_form: AnswerForm = "open"
    self_judging: Literal["blind", "recused"] = "blind"
    revision: bool = True
    steps: int = 12  # for each draft
    tools: Tools = Field(default=Tools(), exclude_if=lambda tools: tools == Tools())
    auditor: str = ""
    # After a Refusal: the earlier Consensus, which stands in the field beside the new drafts.
    incumbent: Incumbent | None = None
    # For a Cluster's planning Ring, whose solutions are plans for these.
    members: tuple[MemberRing, ...] = ()
    options: tuple[str, ...] = ()  # the field, where it is given and nobody submits
    option_checks: tuple[Checked, ...] = ()  # one for each option, if the task has a check
    tolerance: str = ""
    editor: str = ""
    combine: bool = True
    tests_both_orders: bool = Field(default=False, exclude_if=not_)
    # For a review, by seat: the parts of files that it cannot take whole, and how many characters
    # of findings fit in one request.
    parts: dict[str, tuple[tuple[Span, ...], ...]] = Field(default={}, exclude_if=not_)
    rooms: dict[str, int] = Field(default={}, exclude_if=not_)

    def __hash__(self) -> int:
        """Estimates are cached by their spec, and a field that is a dict has no hash."""
        return hash((self.seats, self.wins, self.rounds, self.answer_form))

    # What a review's finished table is held against. No finder or examiner of it sees these.
    earlier: Earlier | None = Field(default=None, exclude_if=not_)
    expected: tuple[str, ...] | None = Field(default=None, exclude_if=lambda each: each is None)
    # What an evaluation's answers are held against, once the result is settled.
    known: Known | None = Field(default=None, exclude_if=not_)

    @model_validator(mode="after")
    def _has_one_winner(self) -> Spec:
        if not self.wins <= self.rounds < 2 * self.wins:
            raise ValueError("wins must be more than half of rounds, and no more than rounds")
        if len({seat.name for seat in self.seats}) < len(self.seats):
            raise ValueError("two seats have the same name")
        return self

    @property
    def submitters(self) -> Sequence[Seat]:
        return [seat for seat in self.seats if seat.submits and not (seat.reserve or self.options)]

    @property
    def judges(self) -> Sequence[Seat]:
        return [seat for seat in self.seats if seat.judges and seat.weight and not seat.reserve]

    @property
    def reserves(self) -> Sequence[Seat]:
        return [seat for seat in self.seats if seat.reserve]

    @property
    def ballot_steps(self) -> int:
        return min(self.steps, BALLOT_STEPS) if self.tools.judges_python else 0

    def lot(self, *key: object) -> bytes:
        """A seeded sort key. `random.shuffle` may change between Python versions; a hash won't."""
        return blake2b("|".join(map(str, (self.seed, *key))).encode(), digest_size=8).digest()
