"""`ask` and `resume`, as processes with their own Celery worker."""

import json
import signal
import threading

import pytest

from tests.support.panel import BEST, SEATS, down, draft, first_shown
from tests.support.server import Reply
from tests.support.waiting import wait_until


@pytest.fixture(autouse=True)
def _ring(verdion, panel):
    verdion.apply(panel.ring_file())


def test_consensus_exits_0_with_the_report_alone_on_stdout(verdion, panel):
    done = verdion.run(
        *("ask", "panel", "-", "--criteria", "Cheap", "--answer-form", "text", "--seed", 7),
        "--json",
        stdin="Qué plan?",
    )
    reported = json.loads(done.stdout)
    assert reported["solution"].items() >= {"text": BEST, "answer": None, "author": "dee"}.items()
    expected = {"status": "finished", "result": "consensus", "ref": None, "gaps": [], "seed": 7}
    assert reported.items() >= expected.items()
    assert (reported["calls"], len(reported["dissent"])) == (len(panel.asked()), 3)
    task = {"text": "Qué plan?", "criteria": "Cheap", "answer_form": "text"}
    assert panel.asked()[0]["task"] == task
    assert reported["run"] in done.stderr


def test_a_rejection_exits_3_and_a_neuron_cannot_rewrite_the_screen(verdion, panel):
    panel.on("submit", {"text": "\x1b[2JPlan X"}, seats=["ann"])
    panel.on("judge", first_shown)
    done = verdion.run("ask", "panel", "Which?", expect=3)
    assert "To go on: verdion settle" in done.stderr
    printed = done.stdout
    assert "No agreement:" in printed and "Plan X" in printed and "\x1b" not in printed


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["ask", "pannel", "Which?"], "There are: panel, starter"),
        (["ask", "panel", "Which?", "--team", "x"], "no team called “x”"),
        (["ask", "starter", "Why is the sky blue?"], "stops"),
        (["aks", "panel", "Which?"], "Did you mean “ask”?"),
        (["resume"], "No run is paused or interrupted"),
        (["resume", "abc"], "has no run abc"),
    ],
)
def test_bad_input_exits_2_with_its_cause(verdion, arguments, cause):
    done = verdion.run(*arguments, expect=2)
    assert cause in done.stderr and not done.stdout


def test_a_failure_exits_4_and_resume_carries_on(verdion, panel):
    panel.on("submit", down, seats=["dee"])
    done = verdion.run("ask", "panel", "Which?", "--json", expect=4)
    paused = json.loads(done.stdout)
    assert (paused["status"], paused["result"]) == ("paused", None)
    assert "The disk is full" in done.stderr and f"verdion resume {paused['run']}" in done.stderr
    panel.mend()
    reported = verdion.report("resume")
    assert (reported["run"], reported["solution"]["text"]) == (paused["run"], BEST)


def test_a_pause_waits_for_the_calls_in_flight_so_none_is_paid_twice(verdion, panel):
    paused = threading.Event()
    panel.on("submit", lambda *given: paused.wait(60) and draft(*given))
    panel.on(
        "submit",
        lambda *_: wait_until(lambda: len(panel.asked()) == 4) and Reply("No", 401),
        seats=["dee"],
    )
    asking = verdion.start("ask", "panel", "Which?")
    assert any("calls in flight" in line for line in asking.stderr)
    paused.set()
    assert asking.wait(30) == 4
    panel.mend()
    verdion.run("resume")
    assert [len(panel.asked("submit", seat)) for seat in SEATS] == [1, 1, 1, 2]


def test_resume_takes_a_run_over_from_a_command_that_is_still_alive(verdion, panel):
    panel.on("submit", Reply("Later", 429, {"retry-after": "3"}), draft, seats=["dee"])
    asking = verdion.start("ask", "panel", "Which?")
    assert any("will try again" in line for line in asking.stderr)
    wait_until(
        lambda: not verdion.query("SELECT 1 FROM tournaments_assignment WHERE state = 'working'")
    )
    # So that it is not stopped in the middle of a write.
    with verdion.no_writes():
        asking.send_signal(signal.SIGSTOP)
    assert verdion.report("resume")["result"] == "consensus"


def test_resume_can_go_on_without_a_neuron(verdion, panel):
    panel.on("submit", down, seats=["dee"])
    run = verdion.report("ask", "panel", "Which?", expect=4)["run"]
    reported = verdion.report("resume", run, "--without", "dee")
    assert (reported["solution"]["author"], reported["gaps"][0]["neuron"]) == ("cy", "dee")


@pytest.mark.parametrize(("how", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_an_interrupted_run_resumes_with_no_reply_lost(verdion, panel, how, status):
    judging = panel.hold("judge")
    asking = verdion.start("ask", "panel", "Which?", "--seed", 1)
    wait_until(lambda: panel.asked("judge"))
    asking.send_signal(how)
    assert asking.wait(30) == status
    judging.set()
    resumed = verdion.report("resume")
    assert len(panel.asked("submit")) == len(SEATS)
    twin = verdion.report("ask", "panel", "Which?", "--seed", 1)
    assert (resumed["solution"], resumed["dissent"]) == (twin["solution"], twin["dissent"])


def test_a_server_finishes_the_run_of_a_command_that_died(verdion, panel):
    verdion.serve()
    judging = panel.hold("judge")
    asking = verdion.start("ask", "panel", "Which?")
    run = asking.stderr.readline().split()[1]
    wait_until(lambda: panel.asked("judge"))
    asking.kill()
    judging.set()
    wait_until(lambda: json.loads(verdion.run("export", run).stdout)["report"]["result"], 60)
    assert len(panel.asked("submit")) == len(SEATS)


def test_options_are_ranked_and_nobody_writes(verdion, panel):
    flags = [word for bid in ("Bid 1", "Bid 3", "Bid 2") for word in ("--option", bid)]
    printed = verdion.run("ask", "panel", "Which?", *flags).stdout
    assert "The judges chose “Bid 3”, with no vote against." in printed
    assert "Ranking:\n  - 1. Option B: Bid 3 (Won " in printed
    assert {request["kind"] for request in panel.asked()} == {"judge"}
