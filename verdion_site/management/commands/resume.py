from collections import Counter
from typing import Any, NoReturn

from django.core.management.base import CommandParser

from rings.errors import BadInput
from tournaments.actions.runs import left_lying, resume_run
from tournaments.models import Run
from verdion_site.cli import exit_status, terminal
from verdion_site.cli.run_progress import (
    busy_runs,
    follow,
    interrupted,
    status_of,
    tell,
    tell_of_stall,
    wait_for_change,
)
from verdion_site.pages.run_forms import BudgetForm
from verdion_site.runtime import embedded, worker_process


class Command(terminal.VerdionCommand):
    help = "Carry on a paused or interrupted run. Exits as `ask` does."

    def add_arguments(self, parser: CommandParser) -> None:
        which = parser.add_mutually_exclusive_group()
        which.add_argument("run", nargs="?", help="default: the latest that has not ended")
        which.add_argument("--all", action="store_true", help=f"{terminal.ALL}. Prints as `batch`")
        parser.add_argument(
            "--without", action="append", default=[], metavar="NEURON", help="stop asking this one"
        )
        parser.add_argument("--budget-usd", metavar="N", help="a new budget in US dollars")
        parser.add_argument("--budget-calls", metavar="N", help="a new budget in calls")
        terminal.add_json(parser)
        terminal.add_team(parser)

    def handle(self, *, run: str | None, team: str | None, **options: Any) -> None:
        owner = terminal.find_team(team)
        given = {"without": options["without"], **BudgetForm(options).checked()}
        if options["all"]:
            _resume_all(left_lying(owner), given)
        unended = Run.objects.filter(team=owner, parent=None, ended_at=None)
        found = terminal.find_run(owner, run) if run else unended.last()
        if not found:
            raise BadInput("No run is paused or interrupted.")
        found = found.root or found
        if not found.ended:
            resume_run(found, **given)
        follow(found, options["json"])


def _resume_all(runs: list[Run], given: dict[str, Any]) -> NoReturn:
    if not runs:
        raise BadInput("No run from the terminal is paused or interrupted.")
    for run in runs:
        try:
            resume_run(run, **given)
        except BadInput as error:
            terminal.say(f"Run {run}: {error}")
    embedded.drive()
    tell_of_stall()
    ends = Counter[str]()
    try:
        tell(map(_wait_for, runs), ends)
    except (KeyboardInterrupt, terminal.OutputClosed):
        terminal.say(interrupted("--all"))
        worker_process.leave(exit_status.INTERRUPTED)
    worker_process.leave(status_of(ends))


def _wait_for(run: Run) -> Run:
    while busy_runs([run.pk]):
        wait_for_change()
    run.refresh_from_db()
    return run
