"""Failure is not disagreement."""

from datetime import timedelta

import pytest
from django.utils import timezone

from rings.errors import BadInput
from rings.models import Neuron
from tests.support.driving import drain, make_ring, play
from tests.support.panel import BEST, down, draft, higher_text
from tests.support.server import Reply
from tournaments.actions.runs import resume_run
from tournaments.reports.report import report
from tournaments.scheduler.activity import activities


def gaps(run):
    return {(gap["neuron"], gap["work"], gap["kind"]) for gap in report(run)["gaps"]}


def test_a_passing_fault_is_tried_again_under_the_same_id(ring, panel):
    panel.on("submit", down, Reply("Slow down", 429), draft, seats=["dee"])
    run = play(ring)
    assert (report(run)["solution"]["text"], gaps(run)) == (BEST, set())
    first, *again = panel.asked("submit", "dee")
    assert again == [first, first]
    assert len({request["id"] for request in panel.asked()}) == run.calls - 2


@pytest.mark.parametrize(
    ("reply", "attempts"),
    [
        (Reply("Broken", 500), 4),
        (Reply("Broken", 429), 8),
        (Reply("Broken", 401), 1),
        (Reply("Broken", 429, {"retry-after": "3600"}), 1),
    ],
)
def test_retries_are_bounded_and_the_pause_gives_the_real_cause(ring, panel, reply, attempts):
    panel.on("submit", reply, seats=["dee"])
    run = play(ring)
    assert (run.status, run.pause, run.result) == ("paused", "failure", "")
    assert f"dee failed: The program answered with status {reply.status}. Broken" in run.cause
    assert len(panel.asked("submit", "dee")) == attempts


def test_a_wait_that_the_server_asks_for_is_kept_in_the_database(ring, panel):
    panel.on("submit", Reply("Later", 429, {"retry-after": "100"}), draft, seats=["dee"])
    run = play(ring)
    waiting = run.assignments.filter(state="owed")
    assert waiting.get().due_at > timezone.now() + timedelta(seconds=60)
    assert {each.seat: each.state for each in activities(run)}["dee"] == "retrying"
    waiting.update(due_at=timezone.now())
    assert drain(run).result == "consensus"


def test_trying_again_takes_up_a_corrected_setting(ring, panel):
    dee = Neuron.objects.filter(name="dee")
    panel.on("submit", Reply("No such page", 404), seats=["wrong"])
    dee.update(url=f"{panel.server.url}/wrong")
    run = play(ring)
    assert run.pause == "failure"
    dee.update(url=f"{panel.server.url}/dee")
    resume_run(run)
    assert report(drain(run))["solution"]["text"] == BEST
    assert run.events.filter(action="took up new settings for", detail="dee").exists()


def test_going_on_without_a_neuron_is_printed_as_a_gap(ring, panel):
    panel.on("submit", down, seats=["dee"])
    run = play(ring)
    with pytest.raises(BadInput, match="no “eve”"):
        resume_run(run, without=["eve"])
    resume_run(run, without=["dee"])
    assert report(drain(run))["solution"]["text"] == "Plan 2"
    assert ("dee", "submit", "absent") in gaps(run)
    assert "The disk is full" in report(run)["gaps"][0]["cause"]
    assert not panel.asked("judge", "dee")


def test_a_ring_can_choose_to_continue_in_advance(db, panel):
    panel.on("submit", down, seats=["ann"])
    run = play(make_ring(panel.ring_file(on_failure="continue")))
    assert report(run)["solution"]["text"] == BEST
    assert ("ann", "submit", "absent") in gaps(run)


@pytest.mark.parametrize(("work", "cause"), [("submit", "Fewer than two"), ("judge", "Too few")])
def test_too_few_left_is_a_pause_and_never_a_rejection(db, panel, work, cause):
    panel.on(work, down, seats=["ann", "bob", "cy"])
    run = play(make_ring(panel.ring_file(on_failure="continue")))
    assert (run.pause, run.result) == ("too_few", "")
    assert cause in run.cause and "The disk is full" in run.cause
    panel.mend()
    resume_run(run)
    assert drain(run).result == "consensus"


def test_the_owner_cannot_go_on_with_too_few(ring, panel):
    panel.on("submit", down, seats=["ann"])
    run = play(ring)
    with pytest.raises(BadInput, match="cannot go on without ann, bob, cy"):
        resume_run(run, without=["ann", "bob", "cy"])
    run.refresh_from_db()
    assert (run.pause, run.without) == ("failure", {})


def test_an_unreadable_ballot_gets_one_repair_request(ring, panel):
    panel.on("judge", {"verdict": "maybe"}, higher_text)
    run = play(ring)
    assert (run.result, gaps(run)) == ("consensus", set())
    repairs = [r["context"]["repair"] for r in panel.asked() if "repair" in r["context"]]
    assert len(repairs) == 4 and "`verdict`" in repairs[0]


def test_ballots_that_stay_unreadable_are_spoiled_and_win_nothing(ring, panel):
    panel.on("judge", "I would say a.")
    run = play(ring)
    assert (run.result, report(run)["pattern"]) == ("rejection", "missing_ballots")
    assert {kind for _, _, kind in gaps(run)} == {"spoiled"}
    ids = [request["id"] for request in panel.asked("judge")]
    assert {ids.count(each) for each in ids} == {2}


@pytest.mark.parametrize("reply", ["", {"text": " "}, {"gap": "absent"}, ["text"]])
def test_an_empty_reply_is_never_a_solution(ring, panel, reply):
    panel.on("submit", reply, seats=["dee"])
    run = play(ring)
    assert run.pause == "failure"
    assert run.assignments.get(key="submit/dee").reply is None


def test_not_a_thing_i_do_is_no_failure(ring, panel):
    panel.on("revise", Reply("", 501))
    panel.on("judge", Reply("", 501), seats=["ann", "bob"])
    run = play(ring)
    assert (report(run)["solution"]["text"], gaps(run)) == (BEST, set())
    assert "of 2 possible votes. Declined to judge: ann, bob." in report(run)["summary"]
