"""The machine's own trouble is named, and the working folder is never trusted."""

import json
import shutil

import pytest
from django.db import OperationalError

from tests.support.driving import start
from tests.support.installation import Installation
from tests.support.panel import SEATS
from tests.support.visitors import Caller, member
from tests.support.waiting import wait_until


def test_no_file_in_the_working_folder_is_run(verdion, panel):
    verdion.warm = False
    for name in "limits", "regex", "rich", "httpx", "yaml", "kombu", "celeryconfig":
        verdion.write(f"{name}.py", "open('ran', 'w')\n")
    verdion.apply(panel.ring_file())
    run = verdion.report("ask", "panel", "Which plan?")["run"]
    verdion.run("verify", verdion.write("run.json", verdion.run("export", run).stdout))
    verdion.run("preview", verdion.write("a.csv", "n\n1\n"))
    assert not (verdion.folder / "ran").exists()


@pytest.mark.process
def test_a_lost_secret_is_named_and_not_replaced_in_silence(tmp_path):
    verdion = Installation(tmp_path, warm=True)
    verdion.run("check")
    (secret := verdion.home / "secret.key").unlink()
    assert f"{secret} is missing" in verdion.run("check", expect=2).stderr
    assert not secret.exists()
    secret.touch()
    verdion.run("check")
    assert secret.read_text()


def test_a_full_disk_is_named_everywhere(ring, owner, client, monkeypatch, settings):
    def full(*_, **__):
        raise OperationalError("disk I/O error")

    run, api = start(ring), Caller(member("ida"))
    settings.POSTGRES = False
    monkeypatch.setattr(shutil, "disk_usage", lambda _: shutil._ntuple_diskusage(9, 9, 0))
    monkeypatch.setattr("rings.db.rows.insert", full)
    api.client.raise_request_exception = False
    refused = api.post("/runs", {"ring": "panel", "task": "?"})
    assert (refused.status_code, "is full" in refused.json()["detail"]) == (503, True)
    assert "is full" in client.get(f"/runs/{run}/").text
    assert client.get("/readyz").status_code == 503


@pytest.mark.parametrize("command", ["resume", "cancel"])
def test_one_command_takes_up_all_the_runs_of_a_killed_batch(verdion, panel, command):
    verdion.apply(panel.ring_file(neuron={"max_concurrency": 2}))
    drafting = panel.hold("submit")
    batch = verdion.start("batch", "panel", verdion.write("tasks.csv", "task\nOne\nTwo\n"))
    wait_until(lambda: len(panel.asked()) == 2 * len(SEATS))
    batch.kill()
    batch.wait()
    drafting.set()
    printed = verdion.run(command, "--all").stdout
    if command == "resume":
        assert [json.loads(line)["result"] for line in printed.splitlines()] == ["consensus"] * 2
    else:
        assert printed == "Cancelled 2 runs.\n"
    assert not verdion.query("SELECT 1 FROM tournaments_run WHERE ended_at IS NULL")
