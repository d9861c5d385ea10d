"""What a neuron may reply. The centre branches on these validated fields and on nothing else."""

from __future__ import annotations

import json
from collections.abc import Mapping
from operator import not_
from typing import Annotated, Any, Literal, TypeGuard, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)

from tournaments.protocol.phrases import Phrase

MAX_SOLUTION = 200_000
MAX_NOTE = 4_000
MAX_KEY_POINTS = 8
MAX_FINDINGS, MAX_CITATIONS = 50, 10
MAX_POOLED = 5_000  # ids in one reply to `pool` or `examine`
MAX_POINTS, MAX_QUOTES, MAX_UNSETTLED = 40, 60, 6
MAX_TITLE = 120

Json = dict[str, Any]
Work = Literal[
    "submit",
    "revise",
    "judge",
    "frame",
    "review",
    "audit",
    "relate",
    "combine",
    "map",
    "decide",
    "pool",
    "examine",
]
Certainty = Literal["ruled_out", "low", "medium", "high", "confirmed"]
Severity = Literal["high", "medium", "low"]
Verdict = Literal["a", "b", "tie", "neither"]
GapKind = Literal["absent", "declined", "spoiled"]
CheckOutcome = Literal["passed", "failed", "not_run"]


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _first_filled(most: int) -> AfterValidator:
    return AfterValidator(lambda notes: tuple(filter(None, notes))[:most])


# A note that runs long is cut, visibly: it is no reason to throw away a ballot or a solution.
Note = Annotated[str, AfterValidator(lambda text: clip(text.strip(), MAX_NOTE))]
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_SOLUTION)]
KeyPoints = Annotated[tuple[Note, ...], _first_filled(MAX_KEY_POINTS)]


