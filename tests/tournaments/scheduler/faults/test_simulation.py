"""For more seeds: FAULT_SEEDS=10000 scripts/test THIS_FILE --numprocesses auto"""

import json
import os
from collections import Counter

import pytest
from django.db.models import Sum

from tests.tournaments.scheduler.faults.simulation import FAULTS, PRICE, TOKENS, Simulation
from tournaments.kinds.registry import kind_of
from tournaments.reports import records, verification
from tournaments.scheduler.stored_runs import dump_view, stored_replies

AT_ONCE = 50
SEEDS = int(os.environ.get("FAULT_SEEDS", 200))
CONSEQUENCES = (
    "crash in a transaction",
    "second reply",
    "call-off",
    "consensus",
    "rejection",
    "review",
    "contest",
    "test",
    "challenge",
    "pool",
    "reexamine",
)


def check_finished(simulation, run):
    record = json.loads(json.dumps(records.export(run)))
    ending = verification.verify(record)
    if run.kind == "flow":
        # It asked for just the children that the rules ask for, and each is checked here too.
        asked = kind_of(run).play_afresh(run).children.asked
        assert sorted(record["children"]) == sorted(child.key for child in asked)
    else:
        view, replies = simulation.script.twin(run)
        assert record["replies"] == replies
        assert set(run.assignments.values_list("state", flat=True)) == {"done"}
    if run.kind == "tournament":
        assert (record["view"], ending) == (dump_view(view), view.result.kind)
    assert run.delivery_set.filter(event="run.finished").count() == (not run.parent_id)


def check_cancelled(simulation, run):
    assert run.family in simulation.cancelled and not run.result
    assert run.parent_id or run.calls == simulation.cancelled[run.pk]
    assert set(run.assignments.values_list("state", flat=True)) <= {"done", "dropped"}
    if run.kind != "flow":
        _, replies = simulation.script.twin(run)
        assert all(replies[key] == reply for key, reply in stored_replies(run).items())


def check(simulation):
    runs = simulation.play()
    for run in runs:
        (check_cancelled if run.status == "cancelled" else check_finished)(simulation, run)
        own = {each.pk for each in runs if run.pk in (each.pk, each.root_id)}
        started, recorded = (
            sum(run_id in own for run_id, *_ in attempts)
            for attempts in (simulation.started, simulation.recorded)
        )
        assert run.calls == started
        assert (run.input_tokens, run.cost) == (recorded * TOKENS, recorded * PRICE)
    charged = simulation.team.usage_set.aggregate(calls=Sum("calls", default=0))["calls"]
    assert charged == len(simulation.recorded)
    phases = (phase for run in runs for phase in kind_of(run).view(run).phases)
    return Counter([*phases, *(run.result or run.kind for run in runs)]) + simulation.happened


@pytest.mark.parametrize("first", range(0, SEEDS, AT_ONCE))
def test_each_run_ends_as_its_twin_without_faults_does(db, first):
    seen = Counter()
    for seed in range(first, first + AT_ONCE):
        try:
            seen += check(Simulation(seed))
        except Exception as error:
            error.add_note(f"The seed is {seed}.")
            raise
    # By chance, about one group in ten meets no pause or no call-off. The first must.
    if not first:
        assert seen.keys() >= {*FAULTS, *CONSEQUENCES}
