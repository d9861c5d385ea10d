"""What Verdion's commands share: their flags, finding things by name, and printing."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from rings.errors import BadInput
from rings.models import Team
from rings.text import printable, storable
from tournaments.depths import DEPTHS, IN_SHORT, STANDARD
from tournaments.files.contents import MAX_BYTES
from tournaments.files.task_rows import TaskRow
from tournaments.models import Run
from verdion_site.cli import exit_status

ALL = "every run from the terminal that is paused, or whose command has died"
NEEDS_SERVER = (
    "People are mailed, and answer, only while `verdion serve` runs. "
    "Without a mail server, get their link from the run's page."
)


class OutputClosed(BrokenPipeError):
    """The reader has had enough, as in `verdion export RUN | head`."""


class VerdionCommand(BaseCommand):
    requires_system_checks = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            # What a Python neuron prints must not end up in a report.
            with redirect_stdout(sys.stderr):
                return super().execute(*args, **options)
        except BadInput as error:
            raise Refused(plain(str(error)), returncode=exit_status.BAD_INPUT) from None
        except OutputClosed:
            os._exit(exit_status.INTERRUPTED)  # Or Python would try to flush it once more.


# Django prints the class's name before the message.
Refused = type("Error", (CommandError,), {})


def add_team(parser: CommandParser) -> None:
    parser.add_argument("--team", help="the team to act for (default: the first)")


def add_run(parser: CommandParser) -> None:
    parser.add_argument("run", help="the run's id")


def add_json(parser: CommandParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the report as JSON")


def add_depth(parser: CommandParser) -> None:
    parser.add_argument("--depth", type=str.lower, choices=DEPTHS, default=STANDARD, help=IN_SHORT)


def needs_note(note: str, again: bool) -> None:
    if again and not note.strip():
        raise BadInput("--again needs a --note that says what the Ring should do differently.")


def find_team(name: str | None) -> Team:
    team = Team.objects.filter(name=storable(name)).first() if name else Team.default()
    if not team:
        known = ", ".join(Team.objects.values_list("name", flat=True))
        raise BadInput(f"There is no team called “{name}”. There are: {known}.")
    return team


def find_run(team: Team, code: str) -> Run:
    if run := team.run_set.filter(code=storable(code)).first():
        return run
    raise BadInput(f"The team “{team}” has no run {code}.")


def read_file(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    if len(content) > limit:
        raise BadInput(f"{path} is over the limit of {limit // 10**6:,} MB.")
    return content


def read_rows(path: Path, read: Callable[[bytes, list[str]], list[TaskRow]]) -> list[TaskRow]:
    """Says what is uncertain about them, before anything is spent."""
    notes: list[str] = []
    rows = read(read_file(path, MAX_BYTES), notes)
    for note in notes:
        say(f"{path.name}: {note}")
    return rows


def plain(text: str) -> str:
    """Without control characters, with which a neuron could rewrite the screen."""
    return printable(text).replace("\r", "")


def say(text: str) -> None:
    with suppress(OSError):  # The terminal may have been closed.
        print(plain(text), file=sys.stderr, flush=True)


def output(text: str) -> None:
    try:
        print(plain(text), file=sys.__stdout__, flush=True)
    except BrokenPipeError:
        raise OutputClosed from None


def output_file(content: bytes, name: str) -> None:
    """Writes what no terminal can show. `name` is offered as the file to send it to."""
    assert sys.__stdout__
    if sys.__stdout__.isatty():
        raise BadInput(f"This is no text, so it needs a file. Add: > {name}")
    try:
        sys.__stdout__.buffer.write(content)
        sys.__stdout__.buffer.flush()
    except BrokenPipeError:
        raise OutputClosed from None


def page(text: str) -> None:
    """Output that a person reads a screen at a time, and a pipe gets whole."""
    if sys.__stdout__ and sys.__stdout__.isatty() and text.count("\n") > 40:
        import pydoc

        with redirect_stdout(sys.__stdout__):
            pydoc.pager(plain(text))
    elif text:
        output(text)
