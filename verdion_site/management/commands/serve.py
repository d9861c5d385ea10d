from __future__ import annotations

import socket
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from judging.tasks import send_letters
from rings.errors import BadInput
from rings.models import User
from rings.pages.accounts import setup_path
from tournaments import live
from tournaments.retention import delete_expired
from tournaments.sweep import adopt_orphans
from verdion_site import embedded, terminal


class Command(terminal.VerdionCommand):
    help = "Run the whole app: pages, live updates and the worker."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000, help="0 takes any free port")

    def handle(self, *, host: str, port: int, **_: Any) -> None:
        # Importing Daphne installs an event loop, which no other command wants.
        from daphne.server import Server

        from verdion_site.asgi import application

        # Daphne only logs a failure to listen, so the socket is opened here.
        listener = _listen(host, port)
        shown = "127.0.0.1" if host == "0.0.0.0" else host
        settings.ALLOWED_HOSTS.append(shown)
        settings.LOCAL_URL = f"http://{shown}:{listener.getsockname()[1]}"
        address = settings.PUBLIC_URL or settings.LOCAL_URL
        lines = [f"Verdion is at {address}/ (Ctrl-C stops it). Data: {settings.HOME}"]
        if not User.objects.exists():
            lines.append(f"\nCreate your account with this one-time link:\n{address}{setup_path()}")
        embedded.start(adopt_orphans, live.Lookout(), send_letters, delete_expired)
        Server(
            application,
            endpoints=[f"fd:fileno={listener.detach()}"],
            ready_callable=lambda: terminal.output("\n".join(lines)),
            verbosity=0,
        ).run()
        embedded.leave(0)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), backlog=512)
    except (OSError, OverflowError) as error:
        raise BadInput(f"Cannot listen on {host}:{port}. {error}") from None
