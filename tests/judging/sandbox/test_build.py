"""The keeping of builds. An empty component stands in for Python, which takes long to compile."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from filelock import FileLock

from judging import sandbox
from judging.sandbox import build, webassembly


@pytest.fixture
def snapshots(monkeypatch):
    made = []

    def snapshot(work):
        work.mkdir()
        made.append(work / "empty.wat")
        made[-1].write_text("(component)")
        return made[-1]

    monkeypatch.setattr(build, "_snapshot", snapshot)
    return made


def test_of_many_that_ask_at_once_one_builds(snapshots, tmp_path):
    with ThreadPoolExecutor() as pool:
        list(pool.map(build.build, [tmp_path / build.name()] * 4))
    assert (len(snapshots), (tmp_path / build.name()).exists()) == (1, True)


def test_a_build_clears_away_a_killed_one_and_an_outdated_one(snapshots, tmp_path):
    (tmp_path / "building").mkdir()
    (tmp_path / "building" / "compiled").write_text("half")
    (tmp_path / "python-0123.cwasm").write_text("old")
    build.build(tmp_path / build.name())
    assert {each.name for each in tmp_path.iterdir()} - {"build.lock"} == {build.name()}


def test_a_builder_ends_with_the_process_that_wanted_it(tmp_path):
    with FileLock(tmp_path / "build.lock"):
        command = [sys.executable, "-P", build.__file__, tmp_path, "python-1.cwasm"]
        assert subprocess.run(command, input=b"", timeout=60).returncode == 1


def test_a_damaged_build_is_made_again(monkeypatch, tmp_path):
    (damaged := tmp_path / "python.cwasm").write_text("not a build")
    whole = webassembly.wait_for_build()
    monkeypatch.setattr(webassembly, "_idle", [])
    monkeypatch.setattr(
        webassembly, "wait_for_build", lambda: damaged if damaged.exists() else whole
    )
    assert sandbox.run("1").value == "1"
    webassembly._idle.pop().close()
