import json
from typing import Any

from django.core.management.base import CommandParser

from rings.models.rings import DEADLINE_HOURS
from tournaments.actions import settlements, tiebreaks
from tournaments.reports import report, tiebreak_text
from verdion_site.cli import terminal
from verdion_site.cli.asking import follow_new


class Command(terminal.VerdionCommand):
    help = "Take a way forward from a Rejection. One that starts a run exits as `ask` does."

    def add_arguments(self, parser: CommandParser) -> None:
        terminal.add_run(parser)
        ways = parser.add_mutually_exclusive_group(required=True)
        ways.add_argument("--choose", metavar="POSITION", help="recorded as a person's decision")
        ways.add_argument("--pass-to", metavar="RING", help="put it to another Ring")
        ways.add_argument("--again", action="store_true", help="run it again, with a note")
        ways.add_argument("--ask", metavar="EMAIL", help="ask a person to break the tie")
        ways.add_argument("--withdraw", action="store_true", help="stop waiting for that person")
        parser.add_argument(
            "--note", default="", help="a reason, a clarification, or a word to them"
        )
        parser.add_argument("--name", default="", help="of a guest who is asked")
        parser.add_argument(
            "--hours", type=int, default=DEADLINE_HOURS, help="to reply (default: %(default)s)"
        )
        parser.add_argument("--step", default="", help="of a flow, if more than one has stopped")
        terminal.add_json(parser)
        terminal.add_team(parser)

    def handle(self, *, run: str, team: str | None, note: str, step: str, **options: Any) -> None:
        found = terminal.find_run(terminal.find_team(team), run)
        terminal.needs_note(note, options["again"])
        if options["again"]:
            follow_new(settlements.rerun(found, None, note), options["json"])
        if options["pass_to"] is not None:
            ring = found.team.ring_called(options["pass_to"])
            follow_new(settlements.pass_to_ring(found, None, ring, note), options["json"])
        if options["withdraw"]:
            tiebreaks.withdraw(found, None, step)
        elif options["ask"] is not None:
            given = {"name": options["name"], "deadline_hours": options["hours"]}
            tiebreaks.ask_person(found, None, options["ask"], note=note, step=step, **given)
            terminal.say(terminal.NEEDS_SERVER)
        else:
            settlements.choose_position(found, None, options["choose"].upper(), note)
        reported = report.read_report(found)
        terminal.output(
            json.dumps(reported.as_json())
            if options["json"]
            else "\n".join(tiebreak_text.list_decisions(reported))
        )
