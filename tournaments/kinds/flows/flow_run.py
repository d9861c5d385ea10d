"""A flow's run, and the two small kinds of run by which its Rings hand over."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, cast

from pydantic import ConfigDict, TypeAdapter

from tournaments.kinds.flows import flow_text
from tournaments.kinds.flows.weakest_step import grade_step, weigh_steps
from tournaments.kinds.parent import Leading, replies_to
from tournaments.kinds.polled import Polled
from tournaments.kinds.tournament import settlement_of
from tournaments.models import Run, Task
from tournaments.models.runs import searchable
from tournaments.notices import alerts
from tournaments.protocol.children import Nursery, all_gaps
from tournaments.protocol.engines import engine_of
from tournaments.protocol.replies import Json
from tournaments.protocol.states import FlowResult, FlowState
from tournaments.protocol.steps import Step
from tournaments.reports.briefs.agreement import word_agreement
from tournaments.reports.shape import Found, Report
from tournaments.reports.tournament_data import task_in, title_in, with_names
from tournaments.scheduler.stored_runs import stored_facts
from tournaments.text import markup
from tournaments.text.phrasebook import words
from tournaments.text.prose import prose

_STEPS = TypeAdapter(list[Step], config=ConfigDict(defer_build=True))


class Framing(Polled):
    name, stage = "framing", "Framing"


class Review(Polled):
    name, stage = "review", "Review"


class Flow(Leading):
    name = "flow"

    def record(self, run: Run) -> Json:
        return {"rulings": dict(run.rulings.values_list("key", "said"))}

    def play(self, record: Json, replies: Mapping[str, Json]) -> FlowState:
        return engine_of(record["spec"]).play_flow(record["spec"], replies, record["rulings"])

    def progress(self, run: Run, state: FlowState) -> Json:
        if not state.result:
            return {"stage": flow_text.stage(state.steps)}
        said = _result_report(state)
        won = said["solution"] or (state.steps[-1].solution if state.steps[-1].ruling else None)
        answer = searchable(won["answer"], won["text"]) if won else ""
        shown = {"answer": answer, "title": run.title or title_in(said)}
        return shown | {"result": state.result, "reply": said if run.parent_id else None}

    def finished(self, run: Run) -> None:
        if not run.parent_id and any(step.state != "done" for step in self.state(run).steps):
            alerts.escalated(run)

    def dump_state(self, state: FlowState) -> Json:
        # What a child said is in its own row.
        heard: Any = {"said": True, "trail": {"__all__": {"said"}}}
        return {"steps": _STEPS.dump_python(state.steps, mode="json", exclude={"__all__": heard})}

    def load_state(self, run: Run, outcome: Json) -> FlowState:
        replies, rulings = replies_to(run), self.record(run)["rulings"]
        for step in outcome["steps"]:
            step["said"] = replies.get(step["attempt"])
            for entry in step["trail"]:
                entry["said"] = (rulings if entry["kind"] == "ruling" else replies).get(
                    entry["key"]
                )
        result = cast(FlowResult | None, run.result or None)
        return FlowState(Nursery(replies), result, _STEPS.validate_python(outcome["steps"]))

    def facts(self, run: Run, state: FlowState, has_result: bool) -> Json:
        state = state if has_result else state._replace(result=None)
        return _facts(state, run.task, dict(run.children.values_list("key", "code")))

    def report(self, run: Run, blind: bool) -> Json:
        if blind:
            return {"steps": []}
        state = self.state(run)
        facts = stored_facts(run) or self.facts(run, state, has_result=bool(run.result))
        return _headlined(facts, state) | {"settlement": settlement_of(run)}

    def replayed(self, state: FlowState, record: Json) -> Json:
        codes = {key: child["report"]["run"] for key, child in record["children"].items()}
        return _headlined(_facts(state, task_in(record), codes), state)

    def paragraphs(self, run: Run, reported: Report) -> Iterator[str]:
        steps = flow_text.steps_of(self.state(run))
        rulers = {each.key: each.by for each in run.rulings.select_related("user", "tiebreak")}
        for step, shown in zip(steps.values(), reported.steps, strict=False):
            yield f"## {markup.inline(flow_text.title(step))}"
            about = words(step.brief), words(step.why), flow_text.cuts(step)
            yield from map(markup.inline, filter(None, about))
            lines = (
                line
                for entry in step.trail
                for line in flow_text.lines(entry, steps, rulers.get(entry.key, ""))
            )
            yield markup.bullets(lines) or "It has not started."
            if shown.solution and shown.solution != reported.solution:
                yield prose(shown.solution.text)

    def in_words(self, run: Run, reported: Report) -> Iterator[str]:
        for step in reported.steps:
            if ways := flow_text.WAYS.get(step.state):
                yield f"To go on: verdion rule {run} --step {step.id} {ways}"


def _result_report(state: FlowState) -> Json:
    stopped = (step for step in state.steps if step.state == "escalated")
    ending = next(stopped, state.steps[-1]).said if state.result else None
    return {
        **{key: (ending or {}).get(key, empty) for key, empty in Found().as_json().items()},
        **(weigh_steps(state.steps) if state.result else {}),
        "result": state.result,
        "gaps": all_gaps(state.children.heard()),
        "steps": [_step(step) for step in state.steps],
    }


def _facts(state: FlowState, task: Task, codes_by_key: Mapping[str, str]) -> Json:
    facts = with_names(_result_report(state), task)
    for shown, step in zip(facts["steps"], state.steps, strict=True):
        shown["run"] = codes_by_key.get(step.attempt)
    return facts


def _headlined(facts: Json, state: FlowState) -> Json:
    found = Found.model_validate(facts)
    # After a Refusal, how firm one Ring was says nothing of the whole.
    firm = word_agreement(found) if found.result != "refusal" else None
    summary = found.result and ". ".join(filter(None, [firm, flow_text.summary(state)]))
    return facts | {"summary": summary, "firmness": firm}


def _step(step: Step) -> Json:
    refusals = step.refusals.values() if step.state == "disputed" else ()
    return {
        **{name: getattr(step, name) for name in ("id", "ring", "brief", "state", "returns")},
        "needs": list(step.needs),
        "topic": step.topic or None,
        "routed": step.why or None,
        "solution": step.solution,
        "grade": grade_step(step),
        "objections": step.said and step.said["objections"],
        "refusals": [
            {"by": review["seat"], "reason": review["reason"]}
            for said in refusals
            for review in said["reviews"]
            if not review["accept"]
        ],
        "rulings": [entry.said for entry in step.trail if entry.kind == "ruling"],
        "inherited_cut": any(handoff["cut"] for handoff in step.received.values()),
    }
