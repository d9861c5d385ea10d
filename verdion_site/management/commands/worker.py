from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from judging import sandbox
from rings.errors import BadInput
from verdion_site.cli import terminal
from verdion_site.runtime import worker_process

MOST_CALLS = 1000


class Command(terminal.VerdionCommand):
    help = "Call neurons, as a Celery worker. Start as many as you need. Needs REDIS_URL."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--calls",
            type=int,
            default=settings.CELERY_WORKER_CONCURRENCY,
            metavar="N",
            help="calls in flight at once (default: %(default)s)",
        )
        parser.add_argument(
            "--grace",
            type=float,
            default=60,
            metavar="SECONDS",
            help="how long calls in flight get to finish after a signal (default: %(default)s)",
        )
        worker_process.add_alive(parser)

    def handle(self, *, calls: int, grace: float, alive: Path | None, **_: Any) -> None:
        worker_process.needs_redis("A worker")
        if not 1 <= calls <= MOST_CALLS:
            raise BadInput(f"--calls is from 1 to {MOST_CALLS:,}.")
        worker, thread = worker_process.start_worker(
            settings.CELERY_TASK_DEFAULT_QUEUE, threads=calls
        )
        sandbox.prepare()
        worker_process.stay(worker, thread, alive=alive, grace=grace)
