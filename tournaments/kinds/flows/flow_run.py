"""A flow's run, and the two small kinds of run by which its Rings hand over."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from tournaments.kinds.flows import flow_text
from tournaments.kinds.parent import Leading
from tournaments.kinds.polled import Polled
from tournaments.kinds.tournament import settlement_of
from tournaments.models import Run, Task
from tournaments.models.runs import searchable
from tournaments.notices import alerts
from tournaments.protocol.children import all_gaps
from tournaments.protocol.engines import engine_of
from tournaments.protocol.replies import Json
from tournaments.protocol.states import FlowState
from tournaments.protocol.steps import Step
from tournaments.reports import tournament_text
from tournaments.reports.firmness import firmness
from tournaments.reports.shape import Found, Report
from tournaments.reports.tournament_data import task_in, with_names
from tournaments.text import markup
from tournaments.text.phrasebook import words
from tournaments.text.prose import prose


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
        if not run.parent_id and any(step.state != "done" for step in state.steps):
            alerts.escalated(run, flow_text.summary(state))
        won = said["solution"] or (state.steps[-1].solution if state.steps[-1].ruling else None)
        answer = searchable(won["answer"], won["text"]) if won else ""
        return {"result": state.result, "answer": answer, "reply": said if run.parent_id else None}

    def report(self, run: Run, blind: bool) -> Json:
        if blind:
            return {"steps": []}
        state = self.state(run)
        # The run may have ended since its row was read, and a report must be of one moment.
        state = state if run.result else state._replace(result=None)
        codes = dict(run.children.values_list("key", "code"))
        return _described(state, run.task, codes) | {"settlement": settlement_of(run)}

    def replayed(self, state: FlowState, record: Json) -> Json:
        codes = {key: child["report"]["run"] for key, child in record["children"].items()}
        return _described(state, task_in(record), codes)

    def paragraphs(self, run: Run, reported: Report) -> Iterator[str]:
        yield from tournament_text.paragraphs(reported)
        steps = flow_text.steps_of(self.state(run))
        rulers = {each.key: each.by for each in run.rulings.select_related("user", "tiebreak")}
        for step in steps.values():
            yield f"## {markup.inline(flow_text.title(step))}"
            about = words(step.brief), words(step.why), flow_text.cuts(step)
            yield from map(markup.inline, filter(None, about))
            lines = (
                line
                for entry in step.trail
                for line in flow_text.lines(entry, steps, rulers.get(entry.key, ""))
            )
            yield markup.bullets(lines) or "It has not started."
            if step.solution and not (reported.solution and step.id == reported.steps[-1].id):
                yield prose(step.solution["text"])

    def in_words(self, run: Run, reported: Report) -> Iterator[str]:
        yield from tournament_text.in_words(reported)
        for step in reported.steps:
            yield from (f"{each.by} refuses: {each.reason}" for each in step.refusals)
            if ways := flow_text.WAYS.get(step.state):
                yield f"To go on: verdion rule {run} --step {step.id} {ways}"


def _result_report(state: FlowState) -> Json:
    stopped = (step for step in state.steps if step.state == "escalated")
    ending = next(stopped, state.steps[-1]).said if state.result else None
    return {
        **{key: (ending or {}).get(key, empty) for key, empty in Found().as_json().items()},
        "result": state.result,
        "gaps": all_gaps(state.children.heard()),
        "steps": [_step(step) for step in state.steps],
    }


def _described(state: FlowState, task: Task, codes: Mapping[str, str]) -> Json:
    """`codes`: of the children, by key."""
    reported = with_names(_result_report(state), task)
    for shown, step in zip(reported["steps"], state.steps, strict=True):
        shown["run"] = codes.get(step.attempt)
    # After a Refusal, how firm one Ring was says nothing of the whole.
    firm = firmness(Found.model_validate(reported)) if state.result != "refusal" else None
    summary = state.result and ". ".join(filter(None, [firm, flow_text.summary(state)]))
    return reported | {"summary": summary, "firmness": firm}


def _step(step: Step) -> Json:
    refusals = step.refusals.values() if step.state == "disputed" else ()
    return {
        **{name: getattr(step, name) for name in ("id", "ring", "brief", "state", "returns")},
        "needs": list(step.needs),
        "topic": step.topic or None,
        "routed": step.why or None,
        "solution": step.solution,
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
