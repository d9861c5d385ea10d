import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from judging.evidence.file_tools import describe
from judging.readers import read_file
from tournaments.files import contents
from tournaments.files.chunks import unpack
from verdion_site.cli import terminal


class Command(terminal.VerdionCommand):
    help = "Show all that neurons would get of a file: its lines, or its tables' rows as JSON."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--lines", action="store_true", help="its lines, even if it has tables")

    def handle(self, *, file: Path, lines: bool, **_: Any) -> None:
        found = read_file(file.name, terminal.read_file(file, contents.MAX_BYTES))
        terminal.say(describe(found.about()))
        if found.tables and not lines:
            terminal.say("Neurons also get it as lines. To see those, add --lines.")
            shown = "\n".join(_rows(found))
        else:
            shown = "\n".join(line for piece in found.text for line in unpack(piece.data))
        terminal.page(shown)


def _rows(found: contents.Contents) -> Iterator[str]:
    for table in found.tables:
        for row in (row for piece in table.pieces for row in unpack(piece.data)):
            cells = dict([*zip(table.columns, json.loads(row), strict=True)][1:])
            yield json.dumps(cells, ensure_ascii=False)
