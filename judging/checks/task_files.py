"""The task's files that code is given."""

from __future__ import annotations

from collections.abc import Sequence

from tournaments.files import attachments
from tournaments.files.attachments import File


def named_in(files: Sequence[File], source: str) -> dict[str, bytes]:
    """A task's files can come to 100 MB, so code gets only those that it names or imports."""
    named = (file for file in files if file["name"].removesuffix(".py") in source)
    return {file["name"]: attachments.original(file) for file in named}
