"""The report's keys. It is stored, printed, served and verified in this one shape.

A new key is one field here, with the default that records made before it are to be read with.
"""

from __future__ import annotations

from typing import Any, Literal

from pydantic import Field, model_validator

from tournaments.depths import STANDARD, Depth
from tournaments.protocol.history import (
    Basis,
    Became,
    ChallengeOutcome,
    Doubt,
    Fate,
    Grade,
    Grounds,
    Pattern,
    Said,
    Stance,
    Standing,
    Why,
)
from tournaments.protocol.replies import Certainty, CheckOutcome, GapKind, Json, Severity, flawed
from tournaments.protocol.states import Verdict
from tournaments.reports.parts import Later, Occasional, Part, Unchecked
from tournaments.text.phrasebook import with_codes

Status = Literal["running", "paused", "cancelled", "finished"]
Result = Literal["consensus", "rejection", "refusal"]
# Where Verdion's own words are in a text, the key beside it holds them as a code with its facts.
Code = Occasional[Json | None]


class Citation(Part):
    file: str = ""
    quote: str = ""
    line: int | None = None
    query: str = ""
    result: str = ""
    output: str = ""
    fault: str = Field(default="", description="Why it failed its check.")
    found: Occasional[Json | None] = Field(default=None, description="What the check found.")
    path: Occasional[str] = Field(default="", description="In a diff, the file that it changes.")
    new_line: Occasional[int | None] = Field(default=None, description="The line in `path`.")


class Finding(Part):
    statement: str
    certainty: Certainty
    citations: list[Citation] = []
    fault: str = ""
    severity: Occasional[Severity | None] = None
    fix: Occasional[str] = ""

    @property
    def flawed(self) -> bool:
        return flawed(self.as_json())


class Raised(Part):
    by: str
    statement: str
    severity: Severity | None


class Opinion(Part):
    by: str
    verdict: Said
    severity: Severity | None
    reason: str
    citations: list[Citation]
    at_first: Said | None = Field(description="Its first verdict, if it was asked again.")


class Pooled(Part):
    """One problem in a review, however many seats found it."""

    id: str
    statement: str
    severity: Severity
    standing: Standing
    grounds: Grounds | None = Field(description="What gave it its standing. Null if it is open.")
    split: bool = Field(description="The examiners stayed split on whether it is true.")
    found_by: list[str]
    raised: list[Raised] = Field(description="What each finder said, in its own words.")
    verdicts: list[Opinion]
    citations: list[Citation]
    fix: str


class Revisited(Part):
    """What has become of a finding that stood in an earlier review."""

    statement: str
    severity: Severity
    state: Became
    why: Why
    now: list[str] = Field(description="Its ids in this review, if it was found again.")


class Since(Part):
    run: str
    earlier: list[Revisited]
    new: list[str] | None = Field(description="Null if no neuron compared the two lists.")


class Expected(Part):
    statement: str
    found_as: list[str]


class Written(Part):
    text: str
    text_code: Code = None
    answer: str | None = None
    author: str | None = Field(default=None, description="Null for an option.")
    key_points: list[str] = []
    findings: Occasional[list[Finding]] = []
    plan: Occasional[list[Json]] = []
    check: CheckOutcome | None = Field(default=None, description="Null if the task has no check.")
    check_output: Occasional[str] = ""
    tested: Occasional[list[int]] = []
    expected_check: Occasional[CheckOutcome | None] = None


class Position(Written):
    position: str
    holders: list[str] = []
    rounds_won: list[int] = []
    arguments: Occasional[list[str]] = []
    insights: Occasional[list[str]] = []


class Solution(Position):
    combined: bool | None = Field(default=None, description="An editor wrote `text`.")
    draft: str | None = Field(default=None, description="If combined, the winning text.")
    draft_code: Code = None


class Place(Position):
    place: int
    tied: bool = Field(description="The ballots do not separate it from another in its place.")
    matches: dict[str, int]
    votes: dict[str, dict[str, int]]
    criticisms: list[str]
    name: str | None = Field(default=None, description="Of the file that the option came from.")


