"""Celery's tasks. A message only says where to look, so losing or doubling one changes nothing."""

from __future__ import annotations

from collections.abc import Sequence

from celery import shared_task

from judging import delivery
from judging.attempts import attempt
from tournaments import queue
from tournaments import sweep as sweeping
from tournaments.people.letters import write_due_letters


@shared_task
def work(lane: str) -> None:
    assignment = queue.claim(lane)
    while assignment:
        assignment = attempt(assignment)


@shared_task
def sweep() -> None:
    sweeping.sweep()


@shared_task
def deliver() -> None:
    delivery.deliver_due()


def send_letters() -> None:
    """Delivery is a task of its own, so that a slow mail server never holds up the sweep."""
    write_due_letters()
    if delivery.due().exists():
        deliver.delay()


def nudge(lanes: Sequence[str], **_: object) -> None:
    for lane in lanes:
        work.delay(lane)
