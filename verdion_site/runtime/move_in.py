"""Copy an embedded installation's data into PostgreSQL: all of it, or none."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.apps import apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, connection, connections
from django.db.models import Model

from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput
from rings.models import McpServer, Provider, SearchService, SecondFactor, User, Webhook
from rings.security import keys
from tournaments.models import Assignment, Channel, Run
from tournaments.scheduler import drivers, queue
from verdion_site.runtime.newer_data import refuse_newer_data

_OLD = "embedded"
_AT_ONCE = 200
_KEYED: tuple[Any, ...] = (Provider, SearchService, McpServer)


def move_in(folder: Path) -> dict[type[Model], int]:
    """Returns how many rows of each kind were copied. The folder's data is left as it is."""
    source = folder / "verdion.sqlite3"
    if not source.is_file():
        raise BadInput(
            f"{folder} holds no verdion.sqlite3. `verdion --help` names the data folder."
        )
    if drivers.any_alive(folder):
        raise BadInput(f"Verdion is running on {folder}. Stop it first.")
    kinds = [m for m in apps.get_models(include_auto_created=True) if not m._meta.proxy]
    with _migrated_copy(source), writing(locks.INSTALLATION):
        if User.objects.exists() or Run.objects.exists():
            raise BadInput("This database already has accounts or runs. Move into a new one.")
        _check_secret(folder)
        _execute(connection.ops.sql_flush(no_style(), [m._meta.db_table for m in kinds]))
        copied = {kind: _copy(kind) for kind in kinds}
        _execute(connection.ops.sequence_reset_sql(no_style(), kinds))
        queue.release(Assignment.objects.all())
    _execute(["ANALYZE"])
    return copied


@contextmanager
def _migrated_copy(source: Path) -> Iterator[None]:
    with TemporaryDirectory() as scratch:
        copy = Path(scratch, source.name)
        try:
            with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(copy)) as new:
                old.backup(new)
        except sqlite3.Error as error:
            raise BadInput(f"Cannot read {source}: {error}.") from None
        given = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": str(copy)}}
        connections.settings[_OLD] = connections.configure_settings(given)["default"]
        with closing(connections[_OLD]):
            refuse_newer_data(_OLD)
            call_command("migrate", database=_OLD, verbosity=0, skip_checks=True)
            yield


def _check_secret(folder: Path) -> None:
    sealed = (
        *(
            each.sealed_key
            for kind in _KEYED
            for each in kind.objects.using(_OLD)
            if each.sealed_key
        ),
        *filter(None, Provider.objects.using(_OLD).values_list("sealed_headers", flat=True)),
        *Webhook.objects.using(_OLD).values_list("sealed_secret", flat=True),
        *Channel.objects.using(_OLD).values_list("sealed_address", flat=True),
        *SecondFactor.objects.using(_OLD).values_list("sealed_key", flat=True),
    )
    lost = (
        "Its stored keys were sealed with another secret. Set VERDION_SECRET_KEY, or "
        f"VERDION_OLD_SECRET_KEYS, to the one that it ran with: see {folder / 'secret.key'}."
    )
    for each in sealed:
        keys.unseal(each, lost)


def _copy(kind: type[Model]) -> int:
    rows, copied = kind._base_manager.using(_OLD).order_by("pk").iterator(_AT_ONCE), 0
    while some := list(islice(rows, _AT_ONCE)):
        try:
            copied += len(kind._base_manager.bulk_create(some))
        except DataError as error:
            raise BadInput(f"PostgreSQL refuses a row of {kind._meta.db_table}: {error}") from None
    return copied


def _execute(statements: list[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
