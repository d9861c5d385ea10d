"""The folder that holds an embedded installation's data."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path


def folder() -> Path:
    chosen = os.environ.get("VERDION_HOME")
    return Path(chosen).expanduser().resolve() if chosen else user_data_path("verdion", False)


def secret() -> str:
    path = folder() / "secret.key"
    return path.read_text().strip() if path.exists() else ""


def setup_lock() -> FileLock:
    return FileLock(folder() / "setup.lock")


def create() -> None:
    folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    with setup_lock():
        if not secret():
            path = folder() / "secret.key"
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
