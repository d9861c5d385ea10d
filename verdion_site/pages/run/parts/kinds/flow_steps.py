"""What a flow's page adds: its graph, each step's course, and the steps that wait for a ruling."""

from __future__ import annotations

from dataclasses import dataclass

from tournaments.kinds.flows import flow_text
from tournaments.kinds.flows.flow_run import Flow
from tournaments.models import Run
from tournaments.protocol.steps import Entry, Step
from tournaments.reports.briefs import draft_map
from tournaments.reports.shape import Found
from tournaments.reports.tiebreak_text import blindness
from tournaments.reports.tournament_data import with_names
from tournaments.scheduler.stored_runs import view_of
from verdion_site.pages.run.page import RunPage, Shown, blind_too
from verdion_site.pages.run.parts.kinds.graph import lay_out_steps
from verdion_site.pages.run.parts.texts import gather_texts
from verdion_site.pages.run.parts.visible_report import show_report
from verdion_site.pages.run.tiebreak import show_tie

_TONES = {
    "waiting": "waiting",
    "working": "running",
    "handing_over": "running",
    "escalated": "rejection",
    "disputed": "refusal",
    "done": "consensus",
}


@dataclass
class Box:
    """A step in the graph, with nothing that its Ring said or was told."""

    id: str
    title: str
    words: str
    tone: str
    address: str


@blind_too
def show_graph(page: RunPage) -> Shown:
    steps, children = page.remember(_read_steps), page.remember(_read_children)
    boxes = {id_: _draw_box(page, step, children.get(step.attempt)) for id_, step in steps.items()}
    rows = lay_out_steps(list(steps.values()))
    return show_report(page) | {
        "layers": [([cell and boxes[cell.id] for cell in row.cells], row.below) for row in rows],
        "narrow": all(len(row.cells) == 1 for row in rows),
    }


def show_steps(page: RunPage) -> Shown:
    run, access = page.run, page.access
    steps, children = page.remember(_read_steps), page.remember(_read_children)
    rulers = {each.key: each for each in run.rulings.select_related("user", "tiebreak")}
    last = [*steps.values()][-1]

    def describe(entry: Entry) -> Shown:
        headline, *said = flow_text.lines(entry, steps)
        ruled = entry.kind == "ruling"
        if ruled and (tie := rulers[entry.key].tiebreak) and tie.reply:
            said.append(f"They were asked to break the tie. {blindness(tie.reply['blind'])}")
        child = None if ruled else children.get(entry.key)
        return {
            "headline": headline,
            "said": said,
            "refused": entry.said and entry.said.get("refused"),
            "address": child and page.link_to(child),
            "by": ruled and access.member and rulers[entry.key].by,
        }

    return _show_texts(page, last) | {
        "briefs": {id_: step.brief for id_, step in steps.items()},
        "steps": [
            (step, flow_text.title(step), [*map(describe, step.trail)], flow_text.cuts(step))
            for step in steps.values()
        ],
        "stops": [
            _show_stop(page, step, steps) for step in steps.values() if step.state in flow_text.WAYS
        ],
        "may_rule": access.rules and not run.parent_id and run.status != Run.Status.CANCELLED,
        "last": last,
    }


def _read_steps(run: Run) -> dict[str, Step]:
    return flow_text.steps_of(Flow().state(run))


def _read_children(run: Run) -> dict[str, Run]:
    return {child.key: child for child in run.children.only("key", "code", "stage", "parent")}


def _show_texts(page: RunPage, last: Step) -> Shown:
    if not (page.run.result and last.solution):
        return {}
    child = page.run.children.get(key=last.attempt)
    return {} if child.damage else gather_texts(view_of(child))


def _draw_box(page: RunPage, step: Step, child: Run | None) -> Box:
    words, tone = _describe_standing(page.run, step, child)
    return Box(step.id, flow_text.title(step), words, tone, page.link_to(child) if child else "")


def _describe_standing(run: Run, step: Step, child: Run | None) -> tuple[str, str]:
    words, tone = flow_text.STATES[step.state], _TONES[step.state]
    if step.ruling:
        return "By a ruling", "human"
    if tone == "running" and run.status != Run.Status.RUNNING:
        return run.status.capitalize(), run.status
    return (child and step.state == "working" and child.stage) or words, tone


def _show_stop(page: RunPage, step: Step, steps: dict[str, Step]) -> Shown:
    run = page.run
    framings = [e.said["framing"] for e in step.trail if e.kind == "framing" and e.said]
    said = Found.model_validate(with_names(step.said or {}, run.task))
    escalated = (each for each in steps.values() if each.state == "escalated")
    return {
        "box": _draw_box(page, step, None),
        "tie": show_tie(page.access, run.children.get(key=step.attempt)),
        "step": step,
        "said": said,
        "map": draft_map.draw_map(said) if step.state == "escalated" else [],
        "map_note": said.map and draft_map.word_caveat(said.map),
        "in_brief": run.result == "rejection" and step is next(escalated),
        "framing": framings[-1] if framings else "",
        "refusals": [(steps[id_].ring, said) for id_, said in step.refusals.items()],
    }
