import json
import signal
import threading
import time

import pytest

from tests.support.panel import SEATS, down, draft, first_shown, higher_text
from tests.support.server import Reply
from tests.support.waiting import wait_until


def tasks(verdion, count):
    rows = "".join(f"r{n};Task {n}\n" for n in range(count))
    return verdion.write("tasks.csv", f"Ref;Task\n{rows}")


def reports(printed):
    return [json.loads(line) for line in printed.splitlines()]


def on_task(text, script, otherwise):
    return lambda seat, request: (script if request["task"]["text"] == text else otherwise)(
        seat, request
    )


def test_reports_come_one_a_line_in_the_files_order(verdion, panel):
    verdion.apply(panel.ring_file())
    panel.on("judge", on_task("Task 1", first_shown, higher_text))
    reported = reports(verdion.run("batch", "panel", tasks(verdion, 3), "--seed", 10).stdout)
    assert [(each["ref"], each["seed"], each["result"]) for each in reported] == [
        ("r0", 10, "consensus"),
        ("r1", 11, "rejection"),
        ("r2", 12, "consensus"),
    ]


def test_runs_go_side_by_side_within_a_neurons_limit(verdion, panel):
    verdion.apply(panel.ring_file(neuron={"max_concurrency": 3}))
    together, in_flight, peaks = threading.Barrier(3), [], []

    def crowded(seat, request):
        in_flight.append(request["id"])
        together.wait(30)
        time.sleep(0.1)
        peaks.append(len(in_flight))
        in_flight.remove(request["id"])
        return draft(seat, request)

    panel.on("submit", crowded, seats=["ann"])
    verdion.run("batch", "panel", tasks(verdion, 9))
    assert max(peaks) == 3


def test_one_paused_run_exits_4_and_the_rest_finish(verdion, panel):
    verdion.apply(panel.ring_file())
    panel.on("submit", on_task("Task 0", down, draft))
    done = verdion.run("batch", "panel", tasks(verdion, 2), expect=4)
    assert [each["status"] for each in reports(done.stdout)] == ["paused", "finished"]
    assert "The disk is full" in done.stderr


def test_a_bad_row_stops_the_batch_before_anything_is_spent(verdion, panel):
    verdion.apply(panel.ring_file())
    file = verdion.write("tasks.csv", "task,answer_form\nOne,open\nTwo,date\n")
    assert "Line 3: The answer form" in verdion.run("batch", "panel", file, expect=2).stderr
    assert not panel.asked()


def test_a_broken_neuron_stops_a_long_batch(verdion, panel):
    verdion.apply(panel.ring_file())
    panel.on("submit", Reply("Bad key", 401), seats=["dee"])
    done = verdion.run("batch", "panel", tasks(verdion, 1000), expect=4)
    started = len(reports(done.stdout))
    assert started < 500
    assert f"from line {started + 2} on were not started" in done.stderr


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupted_batch_reports_its_runs_and_leaves_none_running(verdion, panel, how):
    verdion.apply(panel.ring_file(neuron={"max_concurrency": 1}))
    drafting = panel.hold("submit")
    batch = verdion.start("batch", "panel", tasks(verdion, 3))
    wait_until(lambda: len(panel.asked()) == len(SEATS))
    batch.send_signal(how)
    first, *rest = reports(batch.communicate(timeout=30)[0])
    assert (batch.returncode, first["status"]) == (130, "paused")
    assert {each["status"] for each in rest} <= {"cancelled"}
    drafting.set()
    assert verdion.report("resume")["ref"] == "r0"
