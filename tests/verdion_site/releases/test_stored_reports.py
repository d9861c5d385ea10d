"""The ended runs of every release are stored on upgrading, and then open without any engine."""

import json
import re
import sqlite3
from contextlib import closing

import pytest

from tournaments.reports.verification import verify

# Runs in a process of the installation's, once that has been upgraded.
OPEN_EVERY_ENDED_RUN = """
import json
from django.test import Client
from tournaments.intake.follow_ups import earlier_result
from tournaments.protocol.old_engine import OldEngine
from tournaments.protocol.rules3.engine import Rules3
from tournaments.reports.report import in_words, report

def refuse(*args, **kwargs):
    raise AssertionError("A run was played.")

for engine in OldEngine, Rules3:
    for name in vars(engine):
        if not name.startswith("_"):
            setattr(engine, name, refuse)

owner, opened = Client(HTTP_HOST="localhost"), {}
owner.force_login(User.objects.get(email="owner@example.com"))
for run in Run.objects.exclude(ended_at=None):
    page, markdown, export = (
        owner.get(f"/runs/{run}/{path}") for path in ("", "export.md", "export.json")
    )
    assert page.status_code == markdown.status_code == export.status_code == 200, run
    assert in_words(run)
    record = json.loads(export.getvalue())
    assert record["report"] == report(run), run
    if run.result and run.kind != "convergence" and not run.damage:
        assert earlier_result(run)["result"] == run.result
    opened[run.code] = record | {"page": page.content.decode(), "is_part": bool(run.parent_id)}
print(json.dumps(opened))
"""


def open_every_ended_run(released):
    done = released.run("shell", "-v0", "-c", OPEN_EVERY_ENDED_RUN)
    return json.loads(done.stdout), done.stderr


@pytest.mark.parametrize(
    ("released", "ended"), [("e23299e", 23), ("bf086bc", 72)], indirect=["released"]
)
def test_with_both_engines_broken_every_ended_run_opens(released, ended):
    opened, logged = open_every_ended_run(released)
    assert len(opened) == ended and not logged
    for record in opened.values():
        assert "damage" not in record["report"]
        if record["report"]["status"] == "finished" and not record["is_part"]:
            assert verify(record)


@pytest.mark.parametrize("released", ["bf086bc"], indirect=True)
def test_a_run_that_cannot_be_played_is_named_and_stops_nothing(released):
    def execute(sql):
        with closing(sqlite3.connect(released.home / "verdion.sqlite3")) as database, database:
            database.execute(sql)

    damaged = {"finished", "ruled", "alone", "cancelled"}
    execute("UPDATE tournaments_run SET outcome = '{\"result\": 7}' WHERE code = 'finished'")
    execute(
        "UPDATE tournaments_run SET frozen_spec = json_set(frozen_spec, '$.unheard_of', 1) "
        "WHERE code IN ('ruled', 'alone', 'cancelled')"
    )
    opened, logged = open_every_ended_run(released)
    assert set(re.findall(r"Run (\w+) cannot be played: ", logged)) == damaged
    assert {code for code, record in opened.items() if "damage" in record["report"]} == damaged
    for code in damaged:
        assert "This run cannot be shown" in opened[code]["page"]
        assert opened[code]["report"]["result"] is None
    assert opened["finished"]["replies"]
    assert "cannot be shown" in released.run("recheck", "finished", expect=2).stderr

    # The next upgrade tries them again.
    execute("UPDATE tournaments_run SET frozen_spec = json_remove(frozen_spec, '$.unheard_of')")
    assert re.findall(r"Run (\w+) cannot be played", released.run("migrate").stderr) == ["finished"]
