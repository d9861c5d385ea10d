"""Make the database ready: migrated, with a team and the starter Ring."""

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from judging.routing import EXAMPLE
from rings import ringfile
from rings.models import Team
from rings.writing import writing
from verdion_site import home

_PROGRAMS = ("nearest-neighbour", "cheapest-insertion", "sweep", "two-opt")
STARTER = {
    "neurons": {name: {"kind": "python", "program": name} for name in _PROGRAMS},
    "rings": {
        "starter": {
            "purpose": "Four routing programs find a short round trip. Needs no key.",
            "example": EXAMPLE,
            "seats": list(_PROGRAMS),
        }
    },
}


def prepare() -> None:
    with home.setup_lock():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
        if not Team.objects.exists():
            with writing():
                ringfile.apply(Team.default(), STARTER)
