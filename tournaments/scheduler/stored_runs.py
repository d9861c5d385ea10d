"""A run's replies and view, between the database and the centre."""

from __future__ import annotations

import json
from typing import Any

from pydantic import TypeAdapter

from rings.db import rows, sql
from tournaments.kinds.registry import kind_of
from tournaments.models import Round, Run
from tournaments.protocol.history import View
from tournaments.protocol.replies import Reply, load_reply
from tournaments.text.phrasebook import words

_VIEW = TypeAdapter(View)


def stored_replies(run: Run) -> dict[str, Any]:
    return {key: json.loads(reply) for key, reply in rows.select(sql.REPLIES, run.pk)}


def replies_of(run: Run) -> dict[str, Reply]:
    return {key: load_reply(key, reply) for key, reply in stored_replies(run).items()}


def view_of(run: Run) -> View:
    """In words."""
    view = kind_of(run).view(run)
    for solution in view.solutions.values():
        solution.text, solution.listing = words(solution.shown()["text"]), None
    for gap in view.gaps:
        gap.cause = words(gap.cause)
    for match in view.all_matches():
        for ballot in (ballot for vote in match.votes for ballot in vote.ballots):
            ballot.cause = words(ballot.cause)
    return view


def stored_view(run: Run) -> View:
    assert run.outcome is not None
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
