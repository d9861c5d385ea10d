"""A run from start to result, and what its owner can do to it."""

import pytest

from judging.models import Call
from judging.worker.attempts import attempt
from rings.errors import BadInput
from rings.models import Neuron
from tests.support.driving import drain, make_ring, play, start
from tests.support.panel import BEST, SEATS, first_shown
from tournaments.actions.runs import cancel_run, pause_run, resume_run
from tournaments.models import MAX_TASK, Run, Task
from tournaments.reports.report import report
from tournaments.scheduler import queue


def test_a_run_ends_in_consensus_and_keeps_every_call(ring, panel):
    run = play(ring)
    reported = report(run)
    assert (reported["status"], reported["result"]) == ("finished", "consensus")
    assert (reported["solution"]["text"], reported["solution"]["author"]) == (BEST, "dee")
    assert {case["author"] for case in reported["dissent"]} == {"ann", "bob", "cy"}
    assert reported["calls"] == len(panel.asked()) == Call.objects.count()
    assert (
        list(run.rounds.values_list("winner", flat=True)) == [reported["solution"]["position"]] * 2
    )


def test_judges_who_follow_the_order_give_a_rejection(ring, panel):
    panel.on("judge", first_shown)
    reported = report(play(ring))
    assert (reported["result"], reported["pattern"], reported["solution"]) == (
        "rejection",
        "order_flips",
        None,
    )


def test_identical_drafts_are_still_tested_by_every_judge(ring, panel):
    panel.on("submit", {"text": "The one plan"})
    reported = report(play(ring))
    assert (reported["basis"], reported["grade"], reported["calls"]) == ("unanimous", "firm", 8)


def test_a_seed_fixes_the_rounds(ring):
    one, two, other = (play(ring, seed=seed) for seed in (5, 5, 6))
    rounds = [list(run.rounds.values_list("record", flat=True)) for run in (one, two, other)]
    assert rounds[0] == rounds[1] != rounds[2]


def test_editing_or_deleting_a_ring_changes_no_run(ring, panel):
    run = start(ring)
    Neuron.objects.update(url=f"{panel.server.url}/nobody")
    ring.delete()
    assert report(drain(run))["solution"]["text"] == BEST


def test_a_paused_run_starts_no_call_and_keeps_those_in_flight(ring, panel):
    run = start(ring)
    in_flight = queue.claim(run.lineup["ann"]["lane"])
    pause_run(run)
    attempt(in_flight)
    assert (drain(run).status, len(panel.asked())) == ("paused", 1)
    resume_run(run)
    assert drain(run).result == "consensus"
    assert len(panel.asked("submit")) == len(SEATS)
    assert [event.action for event in run.events.all()] == ["paused", "resumed"]


def test_a_cancelled_run_takes_no_more_replies_and_cannot_be_resumed(ring, panel):
    run = start(ring)
    in_flight = queue.claim(run.lineup["ann"]["lane"])
    cancel_run(run)
    attempt(in_flight)
    assert (drain(run).status, run.result, len(panel.asked())) == ("cancelled", "", 1)
    assert set(run.assignments.values_list("state", "reply")) == {("dropped", None)}
    with pytest.raises(BadInput, match="already cancelled"):
        resume_run(run)


def test_a_budget_in_calls_is_never_overshot_and_can_be_raised(ring, panel):
    run = play(ring, budget_calls=7)
    assert (run.pause, run.calls, len(panel.asked())) == ("budget", 7, 7)
    resume_run(run)
    assert (drain(run).pause, run.calls) == ("budget", 7)
    resume_run(run, budget_calls=500)
    assert drain(run).result == "consensus"
    assert run.calls == play(ring).calls


def test_one_spent_run_does_not_hold_up_the_next(ring):
    poor, rich = start(ring, budget_calls=1), start(ring)
    assert (drain(rich).result, drain(poor).pause) == ("consensus", "budget")


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (" \n", {}, "The task is empty"),
        ("x" * (MAX_TASK + 1), {}, "up to 100,000 characters, not 100,001"),
        ("x", {"task": {"criteria": "x" * 10_001}}, "criteria may have up to 10,000"),
        ("x", {"task": {"answer_form": "date"}}, "“date” is not one of: open, text, number"),
        ("x", {"seed": 2**60}, "A seed is a whole number up to"),
    ],
    ids=["empty", "long", "criteria", "form", "seed"],
)
def test_a_bad_task_starts_nothing(ring, text, options, cause):
    with pytest.raises(BadInput, match=cause):
        start(ring, text, **options)
    assert not Run.objects.exists() and not Task.objects.exists()


def test_characters_that_no_database_takes_are_replaced(db, panel):
    panel.on("submit", {"text": "z\x00\ud800"}, seats=["ann"])
    run = play(make_ring(panel.ring_file()), "Why\x00\udfff?")
    assert run.task.text == "Why\ufffd\ufffd?"
    assert report(run)["solution"]["text"] == "z\ufffd\ufffd"
