import json
from pathlib import Path
from typing import Any, get_args

from django.core.management.base import CommandParser

from rings.errors import BadInput
from tournaments.protocol.states import Verdict
from tournaments.reports import verification
from verdion_site.cli import terminal

MAX_BYTES = 500_000_000


class Command(terminal.VerdionCommand):
    help = (
        "Apply the rules again to an exported record's replies, calling nobody. "
        "Exits 1 unless it yields the recorded result."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **_: Any) -> None:
        try:
            record = json.loads(terminal.read_file(file, MAX_BYTES))
            result = verification.verify(record)
        except (ValueError, RecursionError) as error:
            raise terminal.Refused(f"{file} is not JSON: {error}") from None
        except (BadInput, verification.Mismatch) as error:
            raise terminal.Refused(terminal.plain(str(error))) from None
        named = f"verdict, {result}" if result in get_args(Verdict) else result.capitalize()
        terminal.output(f"Verified: the recorded replies lead to this {named}.")
        places = ", ".join(verification.unchecked(record))
        terminal.output(f"Not checked, since replies cannot show them: {places}.")
