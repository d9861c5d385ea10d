import json
from typing import Any

from django.core.management.base import CommandParser

from tournaments.reports import records, report, word
from verdion_site.cli import terminal


class Command(terminal.VerdionCommand):
    help = "Print a run's full record as JSON, or a readable report as Markdown or Word."

    def add_arguments(self, parser: CommandParser) -> None:
        terminal.add_run(parser)
        parser.add_argument("--format", choices=["json", "markdown", "docx"], default="json")
        terminal.add_team(parser)

    def handle(self, *, run: str, team: str | None, **options: Any) -> None:
        found = terminal.find_run(terminal.find_team(team), run)
        if options["format"] == "json":
            terminal.output(json.dumps(records.export(found), indent=2))
        elif options["format"] == "docx":
            terminal.output_file(word.as_word(found), f"{found}.docx")
        else:
            terminal.output(report.markdown(found).removesuffix("\n"))
