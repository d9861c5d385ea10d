"""Celery's tasks. A message only says where to look, so losing or doubling one changes nothing."""

from __future__ import annotations

import logging
from collections.abc import Sequence

from celery import current_app, shared_task
from celery.worker.state import active_requests
from django.conf import settings
from kombu.exceptions import OperationalError

from judging.outbox.mail import letters
from judging.outbox.notices import notices
from judging.outbox.webhooks import deliveries
from judging.worker import attempts
from rings.db import disk
from tournaments import sweep as sweeping
from tournaments.actions.deletion import delete_expired
from tournaments.models import Assignment
from tournaments.notices import channel_news
from tournaments.people.run_letters import write_due_letters
from tournaments.scheduler import queue

# With this many nudges unread, every worker is busy or gone, and more would only fill Redis.
_MOST_UNREAD = 500
logger = logging.getLogger(__name__)


@shared_task
def work(lane: str) -> None:
    def claim_next() -> Assignment | None:
        # With no thread to spare, staying in one lane could starve the others.
        spare = len(active_requests) < current_app.conf.worker_concurrency
        return queue.claim(lane if spare else next(iter(queue.openings()), lane))

    assignment = queue.claim(lane)
    while assignment:
        assignment = attempts.attempt(assignment, then=claim_next)


@shared_task
def sweep() -> None:
    sweeping.sweep(nudge=not settings.REDIS_URL or _unread() < _MOST_UNREAD)


@shared_task
def tend() -> None:
    """What a server does beside the sweep, and a command does not.

    Each delivery is a task of its own, so that a slow receiver never holds this up.
    """
    sweeping.adopt_orphans()
    sweeping.reword_cap_pauses()
    write_due_letters()
    if letters.due().exists():
        send_letters.delay()
    if deliveries.due().exists():
        send_webhooks.delay()
    channel_news.gather()
    if notices.due().exists():
        send_notices.delay()
    delete_expired()
    disk.empty_log()


@shared_task
def send_letters() -> None:
    letters.deliver_due()


@shared_task
def send_webhooks() -> None:
    deliveries.deliver_due()


@shared_task
def send_notices() -> None:
    notices.deliver_due()


def nudge(lanes: Sequence[str], **_: object) -> None:
    try:
        for lane in lanes:
            work.delay(lane)
    except OperationalError as error:
        logger.warning("Cannot reach Redis, so calls wait for the next sweep: %s", error)


def _unread() -> int:
    with current_app.pool.acquire(block=True) as broker:
        return int(broker.default_channel.client.llen(settings.CELERY_TASK_DEFAULT_QUEUE))
