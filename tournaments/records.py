"""A run's full record, and the check that its replies really lead to its result."""

from __future__ import annotations

from typing import Any

from pydantic import ValidationError

from rings.errors import BadInput
from tournaments.history import dump_view, stored_replies, view_of
from tournaments.models import Run
from tournaments.protocol import RULES, Spec, play
from tournaments.protocol.replies import load_reply
from tournaments.reports import findings, report

FORMAT = 1


class Mismatch(Exception):
    """The record does not bear out what it claims."""


def export(run: Run) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "rules": run.rules,
        "kind": run.kind,
        "report": report(run),
        "started_at": run.started_at.isoformat(),
        "ended_at": run.ended_at and run.ended_at.isoformat(),
        "task": run.task.as_sent() | {"context": run.task.context},
        "neurons": {
            seat: {name: member[name] for name in ("kind", "model", "bias", "program")}
            for seat, member in run.lineup.items()
        },
        "spec": run.frozen_spec,
        "replies": stored_replies(run),
        "view": dump_view(view_of(run)),
        "comments": [
            {"at": c.at.isoformat(), "by": c.user and str(c.user), "text": c.text}
            for c in run.comments.select_related("user")
        ],
        "events": [
            {
                "at": e.at.isoformat(),
                "by": e.by or None,
                "action": e.action,
                "detail": e.detail,
            }
            for e in run.events.select_related("user")
        ],
    }


def verify(record: Any) -> str:
    """Play the record's replies again. Returns the result that they bear out."""
    if not isinstance(record, dict) or not {"format", "rules"} <= record.keys():
        raise BadInput("This is not a record from `verdion export`: it has no format and rules.")
    for name, known in ("format", FORMAT), ("rules", RULES):
        if record[name] != known:
            raise BadInput(f"The record has {name} {record[name]}. This Verdion knows {known}.")
    try:
        replies = {key: load_reply(key, reply) for key, reply in record["replies"].items()}
        state = play(Spec.model_validate(record["spec"]), replies)
        claimed = {"view": record["view"], "report": record["report"]}
    except (ValidationError, KeyError, AttributeError, TypeError) as error:
        raise BadInput(f"The record is damaged: {error}") from None
    replayed = {"view": dump_view(state.view), "report": findings(state.view)}
    if where := _difference(replayed, claimed, ""):
        raise Mismatch(f"The replies do not lead to what the record says, at {where[1:]}.")
    if not state.result:
        raise Mismatch("The record is of a run with no result, so there is none to verify.")
    return state.result.kind


def _difference(replayed: Any, claimed: Any, path: str) -> str | None:
    """The first place where the claim departs from the replay. Further keys are no claim."""
    if isinstance(replayed, dict) and isinstance(claimed, dict):
        parts = [(f"{path}.{key}", value, claimed.get(key)) for key, value in replayed.items()]
    elif isinstance(replayed, list) and isinstance(claimed, list) and len(replayed) == len(claimed):
        parts = [(f"{path}[{n}]", value, claimed[n]) for n, value in enumerate(replayed)]
    else:
        return None if replayed == claimed else path
    return next(filter(None, (_difference(one, two, at) for at, one, two in parts)), None)
