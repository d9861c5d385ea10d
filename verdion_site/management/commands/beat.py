import threading
from pathlib import Path
from typing import Any

from celery.beat import Service
from django.conf import settings
from django.core.management.base import CommandParser

from verdion_site.celery import app
from verdion_site.cli import terminal
from verdion_site.runtime import worker_process


class Command(terminal.VerdionCommand):
    help = (
        "Keep time: retries, lost work, deadlines, mail and webhooks. This is Celery's beat, with "
        "a worker for the scheduling queue. One is enough. Needs REDIS_URL."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        worker_process.add_alive(parser)

    def handle(self, *, alive: Path | None, **_: Any) -> None:
        worker_process.needs_redis("A beat")
        worker, thread = worker_process.start_worker(settings.SCHEDULING_QUEUE, threads=16)
        # The schedule is the same at every start, so there is nothing to keep in a file.
        service = Service(app, scheduler_cls="celery.beat:Scheduler")
        beat = threading.Thread(target=service.start, name="beat", daemon=True)
        beat.start()
        worker_process.stay(worker, thread, beat, alive=alive)
