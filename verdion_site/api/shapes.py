"""What the API takes and gives."""

from __future__ import annotations

from decimal import Decimal
from typing import Annotated, Any, Literal

from django.http import HttpRequest
from pydantic import BaseModel, ConfigDict, Field, StrictFloat, StrictInt

from rings.access import visitor_of
from rings.config import seat_checks
from rings.models import Ring, Team
from rings.models.rings import DEADLINE_HOURS, MAX_BUDGET_CALLS, MAX_BUDGET_USD
from tournaments.access import open_run
from tournaments.depths import IN_SHORT, STANDARD, Depth
from tournaments.files import attachments
from tournaments.kinds.convergence.rerun_plan import Plan
from tournaments.models import Run, Task
from tournaments.protocol.spec import AnswerForm
from tournaments.reports.shape import Report

ABOUT_FORM = (
    "With text or number, equal answers stand together. With findings, it is a review, and the "
    "report has a table of `findings`. Default: the Ring's."
)
ABOUT_CHECK = (
    "Python asserts or test_ functions, run after each solution's fenced Python. They can also "
    "read its `text` and `answer`. Or a JSON Schema, for its JSON. A solution that fails is out."
)
ABOUT_HIDING = "Keeps the check and its output from neurons, guests and exports."
ABOUT_TOLERANCE = "Numbers this close are one answer: an amount such as 0.01, or such as 0.5%."


class Budget(BaseModel):
    # A misspelt budget must not start a run without one.
    model_config = ConfigDict(extra="forbid")

    budget_usd: (
        Annotated[Decimal, Field(ge=Decimal("0.01"), le=MAX_BUDGET_USD, decimal_places=2)] | None
    ) = None
    budget_calls: Annotated[StrictInt, Field(ge=1, le=MAX_BUDGET_CALLS)] | None = None


class Resumption(Budget):
    model_config = ConfigDict(json_schema_extra={"examples": [{}]})

    without: list[str] = Field(default=[], description="Neurons to stop asking.")


class Check(Budget):
    model_config = ConfigDict(json_schema_extra={"examples": [{}]})

    runs: StrictInt | Literal["adaptive"] | None = Field(
        default=None, description="2 to 5 makes it a convergence test."
    )
    others: list[str] = Field(default=[], max_length=4, description="Rings to take turns with.")
    alone: bool = Field(default=False, description="Each run is one of the Ring's neurons.")
    expects: Literal["", "agree", "differ"] = ""

    def plan(self, team: Team) -> Plan:
        runs = "" if self.runs is None else str(self.runs)
        return Plan(runs, [*map(team.called, self.others)], self.alone, self.expects)

    def budget(self) -> dict[str, Any]:
        return self.model_dump(include={*Budget.model_fields})


class Question(Check):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {"ring": "starter", "task": "Depot, 0, 0\nMill, 3, 4\nInn, 3, 0\nFarm, 0, 4"}
            ]
        }
    )

    ring: str
    task: str
    criteria: str = Field(default="", description="What a good solution is.")
    answer_form: AnswerForm | None = Field(default=None, description=ABOUT_FORM)
    ref: str = Field(default="", max_length=1000, description="Your own name for this run.")
    seed: StrictInt | None = Field(default=None, description="Fixes the draws.")
    files: list[str] = Field(default=[], description="The ids of uploaded files.")
    again: str = Field(default="", description="An earlier review to compare the findings with.")
    use_memory: bool = False
    depth: Depth = Field(default=STANDARD, description=f"{IN_SHORT.capitalize()}.")
    options: list[str] = Field(
        default=[], description="2 to 12 candidates to choose among and rank. Nobody then submits."
    )
    check: str = Field(default="", description=ABOUT_CHECK)
    hide_check: bool = Field(default=False, description=ABOUT_HIDING)
    tolerance: str | StrictInt | StrictFloat = Field(default="", description=ABOUT_TOLERANCE)

    def as_task(self) -> Task:
        given = self.model_dump(include={"criteria", "options", "hide_check"})
        given["answer_form"] = self.answer_form or ""
        return Task(text=self.task, check_source=self.check, tolerance=str(self.tolerance), **given)

    def earlier_review(self, request: HttpRequest) -> Run | None:
        return open_run(visitor_of(request), self.again, "reads_all").run if self.again else None

    def settings(self, team: Team) -> dict[str, Any]:
        given = {"test": self.plan(team), "files": attachments.uploaded(team, self.files)}
        return (
            given | self.budget() | self.model_dump(include={"ref", "seed", "use_memory", "depth"})
        )


class Triage(BaseModel):
    model_config = ConfigDict(extra="forbid")

    finding: str = Field(description="Its `id`, such as f3.")
    said: Literal["accepted", "dismissed", ""] = Field(description="Empty takes it back.")


class Approval(BaseModel):
    model_config = ConfigDict(extra="forbid")

    run: str
    finding: int = Field(description="The `id` of one of its convergent findings.")


class Ruling(BaseModel):
    model_config = ConfigDict(extra="forbid")

    way: Literal["choose", "pass_on", "again"]
    step: str = Field(default="", description="Needed if more than one has stopped.")
    position: str = Field(default="", description="The one to choose.")
    note: str = ""


class Request(BaseModel):
    """To a person, to break a tie."""

    model_config = ConfigDict(extra="forbid")

    email: str = Field(default="", description="Whom to ask: a member, an expert or a guest.")
    name: str = Field(default="", description="A guest's name.")
    deadline_hours: StrictInt = DEADLINE_HOURS
    note: str = Field(default="", description="A reason, a clarification, or a word to the person.")
    step: str = Field(default="", description="Of a flow, if more than one has stopped.")


class Settling(Request):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"way": "ask", "email": "ada@example.com"}]}
    )

    way: Literal["choose", "pass_to", "again", "ask", "withdraw"]
    position: str = Field(default="", description="The one to choose.")
    ring: str = Field(default="", description="The one to pass it to.")


class Runs(BaseModel):
    runs: list[Report]
    next: str | None = Field(description="The path of the next page.")


class SeatShown(BaseModel):
    neuron: str
    kind: str
    submits: bool
    judges: bool
    weight: float


class RingShown(BaseModel):
    name: str
    purpose: str
    example: str
    wins: int
    rounds: int
    seats: list[SeatShown]
    fault: str | None = Field(description="Why it cannot run.")

    @classmethod
    def of(cls, ring: Ring) -> RingShown:
        seats = ring.seating()
        return cls(
            **{
                name: getattr(ring, name)
                for name in ("name", "purpose", "example", "wins", "rounds")
            },
            seats=[
                SeatShown(
                    neuron=seat.neuron.name,
                    kind=seat.neuron.kind,
                    submits=seat.submits,
                    judges=seat.judges,
                    weight=float(seat.weight),
                )
                for seat in seats
            ],
            fault=seat_checks.fault(ring, seats) or None,
        )


class FlowShown(BaseModel):
    name: str
    shape: Literal["stack", "cluster"]
    purpose: str
    rings: list[str]


class Rings(BaseModel):
    rings: list[RingShown]
    flows: list[FlowShown] = Field(description="Stacks and Clusters, which are asked as Rings are.")

    @classmethod
    def of(cls, team: Team) -> Rings:
        flows = [
            FlowShown.model_validate(vars(flow) | {"rings": [ring.name for ring in flow.rings()]})
            for flow in team.flow_set.all()
        ]
        return cls(rings=[RingShown.of(ring) for ring in team.ring_set.all()], flows=flows)


class Fault(BaseModel):
    detail: str
