"""Start a run once, however often it is asked for."""

from __future__ import annotations

import re
from collections.abc import Callable

from rings.errors import BadInput, Conflict
from rings.security.tokens import digest
from tournaments.models import IdempotencyKey, Run

Prepare = Callable[[Run], object]


class _Overtaken(Exception):
    """The same key has started a run since it was looked up."""


def once(
    team_id: int, key: str | None, request: str, start: Callable[[Prepare | None], Run]
) -> tuple[Run, bool]:
    """The run, and whether it is new. A key lasts as long as its run.

    `start` calls what it is given in the transaction that starts the run.
    """
    if key is None:
        return start(None), True
    if not re.fullmatch(r"[ -~]{1,255}", key):
        raise BadInput("An idempotency key is 1 to 255 ASCII characters.")
    same_key = IdempotencyKey.objects.filter(team=team_id, key=key)

    def take_key(run: Run) -> None:
        if same_key.exists():
            raise _Overtaken
        IdempotencyKey.objects.create(team_id=team_id, key=key, request=digest(request), run=run)

    while not (known := same_key.first()):
        try:
            return start(take_key), True
        except _Overtaken:
            continue
    if known.request != digest(request):
        raise Conflict(f"This idempotency key started run {known.run}, from another request.")
    return known.run, False
