import socket
import threading

import pytest

from judging import sandbox
from judging.sandbox import jobs
from judging.worker import attempts
from tests.support import machine
from tests.support.driving import play, start
from tests.support.waiting import wait_until
from tournaments.actions.runs import pause_run
from tournaments.scheduler import queue


@pytest.fixture(params=["monty", "bubblewrap"])
def either(request, settings):
    if request.param == "bubblewrap":
        machine.program("bwrap", "bubblewrap")
    settings.SANDBOX = request.param
    return request.param


class TestEitherSandbox:
    def test_gives_the_output_and_the_value_from_inputs_and_files(self, either):
        source = "print(word * 2)\ndouble(int(open('data/n.txt').read()))"
        solution = "def double(n): return 2 * n\nif __name__ == '__main__': print('a demo')"
        files = {"../data/n.txt": b"21"}
        outcome = sandbox.run(source, inputs={"word": "é"}, files=files, solution=solution)
        assert outcome == sandbox.Outcome("passed", "éé\n", "42")

    def test_an_error_names_its_lines(self, either):
        outcome = sandbox.run("x = 0\n\nhalf(x)", solution="# A note\ndef half(n):\n  return 2 / n")
        assert (outcome.status, outcome.in_solution) == ("failed", False)
        assert outcome.error == (
            "main.py, line 3: half(x)\nsolution.py, line 3: return 2 / n\n"
            "ZeroDivisionError: division by zero"
        )

    def test_a_solution_that_does_not_parse_fails_before_the_source(self, either):
        outcome = sandbox.run("1", solution="x = 1\ndef f(:")
        assert (outcome.status, outcome.in_solution) == ("failed", True)
        assert outcome.error.startswith("solution.py, line 2: def f(:\nSyntaxError")

    def test_a_missing_module_is_not_run(self, either):
        outcome = sandbox.run("import a_module_that_nobody_installed")
        assert outcome.status == "not_run"
        assert "a_module_that_nobody_installed" in outcome.error

    @pytest.mark.parametrize("leaving", ["raise SystemExit", "import os; os._exit(0)"])
    def test_a_solution_cannot_pass_by_leaving_early(self, either, leaving):
        assert sandbox.run("assert False", solution=leaving).status != "passed"

    @pytest.mark.parametrize(
        ("source", "cause"),
        [
            ("x = 'a' * 10**10", "MemoryError"),
            ("while True:\n try: print('a' * 1000)\n except BaseException: pass", "printing over"),
            ("def f(n): return f(n + 1)\nf(0)", "RecursionError"),
        ],
    )
    def test_excess_fails_within_the_caps(self, either, source, cause):
        outcome = sandbox.run(source)
        assert outcome.status == "failed"
        assert cause in outcome.error
        assert max(len(outcome.output), len(outcome.error)) <= jobs.KEPT

    def test_an_endless_loop_fails_and_other_runs_go_on(self, either, ring, panel, monkeypatch):
        monkeypatch.setattr(jobs, "CPU_SECONDS", 2)
        stuck = start(ring, task={"check_source": "while True: assert True"})
        made, assignment = [], queue.claim(next(iter(queue.openings())))
        looping = threading.Thread(target=lambda: made.append(attempts.make(assignment)))
        looping.start()
        wait_until(panel.asked)
        pause_run(stuck)
        other = play(ring, depth="quick")
        assert (other.result, looping.is_alive()) == ("consensus", True)
        looping.join()
        assert made[0].outcome.call["solution"]["check"] == "failed"
        assert "TimeoutError" in made[0].outcome.output

    def test_an_endless_sleep_fails(self, either, monkeypatch):
        monkeypatch.setattr(jobs, "WALL_SECONDS", 2)
        monkeypatch.setattr(jobs, "CPU_SECONDS", 2)
        outcome = sandbox.run("import time\ntime.sleep(1000)")
        assert (outcome.status, "TimeoutError" in outcome.error) == ("failed", True)

    def test_reaches_no_file_outside(self, either, tmp_path):
        (secret := tmp_path / "secret.txt").write_text("hush")
        read = sandbox.run(f"open({str(secret)!r}).read()")
        written = sandbox.run(f"open({str(secret)!r}, 'w').write('changed')")
        assert "passed" not in (read.status, written.status)
        assert secret.read_text() == "hush"

    def test_reaches_no_variable(self, either, monkeypatch):
        monkeypatch.setenv("OUTSIDE", "hush")
        outcome = sandbox.run("import os\nos.environ['OUTSIDE']")
        assert outcome.status != "passed"
        assert "hush" not in repr(outcome)

    def test_reaches_no_listener(self, either):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            address = listener.getsockname()
            outcome = sandbox.run(f"import socket\nsocket.create_connection({address!r}, 5)")
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                listener.accept()
        assert outcome.status != "passed"

    def test_starts_no_process(self, either):
        assert sandbox.run("import os\nos.fork()").status == "not_run"


def test_a_sandbox_that_cannot_start_is_not_run(settings, tmp_path):
    settings.SANDBOX, settings.SANDBOX_PYTHON = "bubblewrap", str(tmp_path / "python")
    outcome = sandbox.run("1")
    assert (outcome.status, "could not start" in outcome.error) == ("not_run", True)
