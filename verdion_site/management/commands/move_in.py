from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from rings.errors import BadInput
from rings.models import Ring, User
from tournaments.models import Run
from tournaments.reports.sentences import count
from verdion_site.cli import terminal
from verdion_site.runtime.move_in import move_in


class Command(terminal.VerdionCommand):
    help = "Copy a stopped embedded installation into the new database at DATABASE_URL."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path, help="its VERDION_HOME, which is left as it is")

    def handle(self, *, folder: Path, **_: Any) -> None:
        if not settings.POSTGRES:
            raise BadInput("Set DATABASE_URL to the database to move into.")
        rows = move_in(folder.expanduser())
        self.stdout.write(
            f"Moved {count(rows[User], 'account')}, {count(rows[Ring], 'Ring')} and "
            f"{count(rows[Run], 'run')}: {count(sum(rows.values()), 'row')} in all."
        )
