"""Drive runs inside the test's own process, one call at a time."""

from django.db import connection

from judging import tasks
from rings.config import ring_file
from rings.db import rows
from rings.models import Ring, Team
from tournaments.actions.runs import start_run
from tournaments.models import Task
from tournaments.scheduler import queue


def make_ring(document, team=None):
    team = team or Team.default()
    ring_file.apply(team, document)
    return Ring.objects.get(team=team, name=next(iter(document["rings"])))


def start(ring, text="Which plan?", *, task=None, **options):
    return start_run(ring, Task(text=text, **task or {}), **{"seed": 1} | options)


def drain(run):
    """Do all the work that is due."""
    while lanes := list(queue.openings()):
        tasks.work(lanes[0])
    run.refresh_from_db()
    return run


def play(ring, text="Which plan?", **options):
    return drain(start(ring, text, **options))


def all_stored():
    """Every row of every table, as text."""
    tables = connection.introspection.table_names()
    return str([rows.select(f"SELECT * FROM {table}") for table in tables])
