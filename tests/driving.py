"""Drive runs inside the test's own process, one call at a time."""

import time

from judging import tasks
from rings import ringfile
from rings.models import Ring, Team
from tournaments import queue
from tournaments.models import Task
from tournaments.runs import start_run


def make_ring(document, team=None):
    team = team or Team.default()
    ringfile.apply(team, document)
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


def wait_until(condition, seconds=30, every=0.02):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(every)
    return found
