"""A run's replies, view and report, between the database and the centre.

An ended run has its view in `Run.outcome` and its rounds, and its report in `Run.facts`. Only what
follows from the replies is kept, with codes in place of Verdion's words. Sentences, and all that
can change after the end, are added as it is read.
"""

from __future__ import annotations

import json
from functools import cache, lru_cache
from typing import Any

from pydantic import TypeAdapter

from rings.db import rows, sql
from tournaments.kinds.registry import kind_of
from tournaments.models import Round, Run, Task
from tournaments.models.passages import Passage, Passages, whole_brief
from tournaments.protocol.history import View
from tournaments.protocol.replies import Json, Reply, load_reply
from tournaments.text.phrasebook import words

_VIEW = TypeAdapter(View)


def task_of(run: Run) -> Task:
    """Gives a task that others may hold too, and that is only to be read."""
    return _read_task(run.code, run.task_id)


@lru_cache(maxsize=256)
def _read_task(run_code: str, pk: int) -> Task:
    """A task never changes. The code is in the key since a database may give an id out again."""
    task = rows.first(Task, sql.BY_ID, pk)
    assert task
    return task


def stored_replies(run: Run) -> dict[str, Any]:
    return {key: json.loads(reply) for key, reply in rows.select(sql.REPLIES, run.pk)}


def replies_of(run: Run) -> dict[str, Reply]:
    return {key: load_reply(key, reply) for key, reply in stored_replies(run).items()}


def view_of(run: Run) -> View:
    """Gives a run's view, with words in place of its codes."""
    view = View() if run.damage else kind_of(run).view(run)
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


def store_view(run: Run, view: View) -> Json:
    """Stores the view's rounds, and returns the rest of it for `Run.outcome`."""
    outcome = dump_view(view)
    Round.objects.bulk_create(
        Round(run=run, number=record["number"], winner=record["winner"] or "", record=record)
        for record in outcome.pop("rounds")
    )
    return outcome


def pack_facts(run: Run, facts: Json, reply: Json | None) -> Json:
    """Gives the value of `Run.facts`, which does not repeat what the run's `reply` says."""
    told = reply or {}
    return pack(run, {k: fact for k, fact in facts.items() if k not in told or told[k] != fact})


def stored_facts(run: Run) -> Json | None:
    return None if run.facts is None else (run.reply or {}) | unpack(run, run.facts)


def pack(run: Run, value: Json) -> Json:
    """Puts a mark in place of each long text, which the run's calls have mostly stored already."""
    passages = Passages(run.family)
    packed: Json = passages.out_of_brief(value)
    passages.store()
    return packed


def unpack(run: Run, packed: Json) -> Json:
    @cache
    def text_of(digest: str) -> str:
        return Passage.objects.get(family=run.family, digest=digest).text

    value: Json = whole_brief(packed, text_of)
    return value
