"""How often anyone may do what costs money, sends mail or guesses a password."""

from __future__ import annotations

import logging
import math
import time
from contextlib import suppress
from dataclasses import dataclass

from django.conf import settings
from django.http import HttpRequest
from limits import parse
from limits.errors import StorageError
from limits.storage import MemoryStorage, RedisStorage
from limits.strategies import MovingWindowRateLimiter

from rings.errors import TooMany

logger = logging.getLogger(__name__)
storage = (
    RedisStorage(
        settings.REDIS_URL, wrap_exceptions=True, socket_connect_timeout=2, socket_timeout=2
    )
    if settings.REDIS_URL
    else MemoryStorage()
)
_shared, _own = MovingWindowRateLimiter(storage), MovingWindowRateLimiter(MemoryStorage())


@dataclass(frozen=True)
class Rate:
    limit: str
    what: str

    def spend(self, *who: object, cost: int = 1) -> None:
        try:
            seconds = self._wait(_shared, who, cost)
        except StorageError:
            logger.warning("Cannot reach Redis, so this process counts %s alone.", self.what)
            seconds = self._wait(_own, who, cost)
        if seconds:
            minutes = math.ceil(seconds / 60)
            raise TooMany(
                f"Too many {self.what}: the limit is {self.limit}. "
                f"Try again in {minutes} {'minutes' if minutes > 1 else 'minute'}.",
                seconds,
            )

    def forget(self, *who: object) -> None:
        for limiter in _own, _shared:
            with suppress(StorageError):
                limiter.clear(parse(self.limit), self.what, *map(str, who))

    def _wait(self, limiter: MovingWindowRateLimiter, who: tuple[object, ...], cost: int) -> int:
        item, key = parse(self.limit), (self.what, *map(str, who))
        if not cost or limiter.hit(item, *key, cost=cost):
            return 0
        return max(1, math.ceil(limiter.get_window_stats(item, *key).reset_time - time.time()))


# By account and client together, so that a stranger elsewhere cannot lock the account at once.
SIGN_INS = Rate("10 per 15 minutes", "attempts to sign in")
SIGN_INS_BY_ACCOUNT = Rate("100 per hour", "attempts on this account")
STRANGERS = Rate("300 per 15 minutes", "attempts from your address")
PASSWORD_CHECKS = Rate("10 per 15 minutes", "attempts at your password")
# By account alone: only someone who has the password gets this far.
CODES = Rate("5 per 5 minutes", "wrong codes"), Rate("30 per day", "wrong codes today")
RECOVERIES = Rate("5 per hour", "e-mails to this address")
INVITATIONS = Rate("100 per hour", "invitations")
NUDGES = Rate("3 per hour", "nudges to this person")
TEST_NOTICES = Rate("30 per 10 minutes", "test notices")
RUNS = Rate("60 per 10 minutes", "new runs")
API_RUNS = Rate("1000 per hour", "new runs through the API")
CHORES = Rate("3000 per hour", "housekeeping requests")
API_REQUESTS = Rate("1200 per minute", "requests with this token")
UPLOADS = Rate("300 per hour", "uploads")
IMPORTS = Rate("30 per hour", "imports")
QUESTION_CHECKS = Rate("20 per 10 minutes", "checks of a question")
CHECKS = Rate("20 per minute", "tries of a check")
COMMENTS = Rate("30 per minute", "comments")


def client_of(request: HttpRequest) -> str:
    """Behind a proxy, only the last forwarded address is the proxy's own word."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.BEHIND_PROXY else ""
    return forwarded.rpartition(",")[2].strip() or request.META.get("REMOTE_ADDR", "")
