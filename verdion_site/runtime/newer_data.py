"""Refuse data that a later release has upgraded, whose tables this one would misread."""

from importlib.metadata import version

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.migrations.loader import MigrationLoader

from rings.errors import BadInput


def refuse_newer_data(database: str = DEFAULT_DB_ALIAS) -> None:
    known = MigrationLoader(connections[database])
    if known.applied_migrations.keys() - known.disk_migrations.keys():
        raise BadInput(
            f"The data is newer than this Verdion ({version('verdion')}): a later release has "
            "upgraded it. Install that release, or restore a backup from before the upgrade."
        )
