"""Tell a retry from a question that is asked again on purpose.

Chat clients send no idempotency key, so each request gets a ticket, whose key stands in for one.
A request takes over the ticket of an equal one, from the same token, if

1. that one never got its answer, and nobody is waiting for it any more; or
2. the client says that this is a retry. Then a proxy may still be waiting in its place, or the
   answer may have been lost on its way, a moment ago.

Any other request gets a new ticket, and so a run of its own. But a retry can arrive before the
hang-up is known, and a process that has died gives up nothing. So a request first waits until each
equal one has been seen on the line since it arrived, or has lost its ticket.
"""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import close_old_connections
from django.db.models import Q, QuerySet
from django.utils import timezone

from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput
from rings.models import Token
from tournaments.models import ChatTicket, IdempotencyKey, Run
from tournaments.scheduler import drivers

# It counts from when the caller was last seen, so it runs out only if their process has died.
LEASE = timedelta(seconds=8)
_LOOK_SECONDS = 0.25
_LOST_ANSWER = timedelta(minutes=1)
FRESH_RESULT = timedelta(hours=1)
_KEPT = timedelta(days=1)


@dataclass(eq=False)
class Caller:
    """One request's client. The event loop and the route's thread share it."""

    ticket: ChatTicket | None = None
    gone: bool = False
    answered: bool = False


def take(caller: Caller, token: Token, request: str, retries: int) -> str:
    """Gives the caller a ticket, and returns its key."""
    arrived = timezone.now()
    while True:
        with writing(_lock(token.pk)):
            if caller.gone:  # Its retry may have a ticket already.
                raise BadInput("The client hung up before a run had started.")
            if ticket := _choose(token, request, retries, arrived):
                ticket.turn, ticket.retries, ticket.answered = ticket.turn + 1, retries, False
                ticket.held_until, ticket.holder = timezone.now() + LEASE, drivers.current()
                ticket.save()
                caller.ticket = ticket
                return ticket.key
        close_old_connections()  # A wait holds no connection of the pool.
        time.sleep(_LOOK_SECONDS)


def renew(held: Iterable[ChatTicket], seen_at: datetime) -> None:
    alike = defaultdict[tuple[int, int], list[int]](list)
    for ticket in held:
        alike[ticket.token_id, ticket.turn].append(ticket.pk)
    for (token, turn), ids in alike.items():
        with writing(_lock(token)):
            until = seen_at + LEASE
            _still_held(ids, turn).filter(held_until__lt=until).update(held_until=until)


def give_up(caller: Caller) -> None:
    if ticket := caller.ticket:
        with writing(_lock(ticket.token_id)):
            _still_held([ticket.pk], ticket.turn).update(
                held_until=timezone.now(), holder="", answered=caller.answered
            )


def _choose(token: Token, request: str, retries: int, arrived: datetime) -> ChatTicket | None:
    """Returns None while it is too soon to tell."""
    now, own = timezone.now(), ChatTicket.objects.filter(token=token)
    recent = Q(answered=False, held_until__gt=now - _KEPT) | Q(held_until__gt=now - _LOST_ANSWER)
    equal = _worth_having(token, list(own.filter(recent, request=request).order_by("pk")))
    unanswered = [each for each in equal if not each.answered]
    left = (each for each in unanswered if not _is_held(each))
    # Those that still wait come first, and then the latest answer.
    retried = sorted(equal, key=lambda each: (not each.answered, each.held_until), reverse=True)
    if ticket := next(left, None) or next((t for t in retried if t.retries < retries), None):
        return ticket
    if any(each.held_until - LEASE < arrived for each in unanswered):
        return None
    own.filter(held_until__lt=now - _KEPT).delete()
    return ChatTicket(token=token, request=request)


def _lock(token: int) -> locks.Lock:
    return locks.leaf(f"tickets/{token}")


def _still_held(ids: list[int], turn: int) -> QuerySet[ChatTicket]:
    """Leaves out those that another request has taken over, or that have been given up."""
    return ChatTicket.objects.filter(pk__in=ids, turn=turn).exclude(holder="")


def _is_held(ticket: ChatTicket) -> bool:
    return ticket.held_until > timezone.now() and drivers.is_alive(ticket.holder)


def _worth_having(token: Token, tickets: list[ChatTicket]) -> list[ChatTicket]:
    stale = Q(run__ended_at__lt=timezone.now() - FRESH_RESULT)
    spent = IdempotencyKey.objects.filter(
        stale | Q(run__status=Run.Status.CANCELLED),
        team=token.membership.team_id,
        key__in=[each.key for each in tickets],
    )
    keys = set(spent.values_list("key", flat=True))
    return [each for each in tickets if each.key not in keys]
