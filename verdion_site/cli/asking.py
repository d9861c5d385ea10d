"""What the commands that start a run share."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from judging import uploads
from judging.estimates import price_warning
from judging.evidence.file_tools import describe
from rings.models import Flow, Ring, Team
from tournaments.actions.runs import start_run
from tournaments.files.contents import MAX_BYTES
from tournaments.models import Attachment, Task
from verdion_site.cli import terminal
from verdion_site.cli.run_progress import follow


def store_files(team: Team, paths: Sequence[Path]) -> list[Attachment]:
    files = []
    for path in paths:
        files.append(uploads.store(team, None, path.name, terminal.read_file(path, MAX_BYTES)))
        terminal.say(describe(files[-1].about))
    return files


def ask_and_follow(ring: Ring | Flow, task: Task, as_json: bool, **settings: Any) -> None:
    run = start_run(ring, task, **settings)
    if warning := price_warning(run):
        terminal.say(warning)
    follow(run, as_json)