class Camp(Part):
    positions: list[str]
    holders: list[str]
    stance: Stance
    answer: str | None
    conclusion: str | None = Field(default=None, description="In the map's words.")
    choose_if: str | None = None
    voted_for_winner: list[str] = Field(default=[], description="Holders who did so as judges.")


class FirstDrafts(Part):
    backing: int = Field(alias="for")
    of: int


class Challenge(Part):
    text: str
    by: str
    outcome: ChallengeOutcome
    challenger: str | None = Field(default=None, description="The solution that its judge wrote.")
    step: Occasional[str] = Field(default="", description="In a flow, where it was raised.")


class Mover(Part):
    seat: str
    began: str = Field(description="Its first draft's answer, or else that draft's opening.")
    reason: str = Field(default="", description="What it said as it voted for the answer.")


class Ally(Part):
    id: str
    author: str
    answer: str | None


class Combining(Part):
    editor: str
    fate: Fate


class Quote(Part):
    author: str
    quote: str


class Point(Part):
    statement: str
    backing: list[Quote] = Field(alias="for")
    against: list[Quote]


class Map(Part):
    by: str
    drafts: int
    agreed: list[Point]
    disputed: list[Point]
    unique: list[Point]
    unsettled: list[str]
    overruled: list[Point] = Field(default=[], description="Made only by drafts that lost.")
    title: str | None = None
    crux: str | None = None
    assumptions: list[str] = []


class Checked(Part):
    solution: str
    position: str | None
    author: str | None
    revision: bool
    check: CheckOutcome
    output: str


class Gap(Part):
    neuron: str
    work: str
    kind: GapKind
    cause: str
    cause_code: Code = None
    count: int


class Found(Part):
    """What a Ring found. A flow takes these keys over from the run that gave its answer."""

    result: Result | None = None
    basis: Basis | None = None
    pattern: Pattern | None = None
    solution: Solution | None = Field(default=None, description="Null without Consensus.")
    grade: Grade | None = Field(default=None, description="How far to trust a Consensus.")
    doubts: list[Doubt] = Field(default=[], description="What kept it from a higher grade.")
    first_drafts: FirstDrafts | None = Field(
        default=None, description="How many reached the answer alone."
    )
    moved: list[Mover] = Field(default=[], description="Those who came round to the answer.")
    challenges: list[Challenge] = Field(
        default=[], description="Every objection, and every `neither`, against the answer."
    )
    missing_judges: list[str] = Field(
        default=[], description="Those whose missing vote could have changed the result."
    )
    waves: int | None = Field(default=None, description="How many times the run waited.")
    findings: list[Pooled] | None = Field(
        default=None, description="A review's table, by standing and then by severity."
    )
    since: Since | None = Field(default=None, description="Of a review that was asked again.")
    expected: list[Expected] | None = Field(default=None, description="Of an evaluation's review.")
    dissent: list[Position] = []
    objections: list[str] | None = Field(default=None, description="Null without an audit.")
    gaps: list[Gap] = []
    camps: list[Camp] | None = None
    agreeing: list[Ally] | None = None
    combining: Combining | None = None
    map: Map | None = Field(
        default=None, description="One neuron's reading of the drafts, with checked quotes."
    )
    ranking: list[Place] | None = Field(default=None, description="The options, best first.")
    checks: list[Checked] | None = Field(default=None, description="Null without a check.")

    @model_validator(mode="before")
    @classmethod
    def _upgrade(cls, record: Any) -> Any:
        """Brings a stored or exported record up to date: codes get their words, keys defaults."""
        return with_codes(record)


class Refusal(Part):
    by: str
    reason: str


class Step(Part):
    id: str
    ring: str
    brief: str
    brief_code: Code = None
    state: str
    returns: int
    needs: list[str]
    topic: str | None
    routed: str | None
    routed_code: Code = None
    solution: Solution | None
    grade: Grade | None = None
    objections: list[str] | None = None
    refusals: list[Refusal]
    rulings: list[Json]
    inherited_cut: bool
    run: str | None = Field(default=None, description="Its latest tournament.")


