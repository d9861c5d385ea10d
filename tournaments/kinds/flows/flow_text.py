"""A flow's course in plain words."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tournaments.protocol.states import FlowState
from tournaments.protocol.steps import Entry, Step
from tournaments.reports import sentences
from tournaments.text.phrasebook import worded

STATES = {
    "waiting": "Waiting",
    "working": "At work",
    "handing_over": "Handing over",
    "escalated": "Rejection",
    "disputed": "Dispute",
    "done": "Consensus",
}
WAYS = {
    "escalated": "--choose POSITION, or --again --note TEXT",
    "disputed": "--pass-on, or --again --note TEXT",
}
_RULED = {
    "choose": "{by} chose position {position}, which is not a Consensus.",
    "pass_on": "{by} passed it on over the Refusal.",
    "again": "{by} sent it back.",
}


def steps_of(state: FlowState) -> dict[str, Step]:
    """By id, with their phrases in words."""
    return {step.id: _worded(step) for step in state.steps}


def _worded(step: Step) -> Step:
    trail = [replace(entry, said=worded(entry.said)) for entry in step.trail]
    return Step(**worded(vars(step)) | {"trail": trail})


def title(step: Step) -> str:
    if not step.id.isdecimal():
        return f"{step.id.capitalize()}: {step.ring}"
    return f"{'Subtask' if step.topic else 'Step'} {step.id}: {step.ring}"


def stage(steps: Sequence[Step]) -> str:
    done = sum(step.state == "done" for step in steps)
    held = sum(step.state in WAYS for step in steps)
    if steps[0].id == "plan" and not done:
        return "Planning"
    return f"{done} of {len(steps)} steps done" + (f", {held} stopped" if held else "")


def summary(state: FlowState) -> str:
    def name(step: Step) -> str:
        """Names a subtask by its number too, since one Ring can have several."""
        return title(step) if step.topic else step.ring

    steps = {step.id: step for step in state.steps}
    said = []
    for step in state.steps:
        if step.state == "disputed":
            refusers = "” and “".join(dict.fromkeys(name(steps[id_]) for id_ in step.refusals))
            returns = sentences.count(step.returns, "return")
            said.append(f"“{refusers}” refuses the work of “{name(step)}”, after {returns}.")
        elif step.state == "escalated":
            assert step.said
            said.append(
                f"“{name(step)}” reached no Consensus. {sentences.pattern(step.said['pattern'])}."
            )
    last = state.steps[-1]
    if last.state == "done":
        chosen = f"“{last.ring}” reached no Consensus, and a person chose."
        said.append(chosen if last.ruling else f"“{last.ring}” gave the answer.")
        if returns_ := sum(step.returns for step in state.steps):
            said.append(f"Work went back {sentences.count(returns_, 'time')} on the way.")
    if ruled := [name(step) for step in state.steps[:-1] if step.ruling]:
        said.append(f"It rests on a person's ruling at {', '.join(ruled)}.")
    steered = [name(step) for step in state.steps if step.sent_back is not None]
    if steered:
        said.append(f"A person sent the work of {', '.join(steered)} back with a note.")
    if shortened := [step.ring for step in state.steps if cuts(step)]:
        said.append(f"What {', '.join(dict.fromkeys(shortened))} was handed had to be cut.")
    return " ".join(said)


def cuts(step: Step) -> str:
    shortened = [handoff["ring"] for handoff in step.received.values() if handoff["cut"]]
    return f"What it got from {', '.join(shortened)} was cut to fit." if shortened else ""


def lines(entry: Entry, steps: Mapping[str, Step], by: str = "") -> Iterator[str]:
    """A headline, then whatever was said."""
    said, other = entry.said, entry.other and steps[entry.other].ring
    if said is None:
        doing = {"framing": f"Framing it for {other}", "review": f"{other} is reviewing it"}
        doing |= {"tournament": "The Ring is at work", "reframing": f"{other} may reframe"}
        yield doing[entry.kind]
    elif entry.kind == "tournament":
        if said["solution"]:
            yield from ("Consensus", sentences.gist(said["solution"]))
        else:
            yield f"Rejection. {sentences.pattern(said['pattern'])}"
        yield from (f"The auditor objects: {each}" for each in said["objections"] or [])
    elif entry.kind == "review":
        against, total = (sentences.weight(said[name]) for name in ("against", "total"))
        weights = f"{against} of its judges' total weight of {total} against"
        verdict = f"{'refused' if said['refused'] else 'accepted'} it, with {weights}"
        yield f"{other} {verdict if said['total'] else 'does no reviewing, so it stands'}"
        for each in said["reviews"]:
            if each["reason"]:
                does = "accepts" if each["accept"] else "refuses"
                yield f"{each['seat']} {does}: {each['reason']}"
    elif entry.kind == "ruling":
        yield from filter(
            None, [_RULED[said["way"]].format(**said, by=by or "A person"), said["note"]]
        )
    elif entry.kind == "framing":
        yield f"{'Framed' if said['framing'] else 'Offered, with no framing,'} for {other}"
        yield from filter(None, [said["framing"]])
    else:
        yield f"{other} {'reframed its result' if said['framing'] else 'had nothing to add'}"
        yield from filter(None, [said["framing"]])
