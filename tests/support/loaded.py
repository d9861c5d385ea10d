"""The process that warm starts are forked from. Importing this loads all that they share."""

import gc
import os
import secrets
import sys
from importlib import import_module
from pathlib import Path

import django
from django.conf import settings
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.db import connections
from django.db.migrations.loader import MigrationLoader
from django.template.loader import get_template
from django.urls import reverse
from django.utils.functional import empty

from tournaments.protocol.rules3 import luck
from verdion_site.cli import main

_TEMPLATES = Path(__file__).parents[2] / "templates"
_LOADED_LATER = """
    autobahn.websocket.protocol celery.concurrency.thread celery.worker.consumer
    django.db.migrations.executor django.test kombu.transport.memory psycopg rich.console
    twisted.internet.endpoints twisted.web.http verdion_site.cli.terminal
    verdion_site.runtime.embedded verdion_site.runtime.first_use
"""


def run_command(arguments, folder, env, streams):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    for number, (path, mode) in enumerate(zip(streams, "raa", strict=True)):
        with open(path, mode) as stream:
            os.dup2(stream.fileno(), number)
    sys.argv, sys.stdin = ["verdion", *arguments], os.fdopen(0, closefd=False)
    sys.modules["tournaments.scheduler.drivers"]._NAME = secrets.token_hex(8)
    main()


def _load():
    gc.disable()
    os.environ["DJANGO_SETTINGS_MODULE"] = "verdion_site.settings"
    django.setup()
    reverse("home")
    MigrationLoader(None)
    for name in _LOADED_LATER.split():
        import_module(name)
    for path in _TEMPLATES.rglob("*.html"):
        get_template(str(path.relative_to(_TEMPLATES)))
    PBKDF2PasswordHasher.iterations = 1000  # The real million is meant to be slow.
    luck._TRIALS = range(10, 11)  # Only tests in pytest's own process read the figures.
    gc.freeze()


def _forget_settings():
    del sys.modules["verdion_site.settings"], connections["default"], connections.settings
    settings._wrapped, connections._settings = empty, None


_load()
_forget_settings()
