import json
from typing import Any

from django.core.management.base import CommandParser

from rings.errors import BadInput
from tournaments.actions import memory
from verdion_site.cli import terminal


class Command(terminal.VerdionCommand):
    help = "Search the team's memory, and print one entry a line. Or add to it, or remove from it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("words", nargs="*", help="default: everything")
        ways = parser.add_mutually_exclusive_group()
        ways.add_argument("--approve", nargs=2, metavar=("RUN", "FINDING"), help="a convergent one")
        ways.add_argument("--remove", type=int, metavar="ID")
        terminal.add_team(parser)

    def handle(self, *, words: list[str], team: str | None, **options: Any) -> None:
        found = terminal.find_team(team)
        if options["remove"] is not None:
            return memory.remove(found, options["remove"])
        if not options["approve"]:
            entries = memory.search(found, " ".join(words))
        elif (finding := options["approve"][1]).isdecimal() and len(finding) < 9:
            run = terminal.find_run(found, options["approve"][0])
            entries = [memory.approve(run, None, int(finding))]
        else:
            raise BadInput("FINDING is the finding's number in the test's report.")
        for entry in entries:
            terminal.output(json.dumps(memory.as_data(entry)))
        return None
