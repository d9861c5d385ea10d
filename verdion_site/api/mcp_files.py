"""The files that an agent attaches: by their paths on its machine, or as text."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from rings.errors import BadInput
from rings.text import storable
from tournaments.files.attachments import MAX_FILES
from tournaments.files.contents import MAX_BYTES
from verdion_site.api.mcp_backends import Reach
from verdion_site.cli.terminal import read_file


class Written(BaseModel):
    """A file that is not on disk."""

    model_config = ConfigDict(extra="forbid")

    name: str
    text: str


def uploaded(verdion: Reach, files: Sequence[str | Written]) -> list[str]:
    """Their ids. A wrong path is found before anything is sent."""
    if len(files) > MAX_FILES:
        raise BadInput(f"A task may have up to {MAX_FILES} files.")
    found = [_path(file) if isinstance(file, str) else file for file in files]
    ids = []
    for file in found:
        if isinstance(file, Path):
            content = read_file(file, MAX_BYTES)
        else:
            content = storable(file.text).encode()
        ids.append(verdion.upload(storable(file.name), content)["id"])
    return ids


def _path(given: str) -> Path:
    path = Path(os.path.expanduser(given)).absolute()
    # To read a pipe or a device, such as this server's own input, would never end.
    if not os.path.isfile(path):
        raise BadInput(f"There is no file at {storable(str(path))}. Give its whole path.")
    return path
