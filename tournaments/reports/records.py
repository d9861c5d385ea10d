"""A run's full record, as `verdion export` writes it."""

from __future__ import annotations

from itertools import chain

from tournaments.kinds.registry import kind_of
from tournaments.models import Run
from tournaments.protocol.replies import Json
from tournaments.reports.report import report

FORMAT = 1


def export(run: Run) -> Json:
    children = run.children.order_by("pk").iterator(100) if kind_of(run).leads else ()
    keyed = chain(kind_of(run).adopted(run).items(), ((child.key, child) for child in children))
    task = run.task
    options = {"options": task.options, "option_names": task.option_names} if task.options else {}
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
