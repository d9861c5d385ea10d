from __future__ import annotations

import errno
import socket
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.db import close_old_connections

from judging import sandbox
from rings.errors import BadInput
from rings.letters import site_address
from rings.models import User
from verdion_site.cli import terminal
from verdion_site.pages.accounts.accounts import make_setup_path
from verdion_site.runtime import embedded, worker_process


class Command(terminal.VerdionCommand):
    help = "Run the whole app: pages, live updates and the worker."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000, help="0 takes any free port")
        parser.add_argument(
            "--pages-only", action="store_true", help="leave the rest to `worker` and `beat`"
        )

    def handle(self, *, host: str, port: int, pages_only: bool, **_: Any) -> None:
        if pages_only:
            worker_process.needs_redis("--pages-only")
        # Importing Daphne installs an event loop, which no other command wants.
        from daphne.server import Server

        from verdion_site.asgi import application

        # Daphne only logs a failure to listen, so the socket is opened here.
        listener = _listen(host, port)
        shown = "127.0.0.1" if host == "0.0.0.0" else host
        settings.ALLOWED_HOSTS.append(shown)
        settings.LOCAL_URL = f"http://{shown}:{listener.getsockname()[1]}"
        address = site_address()
        data = "PostgreSQL" if settings.POSTGRES else settings.HOME
        lines = [f"Verdion is at {address}/ (Ctrl-C stops it). Data: {data}"]
        if not User.objects.exists():
            lines.append(
                f"\nCreate your account with this one-time link:\n{address}{make_setup_path()}"
            )
        close_old_connections()
        worker_process.settle_in()
        if not pages_only:
            embedded.serve()
        sandbox.prepare()
        Server(
            application,
            endpoints=[f"fd:fileno={listener.detach()}"],
            ready_callable=lambda: terminal.output("\n".join(lines)),
            verbosity=0,
            # After a restart, every open page connects at once, and Daphne would wait only 5 s.
            websocket_connect_timeout=60,
            websocket_handshake_timeout=60,
        ).run()
        worker_process.leave(0)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), backlog=512)
    except (OSError, OverflowError) as error:
        taken = isinstance(error, OSError) and error.errno == errno.EADDRINUSE
        cause = "The port is in use, perhaps by Verdion. --port names another." if taken else error
        raise BadInput(f"Cannot listen on {host}:{port}. {cause}") from None
