import sys
from typing import Any, get_args

from django.core.management.base import CommandParser

from tournaments.reports import formats
from verdion_site.cli import terminal


class Command(terminal.VerdionCommand):
    help = (
        "Print a run's full record as JSON, or a readable report as Markdown or Word. "
        "A review's findings also come as SARIF, as CSV, or as comments in its own Word file. "
        "An evaluation's rows come as CSV."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        terminal.add_run(parser)
        parser.add_argument("--format", choices=get_args(formats.Format), default="json")
        parser.add_argument(
            "--file", default="", metavar="NAME", help="which of a review's Word files to comment"
        )
        terminal.add_team(parser)

    def handle(self, *, run: str, team: str | None, **options: Any) -> None:
        found = terminal.find_run(terminal.find_team(team), run)
        export = formats.write_export(found, options["format"], options["file"])
        # A terminal is spared control characters, and a spreadsheet gets every cell as it is.
        is_piped = not (sys.__stdout__ and sys.__stdout__.isatty())
        if options["format"] == "docx" or (options["format"] == "csv" and is_piped):
            terminal.output_file(export.content, f"{found}.{options['format']}")
        else:
            terminal.output(export.content.decode().removesuffix("\n"))