class Review(Part):
    seat: str
    weight: int
    accept: bool
    reason: str


class Conclusion(Part):
    run: int
    statement: str
    side: int


class Claim(Part):
    run: int
    statement: str
    certainty: Certainty
    citations: list[Citation]
    flawed: bool


class Compared(Part):
    """A finding of a convergence test, with what each run claims about it."""

    id: int
    statement: str
    certainty: Certainty
    citations: list[Citation]
    held_by: int
    runs: list[Claim]
    contradicts: list[int] = Field(description="Its own id is here if some run rules it out.")
    convergent: bool


class Mentioned(Part):
    statement: str
    certainty: Certainty
    flawed: bool = False
    runs: list[int]
    lost: bool


class JudgeScore(Part):
    right: int
    wrong: int
    abstained: int


class Rate(Part):
    hits: int
    of: int
    percent: float
    low: float
    high: float


class Mean(Part):
    mean: float
    low: float
    high: float


class Contender(Part):
    kind: Literal["ring", "majority", "alone"]
    name: str
    right: Rate
    answers: Rate
    right_of_all: Rate
    precision: Occasional[Rate | None] = None
    recall: Occasional[Rate | None] = None
    calls: Unchecked[Mean | None] = None
    cost_usd: Unchecked[Mean | None] = None


class Fared(Part):
    right: int
    wrong: int
    calls: float
    cost_usd: float | None


class Cheaper(Part):
    """The cheapest choice of seats and depth that one half of an evaluation's tasks picked."""

    outcome: Literal["found", "failed", "none", "too_few", "unknown"]
    tasks: int
    seats: list[str] = []
    depth: Depth | None = None
    judged_on: int = Field(default=0, description="The tasks that it was not chosen on.")
    missed: int = Field(default=0, description="Those of them where only the Ring was right.")
    choice: Fared | None = Field(default=None, description="An estimate, on those tasks.")
    ring: Fared | None = None


TiebreakState = Literal["awaited", "chose", "neither", "declined", "absent", "withdrawn"]


class Tiebreak(Part):
    run: str
    step: str | None
    person: str
    guest: bool
    asked_by: str | None
    state: TiebreakState
    due_at: str | None
    position: str | None
    reason: str
    cause: str | None
    blind: bool


class Settlement(Part):
    way: str
    position: str | None
    note: str
    by: str | None
    tiebreak: Tiebreak | None = None
    next_run: str | None


class Person(Part):
    seat: str
    guest: bool
    attendance: str


class Source(Part):
    url: str
    read_at: str
    name: str
    sha256: str


class Sight(Part):
    seat: str
    saw: list[str]
    refused: bool


class Pictures(Part):
    count: int
    seats: list[Sight]


class Seated(Part):
    kind: Literal["model", "program", "human"]
    model: str | None


class Answer(Part):
    question: str
    answer: str


class Answered(Part):
    answers: list[Answer]
    before: str = Field(description="The earlier turn's result, in a line.")
    grade: Grade | None = Field(description="The earlier turn's.")


class Reader(Part):
    seat: str
    whole: list[str] = Field(description="The files that it was sent whole.")
    parts: Occasional[int] = Field(default=0, description="In how many, for a long review.")
    in_part: list[str]
    steps: int
    lines: int = Field(description="The lines and rows that its steps showed it.")
    too_long: bool = Field(description="Whether a request with more was refused.")
    cut: bool = Field(description="Whether its earliest steps were cut from a prompt.")


