"""How often anyone may do what costs money, sends mail or guesses a password."""

from __future__ import annotations

import math
import time
from dataclasses import dataclass

from django.conf import settings
from django.http import HttpRequest
from limits import parse
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from rings.errors import BadInput

storage = MemoryStorage()
_limiter = MovingWindowRateLimiter(storage)


@dataclass(frozen=True)
class Rate:
    limit: str
    what: str

    def spend(self, *who: object, cost: int = 1) -> None:
        item, key = parse(self.limit), (self.what, *map(str, who))
        if cost and not _limiter.hit(item, *key, cost=cost):
            seconds = _limiter.get_window_stats(item, *key).reset_time - time.time()
            minutes = max(1, math.ceil(seconds / 60))
            raise BadInput(
                f"Too many {self.what}: the limit is {self.limit}. "
                f"Try again in {minutes} minute{'s' * (minutes > 1)}."
            )

    def forget(self, *who: object) -> None:
        _limiter.clear(parse(self.limit), self.what, *map(str, who))


# By account and client together, so that a stranger elsewhere cannot lock the account at once.
SIGN_INS = Rate("10 per 15 minutes", "attempts to sign in")
SIGN_INS_BY_ACCOUNT = Rate("100 per hour", "attempts on this account")
STRANGERS = Rate("300 per 15 minutes", "attempts from your address")
RECOVERIES = Rate("5 per hour", "e-mails to this address")
INVITATIONS = Rate("100 per hour", "invitations")
NUDGES = Rate("3 per hour", "nudges to this person")
RUNS = Rate("60 per 10 minutes", "new runs")
COMMENTS = Rate("30 per minute", "comments")


def client_of(request: HttpRequest) -> str:
    """Behind a proxy, only the last forwarded address is the proxy's own word."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.BEHIND_PROXY else ""
    return forwarded.rpartition(",")[2].strip() or request.META.get("REMOTE_ADDR", "")
