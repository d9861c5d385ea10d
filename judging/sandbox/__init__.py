"""Run untrusted Python outside this process, with no network, environment or outside files.

Whatever the code does, these functions return. They raise `Unavailable` if the sandbox cannot
start. `files` are in the working folder under their names.
"""

from __future__ import annotations

import json
import threading
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any, Literal

from django.conf import settings

from judging.sandbox.jobs import AT_ONCE, Job, Outcome, Unavailable, outcome_of

__all__ = ["Outcome", "Unavailable"]
_HEAD_START_SECONDS = 2
_slots = threading.BoundedSemaphore(AT_ONCE)

Files = Mapping[str, bytes]


def run(script: str, *, inputs: Mapping[str, Any] | None = None) -> Outcome:
    """`inputs`, which JSON must be able to hold, become the script's variables."""
    return _do({}, script=script, inputs=inputs or {})


def check(source: str, blocks: Sequence[str], inputs: Mapping[str, Any], files: Files) -> Outcome:
    """Runs a check against those of an answer's blocks that are its solution."""
    return _do(files, work="check", check=source, blocks=blocks, inputs=inputs)


def load(blocks: Sequence[str], files: Files) -> Outcome:
    """Imports the blocks as a solution, with no check."""
    return _do(files, work="load", blocks=blocks)


def read_check(source: str) -> Outcome:
    """Refuses a check for what its source shows, and runs none of it."""
    return _do({}, work="read", check=source)


def try_check(source: str, stand_in: Literal["raises", "returns"], files: Files) -> Outcome:
    """Reads a check, and runs it against a solution whose functions do no work."""
    return _do(files, work="try", check=source, stand_in=stand_in)


def is_ready() -> bool:
    """Whether a job would start without waiting for the build."""
    from judging.sandbox import webassembly

    return settings.SANDBOX == "bubblewrap" or webassembly.is_built()


def prepare() -> None:
    """Starts the build in the background, once a server has had time to show its first page."""
    from judging.sandbox import webassembly

    if settings.SANDBOX != "bubblewrap":
        timer = threading.Timer(_HEAD_START_SECONDS, webassembly.prepare)
        timer.daemon = True
        timer.start()


def _do(files: Files, **asked: object) -> Outcome:
    from judging.sandbox import bubblewrap, webassembly

    sandbox = bubblewrap if settings.SANDBOX == "bubblewrap" else webassembly
    job = Job(json.dumps(asked), {_path_of(name): content for name, content in files.items()})
    try:
        with _slots:
            return outcome_of(sandbox.run(job))
    except OSError as error:
        raise Unavailable(error) from error


def _path_of(name: str) -> str:
    parts = PurePosixPath(name.replace("\\", "/").replace(":", "_")).parts
    return "/".join(part for part in parts if part.strip("/.")) or "file"
