"""What the tests need of the machine that they run on."""

import os
import shutil
import subprocess
from glob import glob

import pytest


def missing(reason):
    if os.environ.get("CI"):
        pytest.fail(f"{reason} In CI, no test may skip.")
    pytest.skip(reason)


def chromium_on_path():
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def program(name, what):
    """Debian keeps PostgreSQL's server off the PATH."""
    found = shutil.which(name) or max(glob(f"/usr/lib/postgresql/*/bin/{name}"), default=None)
    return found or missing(f"{what} is not installed ({name}), so nothing was tried with it.")


def compose():
    docker = shutil.which("docker")
    if (
        docker
        and not subprocess.run([docker, "compose", "version"], capture_output=True).returncode
    ):
        return [docker, "compose"]
    return [program("docker-compose", "Docker Compose")]