class _Reply(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_missing(cls, data: Any) -> Any:
        if isinstance(data, dict) and None in data.values():
            return {name: value for name, value in data.items() if value is not None}
        return data


class EvidenceRow(_Reply):
    """A row or a line as it really stands. `place` counts within `file`, or else the output."""

    cells: tuple[str, ...]
    place: int
    file: str = ""


class Evidence(_Reply):
    """What the citation check has shown. Only `quote`, `rows`, `lines` and `task` are ticks."""

    mark: Literal["quote", "rows", "lines", "several", "empty", "uncopied", "no_files", "task"]
    columns: tuple[str, ...] = ()
    rows: tuple[EvidenceRow, ...] = ()
    total: int = 0  # rows in the output


def _as_text(copied: object) -> object:
    return json.dumps(copied, ensure_ascii=False) if isinstance(copied, list | dict) else copied


class Citation(_Reply):
    """A quote from a file, or a step (`query`) with rows copied from its output (`result`)."""

    file: Note = ""
    quote: Note = ""
    line: Annotated[int | None, AfterValidator(lambda n: n if n and 0 < n < 10**9 else None)] = None
    query: Note = ""
    result: Annotated[Note, BeforeValidator(_as_text)] = ""
    # The citation check writes these, whatever a neuron put there.
    output: Note = ""
    fault: Note = ""
    found: Evidence | None = Field(default=None, exclude_if=not_)  # None in earlier releases
    # For a quote from a diff: the file that it changes, and the line there.
    path: Note = Field(default="", exclude_if=not_)
    new_line: int | None = Field(default=None, exclude_if=not_)


_Severity = Annotated[Severity | None, BeforeValidator(lambda said: _lower(said) or None)]


class Finding(_Reply):
    statement: Note = Field(min_length=1)
    # A review's findings need none. No certainty equals this default, so each is stored.
    certainty: Annotated[Certainty, BeforeValidator(lambda said: _lower(said) or "medium")] = Field(
        default="", validate_default=True
    )
    citations: tuple[Citation, ...] = Field(default=(), max_length=MAX_CITATIONS)
    fault: Note = ""  # Only earlier releases wrote one.
    severity: _Severity = Field(default=None, exclude_if=not_)
    fix: Note = Field(default="", exclude_if=not_)


class Subtask(_Reply):
    """A line of a Cluster's plan. Whether the lines make sense is for `plans.fault` to say."""

    id: Text
    task: Text = ""
    topic: Text = ""
    needs: tuple[Text, ...] = ()
    ring: Text = ""


def _known_outcome(value: object) -> object:
    return value if value in get_args(CheckOutcome) else None


def _known_places(value: object) -> object:
    return [n for n in value if type(n) is int] if isinstance(value, list | tuple) else ()


_Outcome = Annotated[CheckOutcome | None, BeforeValidator(_known_outcome)]


class Checked(_Reply):
    """How a solution fared in the task's check. The edges write it, whatever a neuron put there."""

    check: _Outcome = None
    check_output: Annotated[Note, BeforeValidator(str)] = ""
    # Which of the text's fenced blocks were run, counted from 1.
    tested: Annotated[tuple[int, ...], BeforeValidator(_known_places)] = ()


class _Written(Checked):
    text: Text = ""
    answer: Annotated[Text | None, AfterValidator(lambda answer: answer or None)] = None
    key_points: KeyPoints = ()
    findings: tuple[Finding, ...] = Field(default=(), max_length=MAX_FINDINGS)
    plan: tuple[Subtask, ...] = ()
    expected_check: _Outcome = None  # An evaluation scores by it. No rule reads it.


class Draft(_Written):
    """The reply to `submit`, and to `combine`."""

    text: Text = Field(min_length=1)
    # In a review: its author was not sent every line. The edges write it.
    skimmed: bool = Field(default=False, exclude_if=not_)


class Revision(_Written):
    """The reply to `revise`. Only the action `revise` has a text."""

    action: Annotated[Literal["keep", "back", "revise"], BeforeValidator(_lower)]
    rebuttal: Note = ""  # With `keep`, it goes to the next round's judges.

    @model_validator(mode="after")
    def _a_revision_has_text(self) -> Revision:
        if self.action == "revise" and not self.text:
            raise ValueError("the action “revise” needs the revised text")
        return self


class Ballot(_Reply):
    """The reply to `judge`: one verdict on two solutions in one order."""

    verdict: Annotated[Verdict, BeforeValidator(_lower)]
    same: bool | None = None
    explanation: Note = ""
    insight: Note = ""
    # What the judge found wrong in each.
    errors_a: Note = ""
    errors_b: Note = ""
    # What is false or missing in the better one, or in both, and would change what a reader does.
    objection: Note = ""


class Decision(Ballot):
    """The reply to `decide`, which only a person is asked, to break the tie of a Rejection."""

    knew: bool = False  # the authors or the votes


class Framing(_Reply):
    """The reply to `frame`: how the next Ring should meet a result."""

    text: Note = ""


class Review(_Reply):
    """The reply to `review`: whether a Ring can work with what it is handed."""

    accept: bool
    reason: Note = ""


class Audit(_Reply):
    """The reply to `audit`: where a conclusion does not follow from its own evidence."""

    objections: Annotated[tuple[Note, ...], _first_filled(20)]


class Relation(_Reply):
    """The reply to `relate`."""

    relation: Annotated[Literal["same", "contradicts", "unrelated"], BeforeValidator(_lower)]


class Quote(_Reply):
    label: Note = ""
    quote: Note = ""


Quotes = Annotated[tuple[Quote, ...], AfterValidator(lambda quotes: quotes[:MAX_QUOTES])]


class Point(_Reply):
    """In JSON, `for_` is spelt `for`."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    statement: Note = ""
    for_: Quotes = Field(default=(), validation_alias="for", serialization_alias="for")
    against: Quotes = ()


class ProposedCamp(_Reply):
    """Drafts that a map takes to reach one conclusion."""

    labels: Annotated[tuple[Note, ...], _first_filled(MAX_QUOTES)] = ()
    conclusion: Note = ""
    choose_if: Note = ""


class Reading(_Reply):
    """The reply to `map`: what one neuron sees in the drafts, before code has checked it."""

    points: Annotated[tuple[Point, ...], AfterValidator(lambda points: points[:MAX_POINTS])]
    unsettled: Annotated[tuple[Note, ...], _first_filled(MAX_UNSETTLED)] = ()
    camps: Annotated[tuple[ProposedCamp, ...], AfterValidator(lambda all: all[:MAX_QUOTES])] = ()
    crux: Note = ""
    title: Annotated[str, AfterValidator(lambda text: clip(" ".join(text.split()), MAX_TITLE))] = ""
    assumptions: Annotated[tuple[Note, ...], _first_filled(MAX_UNSETTLED)] = ()


class Pooling(_Reply):
    """The reply to `pool`: the ids of findings that report the same problem."""

    groups: tuple[Annotated[tuple[Note, ...], Field(max_length=MAX_POOLED)], ...] = Field(
        max_length=MAX_POOLED
    )


class FindingVerdict(_Reply):
    id: Note
    verdict: Annotated[Literal["holds", "minor", "wrong", "unsure"], BeforeValidator(_lower)]
    severity: _Severity = None
    reason: Note = ""
    # With `holds`, output of the examiner's own run of Python shows the fault.
    citations: tuple[Citation, ...] = Field(default=(), max_length=MAX_CITATIONS)


class Examination(_Reply):
    """The reply to `examine`. Only a person's `findings` count: they are those that all missed."""

    verdicts: tuple[FindingVerdict, ...] = Field(max_length=MAX_POOLED)
    findings: tuple[Finding, ...] = Field(default=(), max_length=MAX_FINDINGS)


class Gap(_Reply):
    """Stands where a reply is missing. Only the scheduler writes one, never a neuron."""

    gap: GapKind
    cause: Note | Phrase = ""


Given = (
    Draft
    | Revision
    | Ballot
    | Framing
    | Review
    | Audit
    | Relation
    | Reading
    | Pooling
    | Examination
)
Reply = Given | Gap
REPLY_TO: dict[str, type[Given]] = {
    "submit": Draft,
    "revise": Revision,
    "judge": Ballot,
    "frame": Framing,
    "review": Review,
    "audit": Audit,
    "relate": Relation,
    "combine": Draft,
    "map": Reading,
    "decide": Decision,
    "pool": Pooling,
    "examine": Examination,
}


def has_new_text(reply: object) -> TypeGuard[Draft | Revision]:
    return isinstance(reply, Draft) or (isinstance(reply, Revision) and reply.action == "revise")


def dump_reply(reply: Reply) -> dict[str, Any]:
    return reply.model_dump(mode="json", exclude_defaults=True)


def load_reply(key: str, stored: Mapping[str, Any]) -> Reply:
    """Read back what `dump_reply` wrote. A key begins with its kind of work."""
    shape = Gap if "gap" in stored else REPLY_TO[key.partition("/")[0]]
    return shape.model_validate(stored)


def flawed(finding: Mapping[str, Any]) -> bool:
    return bool(finding["fault"]) or any(citation["fault"] for citation in finding["citations"])
