"""Verify an export in a process of its own, which can be stopped however long the file makes it.

That process imports this module before Django is set up, so the models are imported late.
"""

from __future__ import annotations

import os

import django

from judging.readers import run_isolated

MAX_SECONDS = 60


def check_export(content: bytes) -> str:
    """Gives the JSON of its `Reading`, or raises `BadInput`."""
    return run_isolated(_read, content, seconds=MAX_SECONDS)


def _read(content: bytes) -> str:
    os.environ["DJANGO_SETTINGS_MODULE"] = "verdion_site.settings"
    django.setup()
    from tournaments.reports.export_reading import read_export

    return read_export(content).model_dump_json()
