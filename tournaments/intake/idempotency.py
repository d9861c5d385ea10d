"""Start a run once, however often it is asked for."""

from __future__ import annotations

import re
from collections.abc import Callable

from rings.db.transactions import writing
from rings.errors import BadInput, Conflict
from rings.security.tokens import digest
from tournaments.intake.new_runs import starts_of
from tournaments.models import IdempotencyKey, Run


def once(team_id: int, key: str | None, request: str, start: Callable[[], Run]) -> tuple[Run, bool]:
    """The run, and whether it is new. A key lasts as long as its run."""
    if key is None:
        return start(), True
    if not re.fullmatch(r"[ -~]{1,255}", key):
        raise BadInput("An idempotency key is 1 to 255 ASCII characters.")
    with writing(starts_of(team_id)):
        if known := IdempotencyKey.objects.filter(team=team_id, key=key).first():
            if known.request != digest(request):
                raise Conflict(
                    f"This idempotency key started run {known.run}, from another request."
                )
            return known.run, False
        run = start()
        IdempotencyKey.objects.create(team_id=team_id, key=key, request=digest(request), run=run)
        return run, True
