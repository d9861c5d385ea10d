"""A wait is explained and has a way out, and slots are shared fairly."""

import threading
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F

from judging.worker.attempts import attempt
from rings.models import Neuron
from tests.support.driving import drain, make_ring, start
from tests.support.waiting import wait_until
from tournaments.actions import runs
from tournaments.models import Assignment, Run
from tournaments.protocol.replies import Draft
from tournaments.scheduler import backlog, queue
from tournaments.sweep import sweep

pytestmark = pytest.mark.usefixtures("owner")
MINUTE = timedelta(minutes=1)


@pytest.fixture
def narrow(db, panel):
    return make_ring(panel.ring_file(neuron={"max_concurrency": 1}))


def lane(run, seat="ann"):
    return run.lineup[seat]["lane"]


def a_minute_passes():
    Assignment.objects.filter(state="working").update(since=F("since") - MINUTE)


def test_a_slow_call_is_named_with_a_way_out(narrow, client):
    run = start(narrow)
    queue.claim(lane(run))
    drain(run)
    assert [call.is_slow for call, _ in client.get(f"/runs/{run}/").context["called"]] == [False]
    a_minute_passes()
    page = client.get(f"/runs/{run}/")
    assert [(call.seat, call.is_slow) for call, _ in page.context["called"]] == [("ann", True)]
    assert "has not finished after" in page.text and "Go on without ann" in page.text
    client.post(f"/runs/{run}/steer/", {"without": "ann"})
    assert drain(run).result == "consensus"


def test_a_run_behind_anothers_call_says_so(narrow, client):
    queue.claim(lane(start(narrow)))
    behind = drain(start(narrow))
    assert "calls are ahead of it" in client.get(f"/runs/{behind}/").text


def test_resuming_takes_up_a_lowered_timeout(narrow):
    run = start(narrow)
    queue.claim(lane(run))
    a_minute_passes()
    Neuron.objects.update(timeout_seconds=7)
    runs.resume_run(run)
    assert queue.claim(lane(run)).run.member("ann").timeout_seconds == 7


@pytest.mark.parametrize("way_out", ["cancel", "without"])
def test_a_hung_call_is_ended_and_its_slot_is_free_again(narrow, panel, client, way_out):
    hung = panel.hold("submit")
    run = start(narrow)

    def work():
        try:
            attempt(queue.claim(lane(run)))
        finally:
            connection.close()

    (worker := threading.Thread(target=work)).start()
    wait_until(panel.asked)
    client.post(f"/runs/{run}/steer/", {way_out: "ann"})
    worker.join(30)
    assert not worker.is_alive() and not hung.is_set()
    following = start(narrow)
    assert queue.claim(lane(following)).run_id == following.pk


def test_a_paused_runs_slow_call_gives_way_and_is_made_again_later(narrow):
    paused = start(narrow)
    queue.claim(lane(paused))
    runs.pause_run(paused)
    following = start(narrow)
    sweep()
    assert queue.claim(lane(following)) is None
    a_minute_passes()
    sweep()
    assert drain(following).result == "consensus"
    runs.resume_run(paused)
    assert drain(paused).result == "consensus"


def test_a_dead_processs_slots_are_freed_before_their_leases_run_out(narrow):
    orphan = start(narrow)
    queue.claim(lane(orphan))
    Run.objects.update(driver="dead")
    following = start(narrow)
    sweep()
    assert drain(following).result == "consensus"


def test_a_question_goes_ahead_of_a_batch(narrow):
    rows = [start(narrow, bulk=True) for _ in range(2)]
    question, order = start(narrow), []
    while claimed := queue.claim(lane(question)):
        order.append(claimed.run_id)
        queue.record_reply(claimed, Draft(text="Done"), queue.Spend())
    assert order == [question.pk, *(row.pk for row in rows)]


def test_readiness_tells_when_hung_calls_hold_every_thread(narrow):
    queue.claim(lane(start(narrow)))
    assert backlog.measure().unattended < 30
    Assignment.objects.filter(state="owed").update(due_at=F("due_at") - MINUTE)
    Run.objects.update(changed_at=F("changed_at") - MINUTE)
    assert "threads are waiting" in " ".join(backlog.measure().faults(30))


def test_a_batch_leaves_half_of_the_slots_while_a_question_is_under_way(db, panel):
    ring = make_ring(panel.ring_file(neuron={"max_concurrency": 4}))
    question = start(ring)
    for _ in range(4):
        start(ring, bulk=True)
    queue.record_reply(queue.claim(lane(question)), Draft(text="Done"), queue.Spend())
    elsewhere = queue.claim(lane(question, "bob"))
    assert [bool(queue.claim(lane(question))) for _ in range(3)] == [True, True, False]
    queue.record_reply(elsewhere, Draft(text="Done"), queue.Spend())
    assert queue.claim(lane(question))
