"""What happened in a run. `play` builds it; pages, reports and exports only read it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from tournaments.protocol.phrases import Phrased, join
from tournaments.protocol.replies import (
    CheckOutcome,
    Draft,
    GapKind,
    Revision,
    Severity,
    Verdict,
    Work,
)

Side = Literal["a", "b"]
SIDES: tuple[Side, Side] = ("a", "b")
# Only rules 1 and 2 have confirming, likeness and combining.
MatchKind = Literal["heat", "final", "test", "placing", "confirming", "likeness", "combining"]
# once: heard in one order, in a show of hands.
Choice = Literal["a", "b", "tie", "neither", "flipped", "once", "absent", "declined", "spoiled"]
# split: a test found that the two reach different conclusions.
Ending = Literal["open", "won", "lot", "merged", "undecided", "unacceptable", "confirmed", "split"]
Pattern = Literal[
    "split_panel",
    "rotating_winners",
    "order_flips",
    "nothing_acceptable",
    "evenly_matched",
    "missing_ballots",
    "too_few_solutions",
    "checks_failed",
    "split_findings",  # A review's examiners stay split on a finding of high severity.
]
Fate = Literal[
    "open",
    "won",
    "lost",
    "different",
    "correction",  # It was preferred and called different, so it became a challenger.
    "overtaken",  # The test found a rival among the drafts, so a contest came first.
    "unchanged",
    "answer_differs",
    "citation_failed",
    "check_failed",
    "check_not_run",
    "too_long",
    "failed",
]
# unchecked: it could not be run, and another solution passed the task's check.
Stance = Literal["agrees", "objects", "unknown", "failed", "unchecked"]
Grade = Literal["firm", "likely", "contested"]
ChallengeOutcome = Literal["upheld", "answered", "withdrawn", "open"]
Phase = Literal[
    "draft",
    "map",
    "contest",
    "combine",
    "test",
    "challenge",
    "placing",
    "audit",
    "pool",
    "examine",
    "reexamine",
    "compare",
]
# What kept a Consensus from a higher grade.
Doubt = Literal[
    "few_drafts",
    "other_drafts",
    "missing_draft",
    "untested_draft",
    "check",
    "citation",
    "audit",
    "votes_against",
    "open_challenge",
    "missing_judge",
    "minority",
    # Only a review has these.
    "unread_part",  # No seat's review of every part came in.
    "unpooled",  # No neuron pooled the findings, so agreement between seats may have been missed.
    "unexamined",  # Fewer than two examiners gave a verdict on some finding.
    "open_findings",  # Some finding is open, or its examiners are split.
]
# survived: every other position failed the task's check.
Basis = Literal["rounds", "unanimous", "merged", "survived", "reviewed"]
Standing = Literal["confirmed", "upheld", "open", "minor", "refuted"]
# What gave a finding its standing. quotes: none of them is in the files. seats: two found it alone.
Grounds = Literal["quotes", "examiners", "seats", "code", "person"]
Said = Literal["holds", "minor", "wrong", "unsure", "absent", "declined", "spoiled"]
COMBINED = "combined"  # how the id of an editor's solution begins

# A field that some rules lack is empty under them, so that their records replay unchanged.


@dataclass(slots=True)
class Solution:
    id: str
    author: str  # empty for an option
    text: str
    answer: str | None
    key_points: list[str]
    plan: list[dict[str, Any]] | None = None
    findings: list[dict[str, Any]] | None = None
    listing: Phrased | None = None  # a plan, or a review's counts. Rules 1 have it in the text.
    check: CheckOutcome | None = None
    check_output: str | None = None
    expected_check: CheckOutcome | None = None
    tested: list[int] | None = None

    @classmethod
    def of(cls, id_: str, author: str, draft: Draft | Revision) -> Solution:
        findings = [finding.model_dump(mode="json") for finding in draft.findings] or None
        solution = cls(id_, author, draft.text, draft.answer, [*draft.key_points], None, findings)
        solution.check, solution.check_output = draft.check, draft.check_output or None
        solution.expected_check, solution.tested = draft.expected_check, [*draft.tested] or None
        return solution

    @property
    def failed(self) -> bool:
        return self.check == "failed"

    def outranks(self, other: Solution) -> bool:
        """Of two texts that say the same, the one that is known to work speaks for both."""
        return self.check == "passed" != other.check

    def shown(self) -> dict[str, Any]:
        """All that another neuron may see of it."""
        found: dict[str, Any] = {"findings": self.findings} if self.findings else {}
        if self.check:
            found["check"] = self.check
        if self.failed:  # For its author. No judge is shown a failed solution.
            found["check_output"] = self.check_output or ""
        text = join(self.text, self.text and "\n\n", self.listing) if self.listing else self.text
        return {"text": text, "answer": self.answer, **found}

    def told(self) -> dict[str, Any]:
        plan = {"plan": self.plan} if self.plan else {}
        written = {"author": self.author or None, "key_points": self.key_points}
        occasional = "check_output", "expected_check", "tested"
        checked = {name: getattr(self, name) for name in occasional}
        checked = {"check": self.check} | {name: said for name, said in checked.items() if said}
        return {**self.shown(), **written, **plan, **checked}


@dataclass(slots=True)
class Position:
    label: str
    solution: str  # the text that represents it
    members: list[str]
    holders: list[str] = field(default_factory=list)
    won: list[int] = field(default_factory=list)
    status: Literal["standing", "merged", "withdrawn"] = "standing"
    merged_into: str | None = None
    # These two are in the words of the map that proposed it as a camp.
    conclusion: str | None = None
    choose_if: str | None = None


@dataclass(slots=True)
class Cast:
    """One ballot. Its verdict names the match's sides, whichever was shown first."""

    first: Side
    verdict: Verdict | None = None
    same: bool | None = None
    explanation: str = ""
    insight: str = ""
    gap: GapKind | None = None
    cause: Phrased = ""
    errors: dict[Side, str] | None = None
    objection: str | None = None


