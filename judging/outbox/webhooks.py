"""Webhooks' messages, signed as Standard Webhooks. One that goes twice has the same id."""

from __future__ import annotations

import hmac
import json
import logging
import time
from base64 import b64decode, b64encode
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from judging import transport
from judging.failures import Failure, bad_input_fails
from judging.outbox.outbox import Outbox
from rings.db.transactions import writing
from rings.models import Webhook
from rings.security import keys
from tournaments.models import Delivery
from tournaments.models.outside import new_message_id

TIMEOUT = 15
logger = logging.getLogger(__name__)


class Deliveries(Outbox[Delivery]):
    name, most_at_once, lease = "webhooks", 8, timedelta(seconds=4 * TIMEOUT)
    attempts, first_wait = 15, 5  # About a day in all.
    one_at_a_time = "webhook_id"  # One that hangs holds up only itself.

    def messages(self) -> QuerySet[Delivery]:
        return Delivery.objects.filter(webhook__active=True).select_related("webhook", "run")

    def send(self, message: Delivery) -> None:
        send(message.webhook, message.message_id, message.body)

    def end(self, message: Delivery, state: str, cause: str = "") -> None:
        if state == Delivery.State.FAILED:
            run = message.run.code
            logger.warning("Gave up on %s: %s", message.webhook, cause, extra={"run": run})
        super().end(message, state, cause)


deliveries = Deliveries()


def send_again(chosen: QuerySet[Delivery]) -> int:
    with writing(deliveries.lock):
        return chosen.update(state=Delivery.State.OWED, attempts=0, due_at=timezone.now())


def send_test(webhook: Webhook) -> None:
    body = {"type": "test", "timestamp": timezone.now().isoformat(), "data": {}}
    send(webhook, new_message_id(), json.dumps(body))


def send(webhook: Webhook, message_id: str, body: str) -> None:
    lost = "Its secret was stored under another SECRET_KEY. Make a new one."
    with bad_input_fails():
        secret = b64decode(keys.unseal(webhook.sealed_secret, lost).removeprefix("whsec_"))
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
    if not reply.succeeded:
        said = transport.shorten(f"It answered with status {reply.status}. {reply.text}", 300)
        # A receiver in the middle of a release can answer anything, so only Gone is final.
        raise Failure(said, permanent=reply.status == 410, retry_after=transport.wait_hint(reply))
