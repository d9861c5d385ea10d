"""The words by which a whole run is found, besides those of its task's text and its answer.

They lie in JSON columns, where a search would also match keys and miss escaped letters. A search
is for single words, so each is kept once.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from tournaments.models import Run, Task
from tournaments.protocol.replies import Json
from tournaments.scheduler.stored_runs import unpack

_MOST_CHARACTERS = 200_000
_CODE = re.compile(r"[\w./-]*", re.ASCII)
_NEVER_CODES = ("text", "answer", "name", "statement")


def gather_given(task: Task) -> str:
    """Gives only what a blind judge can read too."""
    return _join(_list_given(task))


def gather_ended(run: Run, fields: Json) -> Json:
    """Gives the field to store beside the `fields` with which a run ends."""
    if run.parent_id:
        return {}
    stored = {name: fields.get(name, getattr(run, name)) for name in ("facts", "reply", "outcome")}
    texts = [*_list_given(run.task), *run.task.option_names, *_find_prose(unpack(run, stored))]
    return {"words": _join(texts)}


def _list_given(task: Task) -> list[str]:
    thread = {name: task.context.get(name) for name in ("conversation", "earlier_result")}
    return [
        *(file["name"] for file in task.files),
        *task.context.get("clarifications", []),
        task.context.get("instructions", ""),
        *task.options,
        *_find_prose(thread),
    ]


def _find_prose(value: Any, key: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for name, each in value.items():
            yield from _find_prose(each, name)
    elif isinstance(value, list):
        for each in value:
            yield from _find_prose(each, key)
    elif isinstance(value, str) and (key in _NEVER_CODES or not _CODE.fullmatch(value)):
        yield value


def _join(texts: list[str]) -> str:
    words = dict.fromkeys(" ".join(map(str, dict.fromkeys(texts))).casefold().split())
    return " ".join(words)[:_MOST_CHARACTERS]
