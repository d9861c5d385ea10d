import re
import signal
import socket
import threading

import psutil
import pytest

from judging import sandbox
from judging.sandbox import jobs, webassembly
from judging.worker import attempts
from rings.errors import BadInput
from tests.support import machine
from tests.support.driving import play, start
from tests.support.waiting import wait_until
from tournaments.actions.runs import pause_run
from tournaments.scheduler import queue

LOOPS_ON_ANY_TEXT = "while text: pass\nassert text"


@pytest.fixture(params=["webassembly", "bubblewrap"])
def either(request, settings):
    if request.param == "bubblewrap":
        machine.program("bwrap", "bubblewrap")
    settings.SANDBOX = request.param
    return request.param


class TestEitherSandbox:
    def test_gives_the_output_and_the_value_from_inputs(self, either):
        outcome = sandbox.run("print(word * 2)\n6 * 7", inputs={"word": "é"})
        assert outcome == sandbox.Outcome(status="passed", output="éé\n", value="42")

    def test_a_check_has_the_tasks_files_and_only_for_its_job(self, either):
        check = "import helper\nassert helper.N == int(open('data/n.txt').read())"
        files = {"../data/n.txt": b"21", "helper.py": b"N = 21"}
        assert sandbox.check(check, [], {}, files).status == "passed"
        assert sandbox.run("import os\nos.listdir()").value == "[]"

    def test_an_error_names_its_lines(self, either):
        blocks = ["# A note\ndef half(n):\n  return 2 / n"]
        assert sandbox.check("x = 0\n\nassert half(x)", blocks, {}, {}).error == (
            "check.py, line 3: assert half(x)\nsolution.py, line 3: return 2 / n\n"
            "ZeroDivisionError: division by zero"
        )

    def test_it_has_time_zones_and_random_numbers_of_its_own(self, either):
        source = """import datetime, random, zoneinfo
print(datetime.datetime(2020, 7, 1, tzinfo=zoneinfo.ZoneInfo('Europe/London')))
random.random()"""
        one, two = sandbox.run(source), sandbox.run(source)
        assert (one.output, one.value != two.value) == ("2020-07-01 00:00:00+01:00\n", True)

    @pytest.mark.parametrize(
        ("source", "cause"),
        [
            ("x = 'a' * 2 * 10**9", "MemoryError"),
            ("while True:\n try: print('a' * 1000)\n except BaseException: pass", "printing over"),
            ("def f(n): return f(n + 1)\nf(0)", "RecursionError"),
            (
                "for n in range(999):\n with open(f'{n}', 'w') as f: f.write('a' * 10**6)",
                "(MB|space)",
            ),
        ],
    )
    def test_excess_fails_within_the_caps(self, either, source, cause):
        outcome = sandbox.run(source)
        assert outcome.status == "failed"
        assert re.search(cause, outcome.error)
        assert max(len(outcome.output), len(outcome.error)) <= jobs.KEPT

    def test_an_endless_loop_fails_and_other_runs_go_on(self, either, ring, panel, monkeypatch):
        monkeypatch.setattr(jobs, "CPU_SECONDS", 2)
        stuck = start(ring, task={"check_source": LOOPS_ON_ANY_TEXT})
        made, assignment = [], queue.claim(next(iter(queue.openings())))
        looping = threading.Thread(target=lambda: made.append(attempts.make(assignment)))
        looping.start()
        wait_until(panel.asked)
        pause_run(stuck)
        other = play(ring, depth="quick")
        assert (other.result, looping.is_alive()) == ("consensus", True)
        looping.join()
        (returned,) = made[0].outcome
        assert returned.call["solution"]["check"] == "failed"
        assert "TimeoutError" in returned.output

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
        assert sandbox.run("import os\nos.fork()").status == "failed"


def test_recursion_through_c_goes_as_deep_as_pythons_limit_and_then_fails():
    source = """import functools, sys
sys.setrecursionlimit(10**8)
@functools.cache
def down(n): return n and down(n - 1)
print(down(1500))
down(-1)"""
    outcome = sandbox.run(source)
    assert (outcome.output, "RecursionError" in outcome.error) == ("0\n", True)


def test_a_process_that_died_while_idle_fails_no_code():
    sandbox.run("1")
    webassembly._idle[-1].process.kill()
    assert sandbox.run("2").value == "2"


def test_a_sandbox_that_cannot_start_refuses_the_run(ring, settings, tmp_path):
    settings.SANDBOX, settings.SANDBOX_PYTHON = "bubblewrap", str(tmp_path / "python")
    with pytest.raises(BadInput, match="could not start"):
        start(ring, task={"check_source": "assert never_tried_before()"})


@pytest.mark.parametrize("with_its_children", [False, True])
def test_a_kill_leaves_no_file_of_the_task(verdion, with_its_children):
    def left():
        return [*verdion.folder.rglob("private.txt")]

    verdion.env["TMPDIR"] = str(verdion.folder)
    job = "sandbox.load(['import time; time.sleep(25)'], {'private.txt': b'hush'})"
    process = verdion.start("shell", "-c", f"from judging import sandbox; {job}")
    wait_until(left)
    if with_its_children:
        process.send_signal(signal.SIGSTOP)
        for child in psutil.Process(process.pid).children():
            child.kill()
    process.kill()
    process.wait()
    if with_its_children:
        assert left()
        verdion.run("shell", "-c", "from judging import sandbox; sandbox.run('1')")
    wait_until(lambda: not left())
