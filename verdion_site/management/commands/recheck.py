from typing import Any

from django.core.management.base import CommandParser

from rings.errors import BadInput
from tournaments.actions.runs import recheck
from verdion_site.cli import convergence_flags, terminal
from verdion_site.cli.asking import follow_new


class Command(terminal.VerdionCommand):
    help = (
        "Check a Consensus, by a convergence test with that run as the first. Exits as `ask` does."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        terminal.add_run(parser)
        convergence_flags.add_options(parser)
        parser.add_argument("--seed", type=int, help="fixes the draws")
        terminal.add_json(parser)
        terminal.add_team(parser)

    def handle(self, *, run: str, team: str | None, **options: Any) -> None:
        if options["runs"] == "1":
            raise BadInput("--runs counts the run that is checked, so give 2 or more.")
        found = terminal.find_run(terminal.find_team(team), run)
        test = recheck(found, convergence_flags.plan(found.team, options), seed=options["seed"])
        follow_new(test, options["json"])
