"""A Ring, Stack or Cluster as a run freezes it, so that editing it never changes a run."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from pydantic import BaseModel

from rings.config import seat_checks
from rings.errors import BadInput
from rings.experts import Invitee
from rings.models import Flow, Ring, Seat
from rings.models.tools import mcp_tools_in
from tournaments import protocol
from tournaments.depths import STANDARD, Depth, at_depth
from tournaments.protocol.replies import Json
from tournaments.protocol.rules3.flows.flow import FlowSpec
from tournaments.protocol.spec import Tools
from tournaments.track_record.weights import record_by_topic, weighing_of

MAX_GUESTS = 6


class Panel(BaseModel):
    """Whatever a task can be put to. Its neurons' settings are in the root's lineup."""

    kind: str = "tournament"
    name: str
    ring_id: int | None = None
    flow_id: int | None = None
    purpose: str = ""
    spec: Json
    depth: Depth = STANDARD  # which the spec already reflects
    on_failure: str = "pause"
    answer_form: str = "open"  # for a task that names none
    cautions: list[str] = []
    guests: list[str] = []
    deadlines: dict[str, int] = {}  # in hours, by seat

    @property
    def seats(self) -> list[str]:
        return [seat["name"] for seat in self.spec.get("seats", [])]


@dataclass
class Frozen:
    """A panel, with the panels and seats that its run may need."""

    panel: Panel
    budget_usd: Decimal
    budget_calls: int
    seats: list[Seat]
    parts: dict[str, Panel] = field(default_factory=dict)


def freeze(asked: Ring | Flow, guests: Sequence[Invitee] = (), depth: Depth = STANDARD) -> Frozen:
    if isinstance(asked, Ring):
        return freeze_ring(asked, guests, depth=depth)
    return _freeze_flow(asked, guests, depth)


def _freeze_flow(flow: Flow, guests: Sequence[Invitee], depth: Depth) -> Frozen:
    """Guests sit in the Ring that gives the answer."""
    steps = list(flow.steps.select_related("ring"))
    if fault := flow.fault(steps):
        raise BadInput(f"“{flow}” cannot run. {fault}")
    *earlier, last = flow.rings()
    rings = {ring.name: freeze_ring(ring, depth=depth) for ring in earlier if ring != last}
    taken = [seat.neuron.name for each in rings.values() for seat in each.seats]
    rings[last.name] = freeze_ring(last, guests, taken, depth)
    spec: Json = {"purposes": {name: each.panel.purpose for name, each in rings.items()}}
    spec["reviewers"] = [ring.name for ring in earlier if ring.answer_form == "findings"]
    if flow.planner and flow.synthesis:
        spec |= {"planner": flow.planner.name, "synthesis": flow.synthesis.name}
        spec["members"] = [
            {"ring": s.ring.name, "purpose": s.ring.purpose, "topics": s.topic_list} for s in steps
        ]
        spec["records"] = {step.ring.name: record_by_topic(step.ring) for step in steps}
    else:
        spec["steps"] = [(step.ring.name, step.brief) for step in steps]
    panel = Panel(
        kind="flow",
        name=flow.name,
        flow_id=flow.pk,
        purpose=flow.purpose,
        depth=depth,
        spec=FlowSpec(**spec, returns=flow.returns, inherits=flow.inherits).model_dump(mode="json"),
        cautions=[caution for each in rings.values() for caution in each.panel.cautions],
    )
    seats = {seat.neuron.name: seat for each in rings.values() for seat in each.seats}
    parts = {name: each.panel for name, each in rings.items()}
    return Frozen(panel, flow.budget_usd, flow.budget_calls, [*seats.values()], parts)


def freeze_ring(
    ring: Ring, guests: Sequence[Invitee] = (), taken: Sequence[str] = (), depth: Depth = STANDARD
) -> Frozen:
    seats = _with_guests(ring, guests, taken)
    # Guests, whose seats are not stored, come on top of a Ring that can run without them.
    if fault := seat_checks.fault(ring, [seat for seat in seats if seat.pk]):
        raise BadInput(f"The Ring “{ring}” cannot run. {fault}")
    weighing = weighing_of(ring, seats)
    frozen = _freeze_seats(ring, seats, weighing.weights, depth)
    frozen.panel.cautions = weighing.cautions
    return frozen


def freeze_draft(ring: Ring, seats: Sequence[Seat]) -> Frozen:
    """For the figures of a Ring that is not stored like this. Its weights are as configured."""
    if fault := seat_checks.fault(ring, seats):
        raise BadInput(fault)
    return _freeze_seats(ring, [*seats], {}, STANDARD)


def _freeze_seats(ring: Ring, seats: list[Seat], weights: dict[str, int], depth: Depth) -> Frozen:
    seated = [seat.neuron for seat in seats]
    for neuron in dict.fromkeys([ring.auditor, ring.editor]):
        if neuron and neuron not in seated:
            seats.append(Seat(ring=ring, neuron=neuron, submits=False, judges=False))
    models = {seat.neuron.name: seat.neuron.model or seat.neuron.name for seat in seats}
    spec = at_depth(_spec(ring, seats, weights), depth, models)
    seats = [seat for seat in seats if seat.neuron.name in {each.name for each in spec.seats}]
    panel = Panel(
        name=ring.name,
        ring_id=ring.pk,
        purpose=ring.purpose,
        spec=spec.model_dump(mode="json"),
        depth=depth,
        on_failure=ring.on_failure,
        answer_form=ring.answer_form,
        guests=[seat.neuron.name for seat in seats if not seat.neuron.pk],
        deadlines={seat.neuron.name: seat.deadline_hours for seat in seats},
    )
    return Frozen(panel, ring.budget_usd, ring.budget_calls, seats)


def _spec(ring: Ring, seats: Sequence[Seat], weights: dict[str, int]) -> protocol.Spec:
    tools = Tools(
        python=ring.python,
        judges_python=ring.judges_python,
        fetch=ring.fetch,
        web=ring.web.name if ring.web else "",
        mcp=tuple(mcp_tools_in(ring.mcp)),
    )
    played = [
        protocol.Seat(
            name=s.neuron.name,
            submits=s.submits,
            judges=s.judges,
            weight=weights.get(s.neuron.name, s.thousandths),
            person=s.neuron.kind == "human",
            judges_heats=s.neuron.kind == "human" and s.judges_heats,
            revises=s.neuron.kind == "human",
        )
        for s in seats
    ]
    return protocol.Spec(
        seats=tuple(played),
        rules=protocol.RULES,
        wins=ring.wins,
        rounds=ring.rounds,
        self_judging=ring.self_judging,  # type: ignore[arg-type]  # The spec checks it.
        revision=ring.revision,
        steps=ring.steps,
        auditor=ring.auditor.name if ring.auditor else "",
        combine=ring.combine,
        editor=ring.editor.name if ring.editor else "",
        tools=tools,
    )


def _with_guests(ring: Ring, guests: Sequence[Invitee], taken: Sequence[str]) -> list[Seat]:
    seats = ring.seating()
    if guests and not ring.team.allow_guests:
        raise BadInput("This team does not allow guests.")
    if len(guests) > MAX_GUESTS:
        raise BadInput(f"A task may have up to {MAX_GUESTS} guests.")
    for guest in guests:
        names = {str(ring.auditor), str(ring.editor), *(seat.neuron.name for seat in seats)}
        seats.append(guest.seat(ring, {*taken, *names}))
    if twice := seat_checks.seated_twice(seats):
        raise BadInput(twice)
    return seats
