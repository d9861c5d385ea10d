import json
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from rings.errors import BadInput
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
            replayed = verification.replay(record)
        except UnicodeDecodeError:
            raise terminal.Refused(f"{file} is not UTF-8 text, so it is not JSON.") from None
        except (ValueError, RecursionError) as error:
            raise terminal.Refused(f"{file} is not JSON: {error}") from None
        except (BadInput, verification.Mismatch) as error:
            raise terminal.Refused(terminal.plain(str(error))) from None
        result = (replayed.result or replayed.kind).capitalize()
        named = f"verdict, {replayed.verdict}" if replayed.verdict else result
        terminal.output(f"Verified: the recorded replies lead to this {named}.")
        if replayed.summary:
            terminal.output(replayed.summary)
        places = ", ".join(verification.unchecked(record))
        terminal.output(f"Not checked, since replies cannot show them: {places}.")
