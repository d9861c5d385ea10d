"""What a flow's page adds: its graph, each step's course, and the steps that wait for a ruling."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from tournaments.access import Access
from tournaments.kinds.flows import flow_text
from tournaments.kinds.flows.flow_run import Flow
from tournaments.models import Run
from tournaments.protocol.history import View
from tournaments.protocol.steps import Entry, Step
from tournaments.reports.tiebreak_text import blindness
from tournaments.reports.tournament_data import with_names
from tournaments.scheduler.stored_runs import view_of
from verdion_site.pages.run.parts.findings import findings
from verdion_site.pages.run.parts.kinds.graph import layers
from verdion_site.pages.run.parts.visible_report import report_for
from verdion_site.pages.run.tiebreak import tie_of

_TONES = {
    "waiting": "waiting",
    "working": "running",
    "handing_over": "running",
    "escalated": "rejection",
    "disputed": "refusal",
    "done": "consensus",
}


@dataclass
class Shown:
    step: Step
    title: str
    words: str
    tone: str
    address: str
    trail: list[dict[str, Any]]


def flow(access: Access, view: View) -> dict[str, Any]:
    run = access.run
    steps = flow_text.steps_of(Flow().state(run))
    children = {child.key: child for child in run.children.only("key", "code", "stage", "parent")}
    # A share link opens this page alone, and a blind visitor only their own parts.
    addresses = {
        key: child.get_absolute_url()
        for key, child in children.items()
        if (access.member or access.invited) and not access.blind
    }
    rulers = {each.key: each for each in run.rulings.select_related("user", "tiebreak")}

    def described(entry: Entry) -> dict[str, Any]:
        headline, *said = flow_text.lines(entry, steps)
        ruled = entry.kind == "ruling"
        if ruled and (tie := rulers[entry.key].tiebreak) and tie.reply:
            said.append(f"They were asked to break the tie. {blindness(tie.reply['blind'])}")
        return {
            "headline": headline,
            "said": said,
            "refused": entry.said and entry.said.get("refused"),
            "address": not ruled and addresses.get(entry.key),
            "by": ruled and access.member and rulers[entry.key].by,
        }

    shown = {
        step.id: Shown(
            step,
            flow_text.title(step),
            *_standing(run, step, children.get(step.attempt)),
            addresses.get(step.attempt, ""),
            [] if access.blind else [described(entry) for entry in step.trail],
        )
        for step in steps.values()
    }
    rows = layers(list(steps.values()))
    found = {} if access.blind else _findings(run, [*steps.values()][-1])
    return report_for(access) | {
        **found,
        "no_ring": True,
        "layers": [([cell and shown[cell.id] for cell in row.cells], row.below) for row in rows],
        "narrow": all(len(row.cells) == 1 for row in rows),
        "steps": []
        if access.blind
        else [(each, flow_text.cuts(each.step)) for each in shown.values()],
        "stops": []
        if access.blind
        else [
            _stop(run, s, steps) | {"tie": tie_of(access, run.children.get(key=s.step.attempt))}
            for s in shown.values()
            if s.step.state in flow_text.WAYS
        ],
        "may_rule": access.rules and not run.parent_id and run.status != Run.Status.CANCELLED,
        "last": None if access.blind else [*steps.values()][-1],
    }


def _findings(run: Run, last: Step) -> dict[str, Any]:
    if not (run.result and last.solution):
        return {}
    child = run.children.get(key=last.attempt)
    return findings(run.task, view_of(child), last.solution["position"])


def _standing(run: Run, step: Step, child: Run | None) -> tuple[str, str]:
    words, tone = flow_text.STATES[step.state], _TONES[step.state]
    if step.ruling:
        return "By a ruling", "human"
    if tone == "running" and run.status != Run.Status.RUNNING:
        return run.status.capitalize(), run.status
    return (child and step.state == "working" and child.stage) or words, tone


def _stop(run: Run, shown: Shown, steps: dict[str, Step]) -> dict[str, Any]:
    step = shown.step
    framings = [e.said["framing"] for e in step.trail if e.kind == "framing" and e.said]
    return {
        "shown": shown,
        "step": step,
        "said": with_names(step.said or {}, run.task),
        "framing": framings[-1] if framings else "",
        "refusals": [(steps[id_].ring, said) for id_, said in step.refusals.items()],
    }
