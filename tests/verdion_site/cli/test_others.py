"""`apply`, `export`, `verify`, `serve` and the first use of a data folder."""

import json
import os
import signal
from contextlib import closing
from io import BytesIO

import httpx
import pytest
from docx import Document

from judging.starter_ring import EXAMPLE
from tests.support.installation import Installation


def test_a_wrong_ring_file_exits_2_and_names_the_key(verdion, panel):
    file = verdion.write("ring.yaml", panel.ring_file(winns=2))
    assert "rings.panel.winns: Unknown key" in verdion.run("apply", file, expect=2).stderr
    assert "Cannot read none.yaml" in verdion.run("apply", "none.yaml", expect=2).stderr


def test_an_export_verifies_until_it_is_changed(verdion):
    run = verdion.report("ask", "starter", EXAMPLE, "--seed", 1)["run"]
    assert "## How far to trust it" in verdion.run("export", run, "--format", "markdown").stdout
    with verdion.start("export", run, "--format", "docx") as export:
        document = Document(BytesIO(export.stdout.buffer.read()))
    assert "How far to trust it" in [each.text for each in document.paragraphs]
    record = json.loads(verdion.run("export", run).stdout)
    assert "Verified" in verdion.run("verify", verdion.write("run.json", record)).stdout
    record["report"]["solution"]["text"] = "Stay at home."
    changed = verdion.run("verify", verdion.write("run.json", record), expect=1)
    assert "report.solution.text" in changed.stderr
    assert "not JSON" in verdion.run("verify", verdion.write("run.json", "{"), expect=1).stderr


def test_ctrl_c_and_a_closed_pipe_end_a_command_with_no_traceback(verdion):
    os.mkfifo(verdion.folder / "slow.log")
    waiting = verdion.start("preview", "slow.log")
    with (verdion.folder / "slow.log").open("w"):  # It opens once the command is reading.
        waiting.send_signal(signal.SIGINT)
        assert (waiting.stderr.read(), waiting.wait()) == ("", 130)
    piped = verdion.start("preview", verdion.write("one.log", "A line"))
    piped.stdout.close()
    assert (piped.stderr.read(), piped.wait()) == ("one.log: 1 line.\n", 130)


def test_a_program_of_ones_own_is_found_and_may_print(verdion, panel):
    (verdion.folder / "mine-1.dist-info").mkdir()
    verdion.write("mine-1.dist-info/METADATA", "Name: mine\nVersion: 1")
    verdion.write("mine-1.dist-info/entry_points.txt", "[verdion.programs]\nloud = mine:Loud")
    verdion.write(
        "mine.py",
        "from judging.contract import Draft, Program\n"
        "class Loud(Program):\n"
        "    def submit(self, request):\n"
        "        print('Thinking')\n"
        "        return Draft(text='Plan 9')\n",
    )
    verdion.env["PYTHONPATH"], verdion.warm = str(verdion.folder), False
    document = panel.ring_file()
    document["neurons"]["ann"] = {"kind": "python", "program": "loud"}
    verdion.apply(document)
    assert verdion.report("ask", "panel", "Which?")["solution"]["text"] == "Plan 9"


def test_output_is_utf_8_in_any_locale(verdion):
    verdion.env["PYTHONIOENCODING"], verdion.warm = "ascii", False
    assert "→" in verdion.run("ask", "starter", EXAMPLE, "--seed", 1).stdout


def test_serve_is_healthy_refuses_a_taken_port_and_stops_cleanly(verdion):
    verdion.warm = False
    serving = verdion.serve()
    assert httpx.get(f"{serving.url}/healthz", trust_env=False).status_code == 200
    port = serving.url.rpartition(":")[2]
    assert "The port is in use" in verdion.run("serve", "--port", port, expect=2).stderr
    serving.process.send_signal(signal.SIGINT)
    assert serving.process.wait(30) == 0
    assert "Traceback" not in verdion.log()


@pytest.mark.process
def test_commands_can_share_a_first_use(tmp_path):
    with closing(Installation(tmp_path)) as fresh:
        asking = [fresh.start("ask", "starter", EXAMPLE, "--seed", 1, "--json") for _ in range(3)]
        reported = [json.loads(process.communicate(timeout=120)[0]) for process in asking]
    assert [each["result"] for each in reported] == ["consensus"] * 3
    assert (fresh.home / "secret.key").stat().st_mode & 0o077 == 0


def test_garbage_is_collected_again_once_the_program_has_loaded(verdion):
    assert verdion.run("shell", "-c", "import gc; print(gc.isenabled())").stdout.endswith("True\n")
