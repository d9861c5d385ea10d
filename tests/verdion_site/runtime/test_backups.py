"""Moving in, backing up and restoring, by the very lines in docs/deployment.md."""

import json
import re
import shutil
from contextlib import closing

import pytest

from tests.judging.providers.shapes import openai
from tests.support.installation import Installation
from tests.support.panel import BEST
from tests.support.server import FakeServer
from tests.support.waiting import wait_until
from tests.verdion_site.runtime.stack import OWNER, ROOT, Stack

KEY = "sk-a-key-that-is-stored"
FURNISH = f"""
User.objects.create_superuser("{OWNER}", "correct horse 9")
provider = Provider.objects.get(); provider.set_key("{KEY}"); provider.save()
"""


def lines_under(title):
    page = (ROOT / "docs/deployment.md").read_text()
    return re.search(rf"^#+ {title}\n.*?```sh\n(.*?)```", page, re.MULTILINE | re.DOTALL)[1]


@pytest.fixture
def provider():
    with FakeServer() as server:
        server.play(openai('{"text": "Four", "key_points": [], "verdict": "tie"}'))
        yield server


@pytest.fixture
def embedded(tmp_path, panel, provider):
    """With an account, a token, a stored key and a finished run."""
    (folder := tmp_path / "embedded").mkdir()
    with closing(Installation(folder, warm=True)) as verdion:
        document = panel.ring_file()
        document["providers"] = {"p": {"api": "openai", "base_url": provider.url}}
        document["neurons"] |= {name: {"provider": "p", "model": "m"} for name in "abc"}
        document["rings"]["models"] = {"seats": list("abc")}
        verdion.apply(document)
        verdion.run("shell", "-c", FURNISH)
        verdion.token = verdion.run("token", OWNER).stdout.strip()
        run = verdion.report("ask", "panel", "Qué plan? 计划 🙂", "--seed", 1)["run"]
        verdion.record = json.loads(verdion.run("export", run).stdout)
        yield verdion


@pytest.mark.process
def test_an_embedded_installation_is_moved_in_backed_up_and_restored(
    tmp_path, embedded, panel, provider
):
    finished = embedded.record["report"]["run"]
    judging = panel.hold("judge")
    asking = embedded.start("ask", "panel", "Which?", "--seed", 1)
    interrupted = asking.stderr.readline().split()[1]
    wait_until(lambda: len(panel.asked("submit")) == 8)
    wait_until(lambda: embedded.query("SELECT 1 FROM tournaments_run WHERE stage LIKE '%heats'"))

    with closing(Stack(tmp_path, VERDION_LEASE_SECONDS="4")) as stack:
        assert "Stop it first" in stack.commands.run("move-in", embedded.home, expect=2).stderr
        asking.kill()
        asking.wait()
        refused = stack.commands.run("move-in", embedded.home, expect=2)
        assert "sealed with another secret" in refused.stderr
        stack.extra["VERDION_SECRET_KEY"] = (embedded.home / "secret.key").read_text()
        stack.commands.env |= stack.extra
        stack.obey(lines_under("From embedded to PostgreSQL"), old=embedded.home)
        assert "already has" in stack.commands.run("move-in", embedded.home, expect=2).stderr

        stack.api.headers["authorization"] = f"Bearer {embedded.token}"
        assert stack.ended(finished) == embedded.record
        for table in "judging_call", "rings_seat", "rings_user", "tournaments_round":
            ids = f"SELECT id FROM {table} ORDER BY id"
            assert stack.query(ids) == embedded.query(ids), table

        # The backup is taken while the moved run has calls in flight.
        wait_until(lambda: stack.readiness().json()["in_flight"])
        stack.obey(lines_under("Backup"))
        judging.set()
        assert stack.ended(interrupted)["view"] == embedded.record["view"]
        later = stack.ended(stack.ask("panel"))["report"]["run"]

        stack.obey(lines_under("Restore"))
        assert stack.api.get(f"/runs/{later}").status_code == 404
        assert stack.ended(finished) == embedded.record
        assert stack.ended(interrupted)["view"] == embedded.record["view"]
        assert len(panel.asked("submit")) == 12
        assert stack.ended(stack.ask("models"))["report"]["result"] == "consensus"
        assert provider.requests[0].headers["authorization"] == f"Bearer {KEY}"

    # The embedded folder is as it was, and a copy of it is its backup.
    shutil.copytree(embedded.home, tmp_path / "copy")
    shutil.rmtree(embedded.home)
    embedded.env["VERDION_HOME"] = str(tmp_path / "copy")
    assert embedded.report("resume", interrupted)["solution"]["text"] == BEST
    embedded.run("ask", "models", "2 + 2?")
    assert provider.requests[-1].headers["authorization"] == f"Bearer {KEY}"
