"""Notices, sent to a team's chat channels."""

from __future__ import annotations

import logging
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from judging.failures import Failure, bad_input_fails
from judging.outbox import chat_services
from judging.outbox.outbox import Outbox
from rings.db.transactions import writing
from rings.security import keys, rates
from tournaments.models import Channel, News, Notice
from tournaments.notices.channel_news import lock_of, new_notice
from tournaments.notices.notice_text import items_of

logger = logging.getLogger(__name__)


class Notices(Outbox[Notice]):
    name, most_at_once, lease = "notices", 4, timedelta(seconds=4 * chat_services.TIMEOUT)
    attempts, first_wait = 8, 30  # About an hour in all.
    one_at_a_time = "channel_id"

    def messages(self) -> QuerySet[Notice]:
        return Notice.objects.select_related("channel__team")

    def send(self, message: Notice) -> None:
        if not (items := items_of(message)):
            with writing(lock_of(message.channel_id)):
                Notice.objects.filter(pk=message.pk).delete()
            return
        self.note(message, subject=items[0].headline if len(items) == 1 else "Several runs")
        lost = "Its address was stored under another SECRET_KEY. Enter it again."
        with bad_input_fails(permanent=True):
            address = keys.unseal(message.channel.sealed_address, lost)
        chat_services.send(address, items)

    def end(self, message: Notice, state: str, cause: str = "") -> None:
        if state == Notice.State.FAILED:
            logger.warning("Gave up on a notice to %s: %s", message.channel, cause)
        super().end(message, state, cause)
        with writing(lock_of(message.channel_id)):
            News.objects.filter(notice=message).delete()


notices = Notices()


def send_test(channel: Channel) -> None:
    """At once, and only once. Raises `Failure` or `BadInput`."""
    rates.TEST_NOTICES.spend(channel.team_id)
    notice = new_notice(channel, is_test=True, attempts=1, due_at=timezone.now() + notices.lease)
    try:
        notices.send(notice)
    except Failure as failure:
        notices.end(notice, Notice.State.FAILED, str(failure))
        raise
    notices.end(notice, Notice.State.SENT)
