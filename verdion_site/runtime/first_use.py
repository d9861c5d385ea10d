"""Make the database ready: migrated, with a team and the starter Ring."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import close_old_connections, connection
from django.db.migrations.executor import MigrationExecutor

from judging.starter_ring import EXAMPLE
from rings.config import ring_file
from rings.db import locks, rows, sql
from rings.db.transactions import writing
from rings.models import Team
from tournaments.scheduler import endings
from verdion_site.runtime import data_folder
from verdion_site.runtime.newer_data import refuse_newer_data

_PROGRAMS = ("nearest-neighbour", "cheapest-insertion", "sweep", "two-opt")
STARTER = {
    "neurons": {name: {"kind": "python", "program": name} for name in _PROGRAMS},
    "rings": {
        "starter": {
            "purpose": "Four routing programs find a short round trip. Needs no key.",
            "example": EXAMPLE,
            "seats": list(_PROGRAMS),
            "python": False,
            "judges_python": False,
        }
    },
}


def prepare() -> None:
    with _alone():
        refuse_newer_data()
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
        endings.store_ended()  # An upgrade may have been stopped after its last migration.
        if not Team.objects.exists():
            with writing(locks.INSTALLATION):
                ring_file.apply(Team.default(), STARTER)
                from verdion_site.runtime.examples import open_examples  # Slow, and needed once.

                open_examples(Team.default())
    close_old_connections()


@contextmanager
def _alone() -> Iterator[None]:
    """Processes that start together must not migrate together."""
    if not settings.POSTGRES:
        with data_folder.setup_lock():
            yield
        return
    # The pool would keep trying, and then only say that it timed out.
    with connection.wrap_database_errors:
        connection.Database.connect(**connection.get_connection_params()).close()  # type: ignore[attr-defined]
    rows.select(sql.LOCK_SETUP)
    try:
        yield
    finally:
        rows.select(sql.UNLOCK_SETUP)
