"""Celery's tasks. A message only says where to look, so losing or doubling one changes nothing."""

from __future__ import annotations

from collections.abc import Sequence

from celery import shared_task

from judging.attempts import attempt
from tournaments import queue
from tournaments import sweep as sweeping


@shared_task
def work(lane: str) -> None:
    assignment = queue.claim(lane)
    while assignment:
        assignment = attempt(assignment)


@shared_task
def sweep() -> None:
    sweeping.sweep()


def nudge(lanes: Sequence[str], **_: object) -> None:
    for lane in lanes:
        work.delay(lane)
