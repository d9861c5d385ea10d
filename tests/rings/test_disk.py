"""What SQLite's files keep through a power cut, and what they give up on deletion."""

import os
from pathlib import Path

import pytest
from django.db import connection
from django.db.models.signals import post_save

from judging import tasks
from rings.db import rows
from tests.support.driving import make_ring
from tests.support.visitors import Caller, member
from tournaments.actions.deletion import delete_run
from tournaments.models import Run, Task

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL keeps its own files"),
]
NORMAL, FULL = [(1,)], [(2,)]


def start(panel, text):
    make_ring(panel.ring_file())
    caller = Caller(member("ada"))
    code = caller.post("/runs", {"ring": "panel", "task": text}).json()["run"]
    caller.post(f"/runs/{code}/cancel")
    return Run.objects.get(code=code)


def test_what_a_person_sends_is_committed_only_once_it_is_on_the_disk(panel):
    levels = []

    def note(**_):
        levels.append(rows.select("PRAGMA synchronous"))

    post_save.connect(note, Task)
    start(panel, "Tea?")
    assert (levels[0], rows.select("PRAGMA synchronous")) == (FULL, NORMAL)


def test_a_deleted_run_leaves_no_text_in_the_files(panel):
    database = connection.settings_dict["NAME"]
    files = Path(database), Path(f"{database}-wal")
    run = start(panel, "The merger with Quillon. " * 1000)
    assert any(b"Quillon" in file.read_bytes() for file in files)
    delete_run(run)
    os.utime(files[1], (0, 0))
    tasks.tend()
    assert not any(b"Quillon" in file.read_bytes() for file in files)
