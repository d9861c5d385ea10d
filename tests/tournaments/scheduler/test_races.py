"""Two writes at once. Each race is run again with the locks off, to show that it needs them."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from django.db import connection

from judging.uploads import store
from judging.worker import attempts
from rings.db import transactions
from rings.errors import BadInput, Conflict
from rings.models import Membership, Team
from rings.teams import remove_member
from tests.settings import postgres
from tests.support.driving import drain, make_ring, play, start
from tests.support.panel import first_shown
from tests.support.visitors import member, ring_with
from tests.support.waiting import wait_until
from tests.tournaments.kinds.flows.scenes import flows_file, make_flow, split_in
from tournaments.actions.deletion import delete_run
from tournaments.actions.rulings import rule
from tournaments.actions.runs import cancel_run
from tournaments.actions.settlements import choose_position
from tournaments.models import Assignment, Run
from tournaments.people.run_letters import write_due_letters
from tournaments.scheduler import drivers, queue, usage
from tournaments.sweep import sweep

REFUSED = (BadInput, Conflict, Run.DoesNotExist)
WRITES = ("INSERT", "UPDATE", "DELETE")


def on_own_connection(work, before_first_write, writes=WRITES):
    """Returns what the work returns or raises."""
    pending = [before_first_write]

    def watch(execute, sql, *rest):
        if pending and sql.lstrip().startswith(writes):
            pending.pop()()
        return execute(sql, *rest)

    try:
        with connection.execute_wrapper(watch):
            return work()
    except Exception as error:
        return error
    finally:
        connection.close()


def one_waits_for_a_lock():
    return postgres.query("postgres", "SELECT 1 FROM pg_locks WHERE NOT granted")


def race(first, second, writes=WRITES):
    """Both read all that they go by, and then write in turn, unless a lock keeps one out."""
    arrived, done = set(), set()

    def run(work):
        def meet():
            arrived.add(work)
            # SQLite has one writer, so there the other cannot be in its transaction at all.
            wait_until(lambda: not postgres or may_write() or one_waits_for_a_lock())

        def may_write():
            return second in arrived if work is first else first in done

        outcome = on_own_connection(work, meet, writes)
        arrived.add(work)
        done.add(work)
        return outcome

    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(run, [first, second]))


def exactly_one_is_refused(outcomes):
    errors = [each for each in outcomes if isinstance(each, Exception)]
    return len(errors) == 1 and isinstance(errors[0], REFUSED)


def both_owners_leave(panel, monkeypatch):
    ida, jo = (member(name, "owner").membership for name in ("ida", "jo"))
    race(lambda: remove_member(ida, ida), lambda: remove_member(jo, jo))
    return Membership.objects.filter(role="owner").count() == 1


def two_calls_of_a_run_are_claimed(panel, monkeypatch):
    run = start(make_ring(panel.ring_file()))
    one, other, *_ = queue.openings()
    race(lambda: queue.claim(one), lambda: queue.claim(other))
    run.refresh_from_db()
    return run.calls == 2


def two_processes_want_the_last_slot(panel, monkeypatch):
    ring, process = make_ring(panel.ring_file({"max_concurrency": 1})), threading.local()
    monkeypatch.setattr(drivers, "current", lambda: process.name)

    def claim_in(name):
        process.name = name
        start(ring)
        lane = next(iter(queue.openings()))

        def claim():
            process.name = name
            return queue.claim(lane)

        return claim

    race(claim_in("one"), claim_in("other"))
    return Assignment.objects.filter(state="working").count() == 1


def two_replies_are_billed(panel, monkeypatch):
    run = start(make_ring(panel.ring_file()))
    one, other, *_ = (attempts.make(queue.claim(lane)) for lane in list(queue.openings()))
    one, other = (
        replace(made, bill=replace(made.bill, spend=usage.Spend(input_tokens=tokens)))
        for made, tokens in ((one, 10), (other, 20))
    )
    # These neurons share a row of the ledger, whose lock would put them in line by chance.
    monkeypatch.setattr(usage, "charge", lambda *_: None)
    race(lambda: attempts.record(one), lambda: attempts.record(other), "UPDATE tournaments_run")
    run.refresh_from_db()
    return run.input_tokens == 30


def two_settle_a_rejection(panel, monkeypatch):
    panel.on("judge", first_shown)
    run = play(make_ring(panel.ring_file()))
    mine, yours = (Run.objects.get(pk=run.pk) for _ in range(2))
    choices = (lambda: choose_position(mine, None, "A"), lambda: choose_position(yours, None, "B"))
    return exactly_one_is_refused(race(*choices))


def two_cancel_a_run(panel, monkeypatch):
    run = start(make_ring(panel.ring_file()))
    mine, yours = (Run.objects.get(pk=run.pk) for _ in range(2))
    return exactly_one_is_refused(race(lambda: cancel_run(mine), lambda: cancel_run(yours)))


def a_flow_is_reopened_and_deleted(panel, monkeypatch):
    stack = make_flow("stack", flows_file(panel))
    split_in(panel, "facts")
    mine, yours = (run := play(stack)), Run.objects.get(pk=run.pk)
    ruling = {"way": "choose", "position": "A"}
    return exactly_one_is_refused(
        race(lambda: rule(mine, None, **ruling), lambda: delete_run(yours))
    )


@pytest.mark.parametrize("locked", [True, False] if postgres else [True])
@pytest.mark.parametrize(
    "ends_well",
    [
        both_owners_leave,
        two_calls_of_a_run_are_claimed,
        two_processes_want_the_last_slot,
        two_replies_are_billed,
        two_settle_a_rejection,
        two_cancel_a_run,
        a_flow_is_reopened_and_deleted,
    ],
)
def test_a_race_ends_well_only_because_of_its_lock(db, panel, monkeypatch, ends_well, locked):
    if not locked:
        monkeypatch.setattr(transactions, "take", lambda lock: None)
    assert ends_well(panel, monkeypatch) is locked


def test_a_flow_that_was_reopened_since_it_was_read_is_not_deleted(db, panel):
    stack = make_flow("stack", flows_file(panel))
    split_in(panel, "facts")
    stale = Run.objects.get(pk=(run := play(stack)).pk)
    rule(run, None, "choose", position="A")
    with pytest.raises(BadInput, match="Cancel the run"):
        delete_run(stale)
    assert drain(run).result == "consensus"


def test_an_idle_tick_takes_no_lock(db, panel, mail, monkeypatch):
    play(ring_with(panel, {"ada": {}}))
    write_due_letters()
    monkeypatch.setattr(transactions, "take", lambda lock: pytest.fail(f"It took {lock.name}."))
    write_due_letters()
    sweep()


if postgres:  # SQLite's one writer keeps everyone waiting.

    @pytest.mark.parametrize("write", ["delete", "upload"])
    def test_a_team_plays_a_whole_run_while_another_is_in_a_long_write(ring, panel, write):
        old, theirs = play(ring), make_ring(panel.ring_file(), Team.objects.create(name="other"))
        works = {
            "delete": lambda: delete_run(old),
            "upload": lambda: store(ring.team, None, "a.log", b"A line"),
        }
        results = []

        def meanwhile():
            played = pool.submit(on_own_connection, lambda: play(theirs).result, lambda: None)
            results.append(played.result(30))

        with ThreadPoolExecutor(1) as pool:
            on_own_connection(works[write], meanwhile)
        assert results == ["consensus"]
