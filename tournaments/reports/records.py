"""A run's full record, and the check that its replies really lead to its result."""

from __future__ import annotations

from itertools import chain
from typing import Any

from pydantic import ValidationError

from rings.errors import BadInput
from tournaments.kinds.registry import KINDS, kind_of
from tournaments.models import Run
from tournaments.protocol import RULES
from tournaments.protocol.phrases import is_phrase
from tournaments.protocol.replies import Json
from tournaments.reports.report import report
from tournaments.text.phrasebook import as_coded

FORMAT = 1


class Mismatch(Exception):
    """A record does not bear out what it claims."""


def export(run: Run) -> Json:
    children = run.children.order_by("pk").iterator(100) if kind_of(run).leads else ()
    keyed = chain(kind_of(run).adopted(run).items(), ((child.key, child) for child in children))
    task = run.task
    options = {"options": task.options} if task.options else {}
    return {
        "format": FORMAT,
        "rules": run.rules,
        "kind": run.kind,
        "report": report(run),
        "started_at": run.started_at.isoformat(),
        "ended_at": run.ended_at and run.ended_at.isoformat(),
        "task": task.as_sent() | {"context": task.context, "files": task.files, **options},
        "neurons": {
            seat: {name: member[name] for name in ("kind", "model", "bias", "program")}
            for seat, member in run.lineup.items()
        },
        "spec": run.frozen_spec,
        "subject": run.subject,
        **kind_of(run).record(run),
        "children": {key: export(child) for key, child in keyed},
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
    for name, latest in ("format", FORMAT), ("rules", RULES):
        if record[name] not in range(1, latest + 1):
            known = f"1 to {latest}" if latest > 1 else "1"
            raise BadInput(f"The record has {name} {record[name]}. This Verdion knows {known}.")
    try:
        report = _replay(record, "")
    except (ValidationError, LookupError, AttributeError, TypeError, ValueError) as error:
        raise BadInput(f"The record is damaged: {error}") from None
    return str(report.get("verdict") or report.get("result") or record["kind"])


def _replay(record: Json, path: str) -> Json:
    children = record.get("children", {})
    reports = {key: _replay(child, f"{path}.children.{key}") for key, child in children.items()}
    replayed = KINDS[record["kind"]].replay(record, reports)
    # A spec from before rules 2 names none.
    replayed["rules"] = record["spec"].get("rules", 1)
    for key, child in children.items():
        # A checked run was finished before its test began, maybe under earlier rules.
        adopted = key == "run/1" and "first" in record["subject"]
        if child["rules"] != record["rules"] and not adopted:
            raise Mismatch(f"The run “{key}” played other rules than the run that led it.")
    ended = replayed.pop("ended")
    if options := record["spec"].get("options"):
        replayed["task"] = {"options": options}
    if where := _difference(_coded(replayed), _coded(record), path):
        raise Mismatch(f"The replies do not lead to what the record says, at {where[1:]}.")
    if not ended:
        raise Mismatch("The record is of a run with no result, so there is none to verify.")
    report: Json = replayed["report"]
    return report


def _coded(record: Json) -> Json:
    """Of a phrase in a report, the code and the facts are the claim, and not the words."""
    # A recheck's subject holds the report of the run that it checks.
    return record | {part: as_coded(record[part]) for part in record.keys() & {"report", "subject"}}


def _difference(replayed: Any, claimed: Any, path: str) -> str | None:
    """The first place where the claim departs from the replay. Further keys are no claim."""
    if is_phrase(replayed):
        return None if replayed == claimed else path
    if isinstance(replayed, dict) and isinstance(claimed, dict):
        parts = [(f"{path}.{key}", value, claimed.get(key)) for key, value in replayed.items()]
    elif isinstance(replayed, list) and isinstance(claimed, list) and len(replayed) == len(claimed):
        parts = [(f"{path}[{n}]", value, claimed[n]) for n, value in enumerate(replayed)]
    else:
        return None if replayed == claimed else path
    return next(filter(None, (_difference(one, two, at) for at, one, two in parts)), None)
