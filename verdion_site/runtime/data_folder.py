"""The folder that holds an embedded installation's data."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path


def folder() -> Path:
    chosen = os.environ.get("VERDION_HOME")
    return Path(chosen).expanduser().resolve() if chosen else user_data_path("verdion", False)


def secret_file() -> Path:
    return folder() / "secret.key"


def secret() -> str:
    return secret_file().read_text().strip() if secret_file().exists() else ""


def secret_is_lost() -> bool:
    kept_elsewhere = os.environ.get("VERDION_SECRET_KEY") or os.environ.get("DATABASE_URL")
    return not kept_elsewhere and _has_data_alone()


def _has_data_alone() -> bool:
    return (folder() / "verdion.sqlite3").exists() and not secret_file().exists()


def setup_lock() -> FileLock:
    return FileLock(folder() / "setup.lock")


def create() -> None:
    folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    with setup_lock():
        if not secret() and not _has_data_alone():
            secret_file().touch()
            secret_file().chmod(0o600)
            secret_file().write_text(secrets.token_urlsafe(50))
