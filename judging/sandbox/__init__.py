"""Run untrusted Python in a process of its own, with no network, environment or outside files."""

from __future__ import annotations

import tempfile
import threading
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from django.conf import settings

from judging.sandbox.jobs import AT_ONCE, Job, Outcome, Value

__all__ = ["Outcome", "run"]
_slots = threading.BoundedSemaphore(AT_ONCE)


def run(
    source: str,
    *,
    inputs: Mapping[str, Value] | None = None,
    files: Mapping[str, bytes] | None = None,
    solution: str = "",
) -> Outcome:
    """Whatever the code does, this returns. A sandbox that cannot start gives `not_run`.

    `solution` runs first, as if imported. Then `inputs` become variables, and `source` runs.
    `files` are in the working folder under their names.
    """
    from judging.sandbox import bubblewrap, monty

    sandbox = bubblewrap if settings.SANDBOX == "bubblewrap" else monty
    try:
        with _slots, tempfile.TemporaryDirectory(prefix="verdion-") as folder:
            for name, content in (files or {}).items():
                _write(Path(folder), name, content)
            outcome: Outcome = sandbox.run(Job(solution, source, dict(inputs or {}), folder))
    except OSError as error:
        outcome = Outcome("not_run", error=f"The sandbox could not start: {error}")
    return outcome.trimmed()


def _write(folder: Path, name: str, content: bytes) -> None:
    parts = PurePosixPath(name.replace("\\", "/").replace(":", "_")).parts
    path = folder.joinpath(*(part for part in parts if part.strip("/.")))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