@dataclass(slots=True)
class Vote:
    """What one judge's ballots on a match add up to."""

    seat: str
    weight: int
    choice: Choice
    same: bool | None
    ballots: list[Cast]
    carried: bool = False


@dataclass(slots=True)
class Tally:
    """Weights. `total` is the whole panel's, heard or not."""

    total: int
    size: int
    a: int = 0
    b: int = 0
    neither: int = 0
    accepts: int = 0
    same: int = 0
    different: int = 0


@dataclass(slots=True)
class Corner:
    position: str
    solution: str


@dataclass(slots=True)
class Match:
    id: str
    kind: MatchKind
    slot: int
    a: Corner
    b: Corner
    panel: list[str]
    tally: Tally
    votes: list[Vote] = field(default_factory=list)
    ending: Ending = "open"
    winner: Side | None = None  # after a merge, the side whose text is kept

    def corner(self, side: Side) -> Corner:
        return self.a if side == "a" else self.b

    def name(self, side: Side) -> str:
        """Where both sides are one position, they go by number."""
        if self.kind == "test":
            return "tested" if side == "a" else "beside"
        if self.kind == "combining":
            return "draft" if side == "a" else COMBINED
        if self.kind == "confirming":
            return self.a.position + ("¹" if side == "a" else "²")
        return self.corner(side).position

    def ballots(self) -> Iterator[Cast]:
        return (ballot for vote in self.votes if not vote.carried for ballot in vote.ballots)


@dataclass(slots=True)
class Move:
    """What a submitter did after a round."""

    seat: str
    action: Literal["keep", "back", "revise"]
    before: Corner
    after: Corner
    rebuttal: str | None = None


