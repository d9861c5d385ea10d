"""The contract, as `http` and `python` neurons see it."""

import json
import re
import sys
import threading
from importlib.metadata import EntryPoint

import pytest
from django.db import connections

from judging.contract import Ballot, Draft, Program, Unsuitable
from judging.starter_ring import EXAMPLE
from rings.config.programs import installed_programs
from rings.errors import BadInput
from tests.support.driving import make_ring, play, start
from tests.support.panel import SEATS
from tests.support.visitors import Caller, member
from tournaments.actions.settlements import rerun
from tournaments.reports.report import report
from verdion_site.runtime.first_use import STARTER


def test_requests_keep_the_contract_and_name_no_author(ring, panel):
    text = "  Which plan?\r\n{{ really }} "
    play(ring, text, task={"criteria": "Cheap", "answer_form": "text"})
    solutions = {"submit": set(), "revise": {"own", "leader"}, "judge": {"a", "b"}}
    for kind, shown in solutions.items():
        assert panel.asked(kind)
        for request in panel.asked(kind):
            assert request.keys() == {"id", "kind", "task", "context", *shown}
            assert request["task"] == {"text": text, "criteria": "Cheap", "answer_form": "text"}
            assert all(request[role].keys() == {"text", "answer"} for role in shown)
            assert not set(SEATS) & set(re.findall(r"\w+", json.dumps(request)))


def test_a_revision_reaches_the_judges_and_can_win(ring, panel):
    panel.on("revise", {"action": "revise", "text": "Plan 9"}, seats=["ann"])
    assert report(play(ring))["solution"]["text"] == "Plan 9"
    (request,) = panel.asked("revise", "ann")
    assert (request["own"]["text"], request["leader"]["text"]) == ("Plan 0", "Plan 3")
    assert "goes further" in request["context"]["criticisms"][0]["text"]


def test_the_starter_ring_finds_a_round_trip(db):
    reported = report(play(make_ring(STARTER), EXAMPLE))
    assert reported["result"] == "consensus"
    stops = [line.split(",")[0] for line in EXAMPLE.splitlines()[2:]]
    assert all(stop in reported["solution"]["text"] for stop in stops)


def test_the_starter_ring_turns_other_questions_away(db):
    with pytest.raises(BadInput, match="stops"):
        start(make_ring(STARTER), "What is the capital of Peru?")


class Shouter(Program):
    def check(self, task):
        if "whisper" in task.text:
            raise Unsuitable("I only shout.")

    def submit(self, request):
        return Draft(text=f"ZZ {request.task.text.upper()}")


class Measurer(Program):
    def judge(self, request):
        return Ballot(verdict="a" if request.a.text > request.b.text else "b")


class Raiser(Program):
    def submit(self, request):
        return {}["stop"]


class Quitter(Program):
    def submit(self, request):
        sys.exit(3)


class Sleeper(Program):
    def submit(self, request):
        threading.Event().wait(5)


class Ponderer(Program):
    def check(self, task):
        threading.Event().wait(5)


class Mumbler(Program):
    def submit(self, request):
        return "Just a string"


@pytest.fixture
def seat(db, panel, monkeypatch):
    def with_program(program):
        point = EntryPoint("mine", f"{__name__}:{program.__name__}", "verdion.programs")
        monkeypatch.setitem(installed_programs(), "mine", point)
        document = panel.ring_file()
        document["neurons"]["ann"] = {"kind": "python", "program": "mine", "timeout_seconds": 1}
        return make_ring(document)

    return with_program


def test_a_python_program_does_only_what_it_defines(seat):
    reported = report(play(seat(Shouter), "Hello"))
    assert (reported["solution"]["text"], reported["gaps"]) == ("ZZ HELLO", [])
    reported = report(play(seat(Measurer)))
    assert (len(reported["dissent"]), reported["gaps"]) == (2, [])


def test_a_python_program_can_turn_a_task_away(seat):
    with pytest.raises(BadInput, match="I only shout"):
        start(seat(Shouter), "Please whisper")


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        (Raiser, "KeyError: 'stop'"),
        (Quitter, "It exited with 3"),
        (Sleeper, "no reply within 1 seconds"),
        (Mumbler, "does not fit"),
    ],
)
def test_a_broken_python_program_pauses_the_run_with_its_cause(seat, program, cause):
    run = play(seat(program))
    assert run.pause == "failure" and cause in run.cause


def test_a_check_that_hangs_is_given_up_on(seat, monkeypatch):
    monkeypatch.setattr("judging.neurons.python.CHECK_SECONDS", 0.05)
    with pytest.raises(BadInput, match=r"“mine” could not look at the task.*within 0.05 seconds"):
        start(seat(Ponderer))


def test_no_lock_is_held_while_a_program_checks_a_task(seat, panel, monkeypatch):
    """Wherever a run starts from: asking, a Rejection, or an idempotent request."""
    ring, in_transaction = seat(Measurer), []
    asker = connections["default"]
    monkeypatch.setattr(Measurer, "check", lambda *_: in_transaction.append(asker.in_atomic_block))
    monkeypatch.setattr(Measurer, "judge", lambda *_: Ballot(verdict="a"))
    panel.on("judge", {"verdict": "a"})
    rerun(play(ring), None, "Again")
    Caller(member("ida")).post("/runs", {"ring": "panel", "task": "Why?"}, key="once")
    assert in_transaction == [False] * 3
