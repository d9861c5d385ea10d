"""What the commands that start a run share."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from judging import uploads
from judging.estimates import price_warning
from judging.evidence.file_tools import describe
from rings.errors import BadInput
from rings.models import Flow, Ring, Team
from tournaments.actions.runs import start_run
from tournaments.files.contents import MAX_BYTES
from tournaments.models import Attachment, Run, Task
from tournaments.protocol.replies import Severity
from verdion_site.cli import terminal
from verdion_site.cli.run_progress import follow


def store_files(team: Team, paths: Sequence[str]) -> list[Attachment]:
    files = []
    for path in paths:
        files.append(uploads.store(team, None, *_read_attachment(path)))
        terminal.say(describe(files[-1].about))
    return files


def _read_attachment(path: str) -> tuple[str, bytes]:
    if path != "-":
        return Path(path).name, terminal.read_file(Path(path), MAX_BYTES)
    if not (content := _read_input("Paste the file")).strip():
        raise BadInput("Standard input is empty, so there is no file to attach.")
    return "stdin", content


def read_task() -> str:
    """What is piped in has its file's encoding, which need not be the locale's."""
    notes: list[str] = []
    text = uploads.read_text("The task", _read_input("Type the task"), notes)
    for note in notes:
        terminal.say(f"The task: {note}")
    return text


def _read_input(prompt: str) -> bytes:
    if sys.stdin.isatty():
        terminal.say(f"{prompt}, and then Ctrl-D on a line of its own.")
    content = sys.stdin.buffer.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise BadInput(f"Standard input is over the limit of {MAX_BYTES // 10**6:,} MB.")
    return content


def ask_and_follow(
    ring: Ring | Flow, task: Task, as_json: bool, fail_on: Severity | None = None, **settings: Any
) -> None:
    follow_new(start_run(ring, task, **settings), as_json, fail_on)


def follow_new(run: Run, as_json: bool, fail_on: Severity | None = None) -> NoReturn:
    tell_of_prices(run)
    follow(run, as_json, fail_on)


def tell_of_prices(run: Run) -> None:
    if warning := price_warning(run):
        terminal.say(warning)
