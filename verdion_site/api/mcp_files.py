"""The files that an agent attaches: by their paths on its machine, or as text."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from rings.errors import BadInput
from rings.text import storable
from tournaments.files.attachments import MAX_FILES
from tournaments.files.contents import MAX_BYTES
from verdion_site.cli.terminal import read_file


class Written(BaseModel):
    """A file that is not on disk."""

    model_config = ConfigDict(extra="forbid")

    name: str
    text: str


def read_files(files: Sequence[str | Written]) -> Iterator[tuple[str, bytes]]:
    """Yields the name and content of each, one at a time."""
    if len(files) > MAX_FILES:
        raise BadInput(f"A task may have up to {MAX_FILES} files.")
    for file in files:
        if isinstance(file, str):
            path = _path(file)
            yield storable(path.name), read_file(path, MAX_BYTES)
        else:
            yield storable(file.name), storable(file.text).encode()


def _path(given: str) -> Path:
    path = Path(os.path.expanduser(given)).absolute()
    # To read a pipe or a device, such as this server's own input, would never end.
    if not os.path.isfile(path):
        raise BadInput(f"There is no file at {storable(str(path))}. Give its whole path.")
    return path
