"""A call may be billed twice, but is never counted twice and never lost."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import connection
from django.utils import timezone

from judging import tasks
from tests.support.driving import drain, make_ring, start
from tournaments import signals
from tournaments.models import Assignment
from tournaments.protocol.replies import Ballot, Draft
from tournaments.scheduler import queue

FREE = queue.Spend()


def claim(run, seat="ann"):
    return queue.claim(run.lineup[seat]["lane"])


def let_leases_run_out():
    Assignment.objects.filter(state="working").update(due_at=timezone.now() - timedelta(seconds=1))


def test_a_live_lease_is_left_alone_and_a_dead_one_is_taken_up(ring):
    run = start(ring)
    lost = claim(run)
    tasks.sweep()
    assert claim(run) is None
    let_leases_run_out()
    queue.renew(lost)
    tasks.sweep()
    assert claim(run) is None
    let_leases_run_out()
    tasks.sweep()
    assert drain(run).result == "consensus"


def test_of_two_attempts_the_first_reply_counts_and_both_are_billed(ring):
    run = start(ring)
    slow = claim(run)
    let_leases_run_out()
    tasks.sweep()
    second = claim(run)
    spend = queue.Spend(input_tokens=10, output_tokens=5, cost=Decimal("0.25"))
    queue.record_reply(slow, Draft(text="Late, but first"), spend)
    queue.record_reply(second, Draft(text="Second"), spend)
    run.refresh_from_db()
    assert run.assignments.get(seat="ann").reply == {"text": "Late, but first"}
    assert (run.calls, run.input_tokens, run.cost) == (2, 20, Decimal("0.5"))


def test_an_overtaken_attempt_can_neither_fail_nor_delay_its_successor(ring):
    run = start(ring)
    stale = claim(run)
    let_leases_run_out()
    tasks.sweep()
    claim(run)
    queue.give_up(stale, "Too late to matter", FREE)
    queue.postpone(stale, "Too late to matter", FREE, wait=60)
    run.refresh_from_db()
    assert (run.status, run.assignments.get(seat="ann").state) == ("running", "working")


def test_a_reply_of_the_wrong_kind_is_refused(ring):
    with pytest.raises(TypeError, match="no reply to submit"):
        queue.record_reply(claim(start(ring)), Ballot(verdict="a"), FREE)


def test_the_sweep_repeats_a_lost_nudge(ring):
    run, heard = start(ring), []

    def listen(lanes, **_):
        heard.extend(lanes)

    signals.work_owed.connect(listen)
    tasks.sweep()
    signals.work_owed.disconnect(listen)
    assert sorted(heard) == sorted(member["lane"] for member in run.lineup.values())


def test_racing_workers_fill_a_lane_to_its_limit_oldest_run_first(db, panel):
    ring = make_ring(panel.ring_file(neuron={"max_concurrency": 3}))
    runs = [start(ring) for _ in range(8)]

    def worker(_):
        try:
            return claim(runs[0])
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        claimed = [each for each in pool.map(worker, range(8)) if each]
    assert sorted(each.run_id for each in claimed) == [run.pk for run in runs[:3]]
    queue.record_reply(claimed[0], Draft(text="Done"), FREE)
    assert claim(runs[0]).run_id == runs[3].pk
