"""Tell a retry from a question that is asked again on purpose.

Chat clients send no idempotency key, so each request gets a ticket, whose key stands in for one.
A request takes over the ticket of an equal one, from the same token, if

1. that one never got its answer, and nobody is waiting for it any more; or
2. the client says that this is a retry. Then a proxy may still be waiting in its place, or the
   answer may have been lost on its way, a moment ago.

Any other request gets a new ticket, and so a run of its own.
"""

from __future__ import annotations

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from rings.db import locks
from rings.db.transactions import writing
from rings.models import Token
from tournaments.models import ChatTicket, IdempotencyKey, Run
from tournaments.scheduler import drivers

# Whoever waits renews it, so it runs out only if their process has died.
LEASE = timedelta(seconds=30)
_LOST_ANSWER = timedelta(minutes=1)
_FRESH_RESULT = timedelta(hours=1)
_KEPT = timedelta(days=1)


def take(token: Token, request: str, retries: int) -> ChatTicket:
    now = timezone.now()
    with writing(locks.leaf(f"tickets/{token.pk}")):
        own = ChatTicket.objects.filter(token=token)
        own.filter(held_until__lt=now - _KEPT).delete()
        recent = Q(answered=False) | Q(held_until__gt=now - _LOST_ANSWER)
        equal = _worth_having(token, list(own.filter(recent, request=request).order_by("pk")))
        left = (each for each in equal if not each.answered and not _is_held(each))
        # Those that still wait come first, and then the latest answer.
        retried = sorted(equal, key=lambda each: (not each.answered, each.held_until), reverse=True)
        ticket = next(left, None) or next((t for t in retried if t.retries < retries), None)
        ticket = ticket or ChatTicket(token=token, request=request)
        ticket.turn, ticket.retries, ticket.answered = ticket.turn + 1, retries, False
        ticket.held_until, ticket.holder = now + LEASE, drivers.current()
        ticket.save()
    return ticket


def renew(ticket: int, turn: int) -> None:
    _update(ticket, turn, held_until=timezone.now() + LEASE)


def give_up(ticket: int, turn: int, answered: bool = False) -> None:
    _update(ticket, turn, held_until=timezone.now(), holder="", answered=answered)


def _update(ticket: int, turn: int, **fields: object) -> None:
    """Unless another request has taken it over, or this one has given it up."""
    with writing(locks.leaf(f"ticket/{ticket}")):
        ChatTicket.objects.filter(pk=ticket, turn=turn).exclude(holder="").update(**fields)


def _is_held(ticket: ChatTicket) -> bool:
    return ticket.held_until > timezone.now() and drivers.is_alive(ticket.holder)


def _worth_having(token: Token, tickets: list[ChatTicket]) -> list[ChatTicket]:
    stale = Q(run__ended_at__lt=timezone.now() - _FRESH_RESULT)
    spent = IdempotencyKey.objects.filter(
        stale | Q(run__status=Run.Status.CANCELLED),
        team=token.membership.team_id,
        key__in=[each.key for each in tickets],
    )
    keys = set(spent.values_list("key", flat=True))
    return [each for each in tickets if each.key not in keys]