class Report(Found):
    """A run in short. It may gain keys."""

    run: Unchecked[str] = ""
    kind: str = "tournament"
    rules: int = 1
    ref: Unchecked[str | None] = None
    ring: Unchecked[str] = ""
    depth: Depth = STANDARD
    depth_note: Unchecked[str | None] = Field(
        default=None, description="Says that a quick run is less firm."
    )
    title: Unchecked[str] = ""
    short_title: Unchecked[str] = Field(default="", description="The map's, or the owner's.")
    asked: Unchecked[str] = Field(default="", description="The task's opening, in plain text.")
    answer_form: Unchecked[str] = "open"
    seats: Unchecked[dict[str, Seated]] = {}
    answered: Unchecked[Answered | None] = Field(
        default=None, description="What a person answered of the earlier turn's questions."
    )
    seed: int | None = None
    status: Status = "running"
    stage: str | None = Field(default=None, description="Where a run that has not ended is.")
    cause: str | None = Field(default=None, description="Why it is paused.")
    damage: Occasional[str | None] = Field(
        default=None, description="Why the stored replies of an ended run cannot be played."
    )
    summary: Unchecked[str | None] = None
    firmness: Unchecked[str | None] = Field(
        default=None, description="How many agree, in plain words."
    )
    caveats: Unchecked[list[str]] = Field(
        default=[], description="Such as that the answer's code was not run."
    )
    settlement: Unchecked[Settlement | None] = None
    tiebreaks: Unchecked[list[Tiebreak]] = []
    triage: Unchecked[Occasional[dict[str, str]]] = Field(
        default={}, description="By a finding's id: accepted or dismissed."
    )
    weights: Later[Occasional[dict[str, float]]] = {}
    cautions: list[str] = []
    people: Unchecked[list[Person]] = []
    files: list[str] = []
    file_notes: Later[list[str]] = []
    pictures: Unchecked[Pictures | None] = None
    reading: Unchecked[list[Reader]] = []
    sources: Unchecked[list[Source]] = Field(
        default=[], description="The web pages that were read."
    )
    unopened_links: Unchecked[list[str]] = Field(
        default=[], description="Those of the task that no neuron opened."
    )
    follows_up: Unchecked[str | None] = None
    calls: Unchecked[int] = 0
    input_tokens: Unchecked[int] = 0
    output_tokens: Unchecked[int] = 0
    cost_usd: Unchecked[float | None] = Field(
        default=None, description="Null if an earlier release left calls out of it."
    )
    cost_estimated: Unchecked[bool] = Field(
        default=False, description="Some call is in the cost by an estimate."
    )
    started_at: Unchecked[str] = ""
    ended_at: Unchecked[str | None] = None

    # A flow, and its hand-overs
    steps: Occasional[list[Step]] = []
    framing: Occasional[str] = ""
    refused: Occasional[bool] = False
    against: Occasional[int] = 0
    total: Occasional[int] = 0
    reviews: Occasional[list[Review]] = []

    # A convergence test, its gate, and a neuron that answers alone
    verdict: Occasional[Verdict | None] = None
    runs: Occasional[list[Report]] = []
    conclusions: Occasional[list[Conclusion]] = []
    convergent: Occasional[list[Compared]] = []
    divergent: Occasional[list[Compared]] = []
    union: Occasional[list[Mentioned]] = []
    evidence_overlap: Occasional[int | None] = None
    pairs_related: Occasional[int] = 0
    pairs_left_out: Occasional[int] = 0
    expects: Occasional[str | None] = None
    surprise: Occasional[bool] = False
    memory_contradicted: Occasional[list[int]] = []
    limits: Unchecked[Occasional[list[str]]] = []
    relations: Occasional[list[str]] = []
    failed: Occasional[Written | None] = None

    # A tie-break
    breaks: Unchecked[Occasional[str | None]] = None
    state: Occasional[TiebreakState | None] = None
    position: Occasional[str | None] = None
    reason: Occasional[str] = ""
    blind: Occasional[bool] = False
    order: Occasional[list[str]] = []

    # A calibration with its pairs, and an evaluation
    judges: Occasional[dict[str, JudgeScore]] = {}
    votes: Occasional[dict[str, str]] = {}
    contenders: Occasional[list[Contender]] = []
    # The choice goes by costs, which replies cannot show.
    cheaper: Unchecked[Occasional[Cheaper | None]] = None

    @property
    def reviewed_in(self) -> str | None:
        """The Ring's run whose findings these are. A flow has those of its last step."""
        return self.steps[-1].run if self.steps else self.run
