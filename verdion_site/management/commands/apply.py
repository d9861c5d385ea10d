from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from rings import ringfile
from verdion_site import terminal


class Command(terminal.VerdionCommand):
    help = "Create or update what a Ring file describes. A wrong file changes nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        terminal.add_team(parser)

    def handle(self, *, file: Path, team: str | None, **_: Any) -> None:
        document = ringfile.read(terminal.read_file(file, ringfile.MAX_BYTES))
        self.stdout.write("\n".join(ringfile.apply(terminal.find_team(team), document)))
