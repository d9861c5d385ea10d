from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from rings.config import ring_file
from verdion_site.cli import terminal


class Command(terminal.VerdionCommand):
    help = "Create or update what a Ring file describes. A wrong file changes nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        terminal.add_team(parser)

    def handle(self, *, file: Path, team: str | None, **_: Any) -> None:
        document = ring_file.read(terminal.read_file(file, ring_file.MAX_BYTES))
        terminal.output("\n".join(ring_file.apply(terminal.find_team(team), document)))