@dataclass(slots=True)
class Round:
    number: int
    draw: list[list[str]]  # the opening slots: two positions, or one with a bye
    confirming: bool = False
    stages: list[list[Match]] = field(default_factory=list)
    winner: str | None = None
    played: bool = False
    moves: list[Move] = field(default_factory=list)
    last_hearing: bool | None = None  # on likeness alone: it has no winner
    # A test has one stage, in which side a of every match is the answer. A challenge's final is
    # also round 1 of a contest, if a second judge voted for the challenger.
    phase: Literal["contest", "test", "challenge", "placing"] | None = None
    turn: int | None = None  # its number within its contest
    tally: Tally | None = None  # of a test: one vote for each judge, over all its matches

    def matches(self) -> Iterator[Match]:
        return (match for stage in self.stages for match in stage)


@dataclass(slots=True)
class Missing:
    """Replies that one neuron owed and did not give, for one cause."""

    neuron: str
    work: Work
    kind: GapKind
    cause: Phrased
    count: int = 1


@dataclass(slots=True)
class Case:
    """A position with what the judges said for it."""

    position: str
    arguments: list[str]
    insights: list[str]


@dataclass(slots=True)
class Camp:
    """Standing positions that say the same, as far as the run shows. The first one leads."""

    positions: list[str]
    holders: list[str]
    stance: Stance  # towards the leading camp
    conclusion: str | None = None
    choose_if: str | None = None
    # Its holders who, as judges, last voted for the winner against it.
    voted_for_winner: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Quoted:
    author: str
    quote: str


@dataclass(slots=True)
class Mapped:
    statement: str
    backing: list[Quoted]
    against: list[Quoted]


@dataclass(slots=True)
class Map:
    """One neuron's reading of the drafts, less what code could not find in them."""

    by: str
    drafts: list[str]
    agreed: list[Mapped]
    disputed: list[Mapped]
    unique: list[Mapped]
    unsettled: list[str]
    # Points that only drafts outside the winning camp made. They are in no other list.
    overruled: list[Mapped] = field(default_factory=list)
    title: str | None = None
    crux: str | None = None
    assumptions: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Place:
    """An option in the ranking. Those that the ballots do not separate share a place."""

    position: str
    place: int
    tied: bool
    matches: dict[str, int]  # won, lost and drawn
    votes: dict[str, dict[str, int]]  # of models and of people: for and against
    arguments: list[str]
    criticisms: list[str]


@dataclass(slots=True)
class Combining:
    editor: str
    draft: str  # the winning text
    fate: Fate = "open"
    match: Match | None = None
    confirms: bool = False  # Its match stood in for the confirming final.
    solution: str | None = None  # the id of the editor's text, where it is not COMBINED

    @property
    def text_id(self) -> str:
        return self.solution or COMBINED


@dataclass(slots=True)
class Challenge:
    """An objection, or a verdict of `neither`, against the answer."""

    text: str
    by: str
    outcome: ChallengeOutcome = "open"
    challenger: str | None = None  # the id of the solution that its judge wrote


@dataclass(slots=True)
class Raised:
    """What one seat said of a problem that it found alone."""

    by: str
    statement: str
    severity: Severity | None


@dataclass(slots=True)
class Opinion:
    """An examiner's last verdict on a finding, or why it gave none."""

    by: str
    verdict: Said
    severity: Severity | None = None
    reason: str = ""
    citations: list[dict[str, Any]] = field(default_factory=list)
    at_first: Said | None = None  # if it was asked a second time


@dataclass(slots=True)
class Pooled:
    """One problem in a review, however many seats found it."""

    id: str
    statement: str
    found_by: list[str]
    citations: list[dict[str, Any]]  # Those that passed their check come first.
    fix: str
    raised: list[Raised]
    own_citations: int  # how many of the first citations came with `statement`
    verdicts: list[Opinion] = field(default_factory=list)
    # These are counted once the examiners have been heard.
    severity: Severity = "medium"
    standing: Standing = "open"
    grounds: Grounds | None = None
    split: bool = False


