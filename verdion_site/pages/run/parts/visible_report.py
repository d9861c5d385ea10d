"""A run's report, as one visitor may see it."""

from __future__ import annotations

from typing import Any

from tournaments.access import Access
from tournaments.kinds.registry import kind_of
from tournaments.models import Participant, Run
from tournaments.people.awaited import awaited_of
from tournaments.protocol.history import Missing
from tournaments.text.phrasebook import worded


def report_for(access: Access) -> dict[str, Any]:
    reported = worded(kind_of(access.run).report(access.run, access.blind))
    # A provider's error can name its hosts and accounts.
    hidden = {} if access.member else {"cause": ""}
    return {
        "report": reported,
        "gaps": [Missing(**gap | hidden) for gap in reported.get("gaps", [])],
    }


def own_turns(access: Access) -> list[Run]:
    """The runs below this one that are waiting for the visitor."""
    below = Participant.objects.filter(run__root=access.run.family, seat__in=access.invited)
    return (
        list(Run.objects.filter(pk__in=awaited_of(below).values("run"))) if access.invited else []
    )
