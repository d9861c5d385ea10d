"""Send what webhooks are owed, signed as Standard Webhooks. One may go twice, under the same id."""

from __future__ import annotations

import hmac
import json
import logging
import time
from base64 import b64decode, b64encode
from datetime import timedelta
from typing import Any

from cryptography.fernet import InvalidToken
from django.conf import settings
from django.db import close_old_connections
from django.db.models import QuerySet
from django.utils import timezone

from judging import transport
from judging.failures import Failure
from rings.db.transactions import writing
from rings.models import Webhook
from rings.security import keys
from rings.text import storable
from tournaments.models import Delivery
from tournaments.models.outside import new_message_id

# The first wait is this times RETRY_SECONDS, and each doubles: about a day in all.
ATTEMPTS, _FIRST_WAIT = 15, 5
TIMEOUT = 15
_LEASE = timedelta(seconds=4 * TIMEOUT)
_PART = "webhooks"
# One message at a time to each webhook, so that one that hangs holds up only itself.
_busy: set[int] = set()
_MOST_BUSY = 8
State = Delivery.State
logger = logging.getLogger(__name__)


def due() -> QuerySet[Delivery]:
    owed = Delivery.objects.filter(state=State.OWED, due_at__lte=timezone.now())
    return owed.filter(webhook__active=True).exclude(webhook__in=_busy.copy())


def deliver_due() -> None:
    while len(_busy) < _MOST_BUSY and (delivery := _claim()):
        _busy.add(delivery.webhook_id)
        close_old_connections()
        try:
            send(delivery.webhook, delivery.message_id, delivery.body)
        except Failure as failure:
            _failed(delivery, failure)
        else:
            _note(delivery, state=State.SENT, cause="", due_at=timezone.now())
        finally:
            _busy.discard(delivery.webhook_id)


def send_again(deliveries: QuerySet[Delivery]) -> int:
    with writing(_PART):
        return deliveries.update(state=State.OWED, attempts=0, due_at=timezone.now())


def send_test(webhook: Webhook) -> None:
    body = {"type": "test", "timestamp": timezone.now().isoformat(), "data": {}}
    send(webhook, new_message_id(), json.dumps(body))


def send(webhook: Webhook, message_id: str, body: str) -> None:
    try:
        secret = b64decode(keys.unseal(webhook.sealed_secret).removeprefix("whsec_"))
    except InvalidToken:
        raise Failure("Its secret was stored under another SECRET_KEY. Make a new one.") from None
    now = int(time.time())
    signature = hmac.digest(secret, f"{message_id}.{now}.{body}".encode(), "sha256")
    headers = {
        "webhook-id": message_id,
        "webhook-timestamp": str(now),
        "webhook-signature": f"v1,{b64encode(signature).decode()}",
    }
    reply = transport.send(
        "POST", webhook.url, headers=headers, body=body.encode(), timeout=TIMEOUT
    )
    if not 200 <= reply.status < 300:
        said = transport.shorten(f"It answered with status {reply.status}. {reply.text}", 300)
        # A receiver in the middle of a release can answer anything, so only Gone is final.
        raise Failure(said, permanent=reply.status == 410, retry_after=transport.wait_hint(reply))


def _claim() -> Delivery | None:
    with writing(_PART):
        if delivery := due().select_related("webhook", "run").first():
            delivery.attempts += 1
            _note(delivery, attempts=delivery.attempts, due_at=timezone.now() + _LEASE)
        return delivery


def _failed(delivery: Delivery, failure: Failure) -> None:
    cause = storable(str(failure))
    if failure.permanent or delivery.attempts >= ATTEMPTS:
        logger.warning(
            "Gave up on %s: %s", delivery.webhook, cause, extra={"run": delivery.run.code}
        )
        return _note(delivery, state=State.FAILED, cause=cause, due_at=timezone.now())
    backoff = settings.RETRY_SECONDS * _FIRST_WAIT * 2 ** (delivery.attempts - 1)
    wait = timedelta(seconds=max(backoff, min(failure.retry_after or 0, 3600)))
    return _note(delivery, cause=cause, due_at=timezone.now() + wait)


def _note(delivery: Delivery, **fields: Any) -> None:
    with writing(_PART):
        Delivery.objects.filter(pk=delivery.pk).update(**fields)
