"""A run's replies and view, between the database and the centre."""

from __future__ import annotations

from typing import Any

from pydantic import TypeAdapter

from tournaments.models import Assignment, Round, Run
from tournaments.protocol import play
from tournaments.protocol.history import View
from tournaments.protocol.replies import Reply, load_reply

_VIEW = TypeAdapter(View)


def stored_replies(run: Run) -> dict[str, Any]:
    answered = Assignment.objects.filter(run_id=run.pk, reply__isnull=False)
    return dict(answered.values_list("key", "reply"))


def replies_of(run: Run) -> dict[str, Reply]:
    return {key: load_reply(key, reply) for key, reply in stored_replies(run).items()}


def view_of(run: Run) -> View:
    if run.outcome is None:
        return play(run.spec, replies_of(run)).view
    rounds = list(run.rounds.values_list("record", flat=True))
    return _VIEW.validate_python({**run.outcome, "rounds": rounds})


def dump_view(view: View) -> dict[str, Any]:
    dumped: dict[str, Any] = _VIEW.dump_python(view, mode="json")
    return dumped


def store_rounds(run: Run, view: View) -> dict[str, Any]:
    """Returns the rest of the view, for `Run.outcome`."""
    outcome = dump_view(view)
    Round.objects.bulk_create(
        Round(run=run, number=record["number"], winner=record["winner"] or "", record=record)
        for record in outcome.pop("rounds")
    )
    return outcome
