"""What is changed on the way to a judge, and on the way back, so that neither side is misled."""

from __future__ import annotations

from collections.abc import Callable

from tournaments.models import Assignment, Run
from tournaments.protocol.replies import Ballot, Json, Reply
from tournaments.protocol.wants import Want
from tournaments.text.model_names import masked
from tournaments.text.phrasebook import worded
from tournaments.text.remarks import relabelled

_NAMES = {
    "draft": "the winning draft",
    "combined": "the combined text",
    "tested": "the proposed answer",
    "beside": "the draft beside it",
}


def brief_of(run: Run, want: Want) -> Json:
    brief: Json = worded(want.brief())
    if not want.names:
        return brief
    noun = "option" if run.spec.options else "position"
    # No request has this key, so no neuron gets it.
    brief["names"] = {side: reader_name(n, noun) for side, n in want.names.items()}
    mask = masker(run)
    for side in want.names:
        for part in ("text", "answer"):
            brief[side][part] = brief[side][part] and mask(brief[side][part])
    for rebuttal in brief["context"].get("rebuttals", []):
        rebuttal["text"] = mask(rebuttal["text"])
    return brief


def reader_name(label: str, noun: str = "position") -> str:
    """Give the words that stand for one side of a match in its judges' stored remarks."""
    return _NAMES.get(label, f"{noun} {label}")


def masker(run: Run) -> Callable[[str], str]:
    """Takes the names of the run's models out of what they wrote."""
    models = [member["model"] for member in run.lineup.values() if member["kind"] == "model"]
    if not models or run.spec.options:
        return str
    task = run.task
    texts = (each["text"] or "" for each in [*task.files, *task.context.get("conversation", [])])
    asked = "\n".join([task.text, task.criteria, *texts])
    return lambda text: masked(text, models, asked)


def as_readers_see(assignment: Assignment, reply: Reply) -> Reply:
    """A judge speaks of a first and a second solution, and readers never saw that order."""
    if isinstance(reply, Ballot) and (names := assignment.brief.get("names")):
        return relabelled(reply, names)
    return reply
