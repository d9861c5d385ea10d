"""A run's report, as one visitor may see it."""

from __future__ import annotations

from typing import Any

from tournaments.access import Access
from tournaments.kinds import kind_of
from tournaments.protocol.history import Missing


def told_to(access: Access) -> dict[str, Any]:
    told = kind_of(access.run).told(access.run, access.blind)
    # A provider's error can name its hosts and accounts.
    hidden = {} if access.member else {"cause": ""}
    return {"told": told, "gaps": [Missing(**gap | hidden) for gap in told.get("gaps", [])]}
