from typing import Any

from django.core.management.base import CommandParser

from tournaments.actions.runs import cancel_run, left_lying
from tournaments.reports import sentences
from verdion_site.cli import terminal


class Command(terminal.VerdionCommand):
    help = "End a run without a result. It cannot be resumed."

    def add_arguments(self, parser: CommandParser) -> None:
        which = parser.add_mutually_exclusive_group(required=True)
        which.add_argument("run", nargs="?")
        which.add_argument("--all", action="store_true", help=terminal.ALL)
        terminal.add_team(parser)

    def handle(self, *, run: str | None, team: str | None, **_: Any) -> None:
        owner = terminal.find_team(team)
        found = left_lying(owner) if run is None else [terminal.find_run(owner, run)]
        for each in found:
            cancel_run(each)
        terminal.output(f"Cancelled {sentences.count(len(found), 'run')}.")
