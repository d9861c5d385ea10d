from typing import Any

from django.core.management.base import CommandParser

from rings.errors import BadInput
from tournaments.actions.runs import resume_run
from tournaments.models import Run
from tournaments.pages.forms import BudgetForm
from verdion_site.cli import terminal
from verdion_site.cli.run_progress import follow


class Command(terminal.VerdionCommand):
    help = "Carry on a paused or interrupted run. Exits as `ask` does."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("run", nargs="?", help="default: the latest that has not ended")
        parser.add_argument(
            "--without", action="append", default=[], metavar="NEURON", help="stop asking this one"
        )
        parser.add_argument("--budget-usd", metavar="N", help="a new budget in US dollars")
        parser.add_argument("--budget-calls", metavar="N", help="a new budget in calls")
        parser.add_argument("--json", action="store_true", help="print the report as JSON")
        terminal.add_team(parser)

    def handle(self, *, run: str | None, team: str | None, **options: Any) -> None:
        owner = terminal.find_team(team)
        unended = Run.objects.filter(team=owner, parent=None, ended_at=None)
        found = terminal.find_run(owner, run) if run else unended.last()
        if not found:
            raise BadInput("No run is paused or interrupted.")
        found = found.root or found
        if not found.ended:
            resume_run(found, without=options["without"], **BudgetForm(options).checked())
        follow(found, options["json"])
