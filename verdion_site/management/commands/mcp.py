import os
import sys
from contextlib import redirect_stdout, suppress
from typing import Any

from django.core.management.base import CommandParser

from rings.errors import BadInput
from verdion_site.api.mcp_backends import Local, Reach, Remote
from verdion_site.cli import terminal
from verdion_site.runtime import embedded, worker_process
from verdion_site.runtime.first_use import prepare


class Command(terminal.VerdionCommand):
    help = (
        "Let a coding agent put questions to Rings, as an MCP server on standard input and output."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--url", help="a Verdion server to use, with the token in VERDION_TOKEN (default: none)"
        )
        terminal.add_team(parser)

    def handle(self, *, url: str | None, team: str | None, **_: Any) -> None:
        # The SDK takes a second to import, which no other command should wait for.
        from verdion_site.api.mcp_tools import server

        tools = server(_remote(url, team) if url else _local(team))
        # The SDK takes the real output for itself, and turns what a neuron prints away from it.
        with redirect_stdout(sys.__stdout__), suppress(KeyboardInterrupt):
            tools.run()
        if not url:
            worker_process.leave(0)


def _remote(url: str, team: str | None) -> Reach:
    if team:
        raise BadInput("Leave --team out: with --url, the token says which team.")
    if not (token := os.environ.get("VERDION_TOKEN")):
        raise BadInput("--url needs a token in VERDION_TOKEN. The server's API page makes one.")
    return Remote(url, token)


def _local(team: str | None) -> Reach:
    prepare()
    found = terminal.find_team(team)
    embedded.drive()
    return Local(found)
