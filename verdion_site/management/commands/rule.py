from typing import Any

from django.core.management.base import CommandParser

from rings.errors import BadInput
from tournaments.actions.rulings import rule
from verdion_site.cli import terminal
from verdion_site.cli.run_progress import follow


class Command(terminal.VerdionCommand):
    help = "Rule on a step of a Stack or Cluster that has stopped, and go on. Exits as `ask` does."

    def add_arguments(self, parser: CommandParser) -> None:
        terminal.add_run(parser)
        parser.add_argument("--step", default="", help="needed if more than one has stopped")
        ways = parser.add_mutually_exclusive_group(required=True)
        ways.add_argument("--choose", metavar="POSITION", help="after a Rejection")
        ways.add_argument("--pass-on", action="store_true", help="over a Refusal")
        ways.add_argument("--again", action="store_true", help="send it back, with a note")
        parser.add_argument("--note", default="", help="the Rings that follow read it")
        terminal.add_json(parser)
        terminal.add_team(parser)

    def handle(self, *, run: str, team: str | None, choose: str | None, **options: Any) -> None:
        found = terminal.find_run(terminal.find_team(team), run)
        if found.kind == "tournament" and not found.parent_id:
            raise BadInput("This is the run of one Ring. For its Rejection, use `verdion settle`.")
        terminal.needs_note(options["note"], options["again"])
        way = next((way for way in ("pass_on", "again") if options[way]), "choose")
        rule(found, None, way, options["step"], (choose or "").upper(), options["note"])
        follow(found, options["json"])
