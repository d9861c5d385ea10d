"""The rules of a Stack or Cluster, as one pure function over its child runs.

1. A step starts once every step that it needs is done. A Stack's steps are a fixed line. A
   Cluster's come from its planning Ring, and end in a synthesis of them all.
2. After a Consensus, its author frames it for each step that needs it, whose judges review it. The
   step is done only when none refuses, so nothing is ever built on a result that may yet change.
3. A Refusal returns the step, with the reasons and with its solution in the field. When the returns
   are used up, the dispute waits for a ruling.
4. A Rejection goes up to the steps before, which may reframe once. Then it waits for a ruling.
5. A step that waits for a ruling holds only those that need it.
"""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from operator import not_
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from tournaments.protocol.children import Child, Nursery
from tournaments.protocol.passages import fit, passage, passages
from tournaments.protocol.phrases import join, say
from tournaments.protocol.replies import Json, Subtask
from tournaments.protocol.rules3.flows import handoffs, plans
from tournaments.protocol.rules3.flows.plans import MemberRing
from tournaments.protocol.rules3.spec import AnswerForm, Known
from tournaments.protocol.states import FlowState
from tournaments.protocol.steps import Entry, Ruling, Step


class FlowSpec(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    purposes: dict[str, str]  # of each Ring
    steps: tuple[tuple[str, str], ...] = ()  # a Stack's Rings and briefs
    planner: str = ""
    members: tuple[MemberRing, ...] = ()
    synthesis: str = ""
    records: dict[str, dict[str, tuple[int, int]]] = {}
    returns: int = 2
    inherits: int = 24_000  # characters, for all that one Ring is handed
    seed: int = 0
    answer_form: AnswerForm = "open"
    tolerance: str = ""
    options: tuple[str, ...] = ()  # The last step chooses among them, and the others see them.
    # These Rings review at any step but a plan. At the last, the task's answer form holds.
    reviewers: tuple[str, ...] = Field(default=(), exclude_if=not_)
    # What an evaluation holds the last step's answer against.
    known: Known | None = Field(default=None, exclude_if=not_)


def play_flow(
    spec: FlowSpec, replies: Mapping[str, Json], rulings: Mapping[str, Ruling]
) -> FlowState:
    flow = _Flow(spec, Nursery(replies), rulings)
    steps = flow.play()
    if flow.children.wanted:
        return FlowState(flow.children, None, steps)
    if any(step.state == "disputed" for step in steps):
        return FlowState(flow.children, "refusal", steps)
    agreed = steps[-1].state == "done" and not steps[-1].ruling
    return FlowState(flow.children, "consensus" if agreed else "rejection", steps)


class _Held(Exception):
    """This step goes no further for now."""


class _Flow:
    def __init__(self, spec: FlowSpec, children: Nursery, rulings: Mapping[str, Ruling]) -> None:
        self.spec, self.children, self.rulings = spec, children, rulings
        self.steps: dict[str, Step] = {}

    def play(self) -> list[Step]:
        spec = self.spec
        for n, (ring, brief) in enumerate(spec.steps):
            self._add(Step(str(n + 1), ring, brief, (str(n),) if n else ()))
        if spec.planner:
            with suppress(_Held):
                self._play(self._add(Step("plan", spec.planner, say("planning"))))
            planned = self.steps["plan"]
            lines = planned.solution["plan"] if planned.solution and planned.state == "done" else []
            for subtask in map(Subtask.model_validate, lines):
                ring, why = plans.route(subtask, spec.members, spec.records)
                self._add(Step(subtask.id, ring, subtask.task, subtask.needs, subtask.topic, why))
            needs = tuple(self.steps)[1:] or ("plan",)
            self._add(Step("synthesis", spec.synthesis, say("synthesis"), needs))
        for step in self.steps.values():
            if step.state == "waiting" and all(self.steps[n].state == "done" for n in step.needs):
                with suppress(_Held):
                    self._play(step)
        return list(self.steps.values())

    def _add(self, step: Step) -> Step:
        return self.steps.setdefault(step.id, step)

    def _play(self, step: Step) -> None:
        context: Json = {}
        incumbent, reframed = None, False
        room = self.spec.inherits
        for attempt in count(1):
            step.attempt = f"{step.id}/{attempt}"
            said = self._contest(step, context, incumbent)
            step.solution, step.dissent = said["solution"], said["dissent"]
            if step.solution:
                if self._hand_over(step, context):
                    return
                if step.returns >= self.spec.returns:
                    ruling = self._ruling(step, "disputed", context)
                    if ruling.way == "pass_on":
                        return self._overrule(step, ruling, step.refusals)
                step.returns += 1
                incumbent = step.solution
                refusals = [(self.steps[id_].ring, said) for id_, said in step.refusals.items()]
                context["refusals"] = handoffs.reasons(refusals, room // 4)
                context["refused"] = passage(step.solution, room // 4)
                continue
            may_reframe, reframed = not reframed, True
            if may_reframe and self._reframe(step, said):
                continue
            ruling = self._ruling(step, "escalated", context)
            if ruling.way == "choose":
                step.solution = next(p for p in step.dissent if p["position"] == ruling.position)
                step.dissent = [each for each in step.dissent if each is not step.solution]
                for later in self._after(step):
                    later.received[step.id] = self._handoff(step, later, "")
                return self._overrule(step, ruling, {later.id: {} for later in self._after(step)})
            context["earlier_positions"] = passages(step.dissent, room // 2)

    def _contest(self, step: Step, context: Json, incumbent: Json | None) -> Json:
        step.state, step.said, spec = "working", None, self.spec
        given: Json = {"brief": step.brief, **context}
        settings: Json = {}
        if step.needs:
            given["handoffs"] = [step.received[need] for need in step.needs]
        if ruled := [before.ring for before in self._before(step) if before.ruling]:
            given["ruled"] = ruled
        steered = [before for before in self._before(step) if before.sent_back is not None]
        if steered:
            room = spec.inherits // 6 // len(steered)
            given["sent_back"] = [
                {"ring": each.ring, "note": fit(each.sent_back or "", room)} for each in steered
            ]
        if step.id == "plan":
            settings["members"] = [member.model_dump(mode="json") for member in spec.members]
            given["planning"] = {"rings": settings["members"], "most": plans.MAX_SUBTASKS}
        # Only the last step gives the kind of answer that the task asks for.
        reviews = step.ring in spec.reviewers and step.id != "plan"
        form = spec.answer_form if self._is_last(step) else "findings" if reviews else "open"
        # A review has no field to stand in. Its seats are shown what was refused, and look again.
        if incumbent and form != "findings":
            kept: tuple[str, ...] = ("text", "answer", "key_points", "author", "findings")
            kept += ("check", "check_output", "expected_check", "tested")
            settings["incumbent"] = {name: incumbent[name] for name in kept if incumbent.get(name)}
        if spec.options and not self._is_last(step):
            given["options"] = handoffs.options(spec.options, spec.inherits)
        if spec.known and self._is_last(step):
            settings["known"] = spec.known.model_dump() | {"marks_drafts": False}
        subject = {"topic": step.topic} if step.topic else {}
        child = Child(
            step.attempt,
            "tournament",
            step.ring,
            given,
            subject,
            settings,
            "",
            form,
            guests=self._is_last(step),
            chooses=self._is_last(step),
        )
        if not (said := self._ask(step, child)):
            raise _Held
        step.said = said
        return said

    def _hand_over(self, step: Step, context: Json) -> bool:
        """Whether every step that needs this one accepts it. They are asked side by side."""
        step.state = "handing_over"
        refusals = {"refusals": context["refusals"]} if "refusals" in context else {}
        reviews = {}
        for later in self._after(step):
            key = f"{step.attempt}/frame/{later.id}"
            framed = self._ask(step, self._framing(key, step, later, refusals), later)
            reviews[later.id] = framed and self._review(step, later, framed["framing"])
        if not all(reviews.values()):
            raise _Held
        step.refusals = {id_: said for id_, said in reviews.items() if said and said["refused"]}
        step.state = "handing_over" if step.refusals else "done"
        return not step.refusals

    def _review(self, step: Step, later: Step, framing: str) -> Json | None:
        offer = later.received[step.id] = self._handoff(step, later, framing)
        key, context = f"{step.attempt}/review/{later.id}", {"brief": later.brief}
        child = Child(
            key, "review", later.ring, context, {"handoff": offer}, guests=self._is_last(later)
        )
        return self._ask(step, child, later)

    def _reframe(self, step: Step, said: Json) -> bool:
        """Whether a step before has found something new to say."""
        positions = passages(said["dissent"], self.spec.inherits // 4)
        framings = {}
        for before in (self.steps[need] for need in step.needs):
            earlier = step.received[before.id]["framing"]
            rejection = {"pattern": said["pattern"], "positions": positions, "framing": earlier}
            key = f"{step.attempt}/reframe/{before.id}"
            child = self._framing(key, before, step, {"rejection": rejection})
            framings[before.id] = self._ask(step, child, before, "reframing")
        if not all(framings.values()):
            raise _Held
        handed = dict(step.received)
        for id_, framed in framings.items():
            if framed and framed["framing"]:
                step.received[id_] = handed[id_] | self._handoff(
                    self.steps[id_], step, framed["framing"]
                )
        return step.received != handed

    def _framing(self, key: str, step: Step, later: Step, more: Json) -> Child:
        assert step.solution
        offer = self._handoff(step, later, "")
        purpose = self.spec.purposes[later.ring]
        following = {"ring": later.ring, "purpose": purpose, "brief": later.brief}
        context = {"brief": step.brief, "next": following, "dissent": offer["dissent"], **more}
        subject = {"solution": offer["solution"]}
        author = step.solution["author"] or ""  # A review's summary may be code's own.
        return Child(key, "framing", step.ring, context, subject, seat=author)

    def _handoff(self, step: Step, later: Step, framing: str) -> Json:
        assert step.solution
        room = self.spec.inherits // len(later.needs)
        raised = (step.said or {}).get("challenges", [])
        open_ = [each["text"] or say("no_reason") for each in raised if each["outcome"] == "open"]
        solution, dissent = step.solution, step.dissent
        return handoffs.handoff(step.ring, step.brief, framing, solution, dissent, room, open_)

    def _ruling(self, step: Step, state: Literal["escalated", "disputed"], context: Json) -> Ruling:
        step.state = state
        if not (ruling := self.rulings.get(step.attempt)):
            raise _Held
        step.trail.append(Entry("ruling", step.attempt, "", ruling.model_dump()))
        if ruling.way == "again":
            context["clarifications"] = [*context.get("clarifications", [])[-2:], ruling.note]
        return ruling

    def _overrule(self, step: Step, ruling: Ruling, later: Mapping[str, Json]) -> None:
        step.state, step.ruling = "done", ruling
        room = self.spec.inherits
        did = say("chosen" if ruling.way == "choose" else "passed_on")
        for each in (self.steps[id_] for id_ in later):
            note = fit(ruling.note, room // len(each.needs) // 6)
            ruled = {"ruling": join(did, " ", note) if note else did}
            each.received[step.id] = each.received[step.id] | ruled

    def _is_last(self, step: Step) -> bool:
        return step.id != "plan" and not self._after(step)

    def _before(self, step: Step) -> list[Step]:
        """All that it rests on, however far back."""
        wanted = {*step.needs} if step.id == "plan" else {*step.needs, "plan"}
        for each in reversed(self.steps.values()):
            wanted.update(each.needs if each.id in wanted else ())
        return [each for each in self.steps.values() if each.id in wanted]

    def _after(self, step: Step) -> list[Step]:
        return [later for later in self.steps.values() if step.id in later.needs]

    def _ask(
        self, step: Step, child: Child, other: Step | None = None, kind: str = ""
    ) -> Json | None:
        said = self.children.ask(child)
        step.trail.append(Entry(kind or child.kind, child.key, other.id if other else "", said))
        return said