Became = Literal["mended", "still_there", "unsure"]
# unchanged, changed: its passage is. left_out: its file is. not_compared: a step was incomplete.
Why = Literal["found_again", "examiners", "unchanged", "changed", "left_out", "not_compared"]


@dataclass(slots=True)
class Revisited:
    """What has become of a finding that stood in an earlier review."""

    statement: str
    severity: Severity
    state: Became
    why: Why
    now: list[str] = field(default_factory=list)  # its ids in this review


@dataclass(slots=True)
class Since:
    run: str
    earlier: list[Revisited]
    new: list[str] | None  # None if no neuron compared the two lists


@dataclass(slots=True)
class Expected:
    statement: str
    found_as: list[str]


@dataclass(slots=True)
class FirstDrafts:
    backing: int  # how many reached the answer alone
    of: int


@dataclass(slots=True)
class Result:
    kind: Literal["consensus", "rejection"]
    winner: str | None = None
    basis: Basis | None = None
    decided_by: str | None = None
    pattern: Pattern | None = None
    cases: list[Case] = field(default_factory=list)  # the dissent, or all sides of a Rejection
    objections: list[str] | None = None  # None unless an auditor has read the Consensus
    camps: list[Camp] | None = None
    map: Map | None = None
    ranking: list[Place] | None = None
    grade: Grade | None = None
    doubts: list[Doubt] = field(default_factory=list)
    first_drafts: FirstDrafts | None = None
    challenges: list[Challenge] = field(default_factory=list)
    missing_judges: list[str] = field(default_factory=list)  # whose vote could have changed it
    contest: list[int] = field(default_factory=list)  # the rounds of the contest that decided it

    def agreeing(self) -> list[str]:
        """The positions on the winner's side. Under rules 1, that is the winner alone."""
        if not self.winner:
            return []
        return self.camps[0].positions if self.camps else [self.winner]


@dataclass(slots=True)
class View:
    solutions: dict[str, Solution] = field(default_factory=dict)
    positions: dict[str, Position] = field(default_factory=dict)
    rounds: list[Round] = field(default_factory=list)
    gaps: list[Missing] = field(default_factory=list)
    result: Result | None = None
    combining: Combining | None = None
    phases: list[Phase] = field(default_factory=list)  # in order. The last is under way.
    first_drafts: list[str] = field(default_factory=list)  # the ids of what seats wrote alone
    waves: int | None = None  # how many times the run has waited for replies
    findings: list[Pooled] | None = None  # None unless the run is a review
    since: Since | None = None  # of a review that was asked again
    expected: list[Expected] | None = None  # of an evaluation's review, if a neuron matched them

    def standing(self) -> list[Position]:
        return [position for position in self.positions.values() if position.status == "standing"]

    def contenders(self) -> list[Position]:
        """A position that failed the task's check still stands, for the record, but never plays."""
        return [each for each in self.standing() if not self.solutions[each.solution].failed]

    def current(self, label: str) -> Position:
        """The position that goes by this label now, after any merges."""
        position = self.positions[label]
        return self.current(position.merged_into) if position.merged_into else position

    def text_of(self, label: str) -> Solution:
        return self.solutions[self.positions[label].solution]

    def going_out(self, winner: str) -> Solution:
        """Give the position's combined text if the judges chose that, or else its own text."""
        won, combining = self.text_of(winner), self.combining
        if combining and combining.fate == "won" and combining.draft == won.id:
            return self.solutions[combining.text_id]
        return won

    def drafts(self) -> list[Solution]:
        return [each for each in self.solutions.values() if not each.id.startswith(COMBINED)]

    def matches(self) -> Iterator[Match]:
        """Those of the rounds."""
        return (match for round_ in self.rounds for match in round_.matches())

    def all_matches(self) -> Iterator[Match]:
        yield from self.matches()
        if self.combining and self.combining.match:
            yield self.combining.match


def other(side: Side) -> Side:
    return "b" if side == "a" else "a"
