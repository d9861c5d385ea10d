"""Commands in the test's own process, which does their runs' work whenever they wait."""

import signal
import sys
from io import BytesIO, TextIOWrapper

import pytest
from django.core.management import CommandError, call_command

from tests.support.driving import drain, play
from tournaments.intake.new_runs import MAX_SEED
from tournaments.models import Run
from verdion_site.cli import run_progress
from verdion_site.management.commands import resume
from verdion_site.runtime import embedded, worker_process


@pytest.fixture
def command(ring, monkeypatch):
    monkeypatch.setattr(embedded, "drive", lambda: None)
    monkeypatch.setattr(worker_process, "leave", sys.exit)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    for module in run_progress, resume:
        monkeypatch.setattr(module, "wait_for_change", lambda: drain(Run.objects.first()))

    def command(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", TextIOWrapper(BytesIO(stdin), "utf-8"))
        with pytest.raises(SystemExit) as left:
            call_command(*map(str, arguments))
        return left.value.code

    return command


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_piped_task_is_read_in_its_own_encoding(command, capfd, encoding):
    task = "Quel café préférez-vous à Genève?"
    assert command("ask", "panel", "-", stdin=task.encode(encoding)) == 0
    assert Run.objects.get().task.text == task
    assert ("is a guess" in capfd.readouterr().err) == (encoding == "cp1252")


def test_one_run_is_never_turned_into_a_test_of_several(command, ring):
    run = play(ring)
    for arguments in (
        ("ask", "panel", "Which?", "--alone"),
        ("ask", "panel", "Which?", "--with", "panel"),
        ("recheck", run),
    ):
        with pytest.raises(CommandError, match=r"2 .*or more"):
            command(*arguments, "--runs", 1)
    assert Run.objects.count() == 1


def test_an_interrupted_evaluation_pauses_as_any_batch_does(command, monkeypatch, tmp_path):
    def interrupt():
        raise KeyboardInterrupt

    monkeypatch.setattr(run_progress, "wait_for_change", interrupt)
    (file := tmp_path / "tasks.csv").write_text("task,expected\nWhat is 17 + 25?,42\n")
    assert command("batch", "panel", file) == 130
    assert set(Run.objects.values_list("status", flat=True)) == {"paused"}


def test_a_batch_checks_its_last_seed_before_its_first_run(command, tmp_path):
    (file := tmp_path / "tasks.csv").write_text("task\nOne\nTwo\n")
    with pytest.raises(CommandError, match="lower --seed"):
        command("batch", "panel", file, "--seed", MAX_SEED)
    assert not Run.objects.exists()


def test_resuming_all_says_why_a_run_is_still_paused_and_what_helps(command, ring, capfd):
    run = play(ring, budget_calls=2)
    assert command("resume", "--all") == 4
    assert f"is spent. To go on: verdion resume {run} --budget-usd" in capfd.readouterr().err
    assert command("resume", "--all", "--budget-calls", 100) == 0
