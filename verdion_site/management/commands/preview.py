import json
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from judging.evidence.tools import describe
from tournaments.files import contents, guards
from tournaments.files.chunks import unpack
from verdion_site.cli import terminal

_ROWS = 20


class Command(terminal.VerdionCommand):
    help = "Show what neurons would get of a file: its first lines, or its tables' first rows."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **_: Any) -> None:
        found = contents.read(file.name, terminal.read_file(file, guards.MAX_BYTES))
        terminal.say(describe(about := found.about()))
        for table in found.tables:
            for row in unpack(table.pieces[0].data)[:_ROWS] if table.rows else ():
                cells = dict([*zip(table.columns, json.loads(row), strict=True)][1:])
                terminal.output(json.dumps(cells, ensure_ascii=False))
        if not found.tables:
            terminal.output("\n".join(about["opening"]))
