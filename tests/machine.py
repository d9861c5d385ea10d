"""What the tests need of the machine that they run on."""

import os
import shutil

import pytest


def missing(reason):
    if os.environ.get("CI"):
        pytest.fail(f"{reason} In CI, no test may skip.")
    pytest.skip(reason)


def chromium_on_path():
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)
