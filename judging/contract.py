"""The neuron contract: what every neuron is asked, and the base class of `python` neurons.

An `http` neuron receives these requests as JSON. docs/programs.md is the reference.
"""

from __future__ import annotations

import json
from operator import not_
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, model_validator

from judging.failures import Failure, NotMyJob, Unsuitable
from tournaments.protocol.replies import (
    Audit,
    Ballot,
    CheckOutcome,
    Citation,
    Draft,
    Examination,
    Finding,
    FindingVerdict,
    Framing,
    Point,
    Pooling,
    ProposedCamp,
    Quote,
    Reading,
    Relation,
    Review,
    Revision,
    Subtask,
)

__all__ = [
    "Audit",
    "AuditRequest",
    "Ballot",
    "Citation",
    "CombineRequest",
    "Draft",
    "Examination",
    "ExamineRequest",
    "Failure",
    "Finding",
    "FindingVerdict",
    "FrameRequest",
    "Framing",
    "Handoff",
    "JudgeRequest",
    "LabelledSolution",
    "ListedFinding",
    "MapRequest",
    "NotMyJob",
    "Point",
    "PoolRequest",
    "Pooling",
    "Program",
    "ProposedCamp",
    "Quote",
    "Reading",
    "Reason",
    "RelateRequest",
    "Relation",
    "Request",
    "Review",
    "ReviewRequest",
    "ReviseRequest",
    "Revision",
    "Solution",
    "Statement",
    "SubmitRequest",
    "Subtask",
    "Task",
    "ToolCall",
    "Unsuitable",
    "read_request",
]

STEPS_AT_ONCE = 4


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Task(_Frozen):
    text: str
    criteria: str = ""
    answer_form: Literal["open", "text", "number", "findings"] = "open"
    check: str = Field(default="", exclude_if=not_)
    check_is_hidden: bool = Field(default=False, exclude_if=not_)
    tolerance: str = Field(default="", exclude_if=not_)


class Solution(_Frozen):
    """A solution as neurons see it: never with its author."""

    text: str
    answer: str | None = None
    findings: list[Finding] = Field(default_factory=list, exclude_if=not_)
    check: CheckOutcome | None = Field(default=None, exclude_if=not_)
    check_output: str = Field(default="", exclude_if=not_)  # only of one that failed


class LabelledSolution(Solution):
    label: str


class Statement(_Frozen):
    statement: str


class Reason(_Frozen):
    """Why an examiner said, the first time round, that a finding holds or is wrong."""

    verdict: Literal["holds", "wrong"]
    reason: str
    citations: list[Citation] = Field(default_factory=list, exclude_if=not_)


class ListedFinding(_Frozen):
    """A finding of a review as neurons see it: never with who found it, or how many did."""

    id: str
    statement: str
    citations: list[Citation]
    reasons: list[Reason] = Field(default_factory=list, exclude_if=not_)


class ToolCall(_Frozen):
    """A reply that asks for a step first: to `submit`, `judge` or `examine`.

    The last two may only run Python, and only where the Ring lets judges do so.
    `tool` is `list`, `search`, `read`, `sql`, `done`, or a name from the request's `context.tools`.
    """

    tool: str = Field(min_length=1, max_length=200)
    query: str = Field(default="", max_length=10_000)
    file: str = Field(default="", max_length=1_000)
    line: int = 0
    lines: int = 0
    also: tuple[ToolCall, ...] = Field(default=(), max_length=STEPS_AT_ONCE - 1, exclude_if=not_)

    @model_validator(mode="before")
    @classmethod
    def _arguments_are_the_query(cls, data: Any) -> Any:
        """Those of an MCP tool may be given as an object."""
        if isinstance(data, dict) and isinstance(data.get("arguments"), dict):
            return {"query": json.dumps(data["arguments"], ensure_ascii=False)} | data
        return data

    @model_validator(mode="after")
    def _further_steps_are_one_list(self) -> ToolCall:
        if any(each.also for each in self.also):
            raise ValueError("only the first step may have `also`")
        return self


class _Request(_Frozen):
    id: str
    task: Task
    context: dict[str, Any] = Field(default_factory=dict)


class SubmitRequest(_Request):
    kind: Literal["submit"] = "submit"


class ReviseRequest(_Request):
    kind: Literal["revise"] = "revise"
    own: Solution
    leader: Solution


class JudgeRequest(_Request):
    kind: Literal["judge"] = "judge"
    a: Solution
    b: Solution


class Handoff(_Frozen):
    """What one Ring passes to another."""

    ring: str
    brief: str = ""
    framing: str = ""
    solution: Solution
    dissent: list[Solution] = Field(default_factory=list)
    dissent_left_out: int = 0
    challenges: list[str] = Field(default_factory=list, exclude_if=not_)  # that are still open
    cut: bool = False


class FrameRequest(_Request):
    kind: Literal["frame"] = "frame"
    solution: Solution


class ReviewRequest(_Request):
    kind: Literal["review"] = "review"
    handoff: Handoff


class AuditRequest(_Request):
    kind: Literal["audit"] = "audit"
    solution: Solution


class RelateRequest(_Request):
    kind: Literal["relate"] = "relate"
    a: Statement
    b: Statement


class CombineRequest(_Request):
    kind: Literal["combine"] = "combine"
    solution: Solution
    others: list[Solution]


class MapRequest(_Request):
    kind: Literal["map"] = "map"
    solutions: list[LabelledSolution]


class PoolRequest(_Request):
    kind: Literal["pool"] = "pool"
    findings: list[ListedFinding]


class ExamineRequest(_Request):
    kind: Literal["examine"] = "examine"
    findings: list[ListedFinding]


Request = (
    SubmitRequest
    | ReviseRequest
    | JudgeRequest
    | FrameRequest
    | ReviewRequest
    | AuditRequest
    | RelateRequest
    | CombineRequest
    | MapRequest
    | PoolRequest
    | ExamineRequest
)
_REQUEST: TypeAdapter[Request] = TypeAdapter(Annotated[Request, Field(discriminator="kind")])


def read_request(data: dict[str, Any]) -> Request:
    return _REQUEST.validate_python(data)


class Program:
    """Subclass this, and register the class under the entry point group `verdion.programs`.

    Each call gets a new instance, on a thread of its own. A method left out is "not a thing I do".
    """

    def check(self, task: Task) -> None:
        """Raise `Unsuitable` to turn a task away before a run starts."""

    def submit(self, request: SubmitRequest) -> Draft | ToolCall:
        raise NotMyJob

    def revise(self, request: ReviseRequest) -> Revision:
        raise NotMyJob

    def judge(self, request: JudgeRequest) -> Ballot | ToolCall:
        raise NotMyJob

    def frame(self, request: FrameRequest) -> Framing:
        raise NotMyJob

    def review(self, request: ReviewRequest) -> Review:
        raise NotMyJob

    def audit(self, request: AuditRequest) -> Audit:
        raise NotMyJob

    def relate(self, request: RelateRequest) -> Relation:
        raise NotMyJob

    def combine(self, request: CombineRequest) -> Draft:
        raise NotMyJob

    def map(self, request: MapRequest) -> Reading:
        raise NotMyJob

    def pool(self, request: PoolRequest) -> Pooling:
        raise NotMyJob

    def examine(self, request: ExamineRequest) -> Examination | ToolCall:
        raise NotMyJob
