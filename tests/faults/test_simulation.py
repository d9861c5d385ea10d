"""FAULT_SEEDS=10000 scripts/test tests/faults/test_simulation.py --numprocesses auto"""

import json
import os
from collections import Counter

import pytest
from django.db.models import Sum

from tests.faults.simulation import FAULTS, PRICE, TOKENS, Simulation
from tournaments import records
from tournaments.history import dump_view

SEEDS, AT_ONCE = int(os.environ.get("FAULT_SEEDS", 200)), 50


def check(simulation):
    runs = simulation.play()
    for run in runs:
        record = json.loads(json.dumps(records.export(run)))
        view, replies = simulation.script.twin(run.spec)
        assert record["replies"] == replies
        assert record["view"] == dump_view(view)
        assert records.verify(record) == view.result.kind

        started, recorded = (
            sum(run_id == run.pk for run_id, *_ in attempts)
            for attempts in (simulation.started, simulation.recorded)
        )
        assert run.calls == started
        assert (run.input_tokens, run.cost) == (recorded * TOKENS, recorded * PRICE)
        assert set(run.assignments.values_list("state", flat=True)) == {"done"}
        assert run.delivery_set.filter(event="run.finished").count() == 1
    charged = simulation.team.usage_set.aggregate(calls=Sum("calls"))["calls"]
    assert charged == len(simulation.recorded)
    return Counter(run.result for run in runs) + simulation.happened


@pytest.mark.parametrize("first", range(0, SEEDS, AT_ONCE))
def test_each_run_ends_as_its_twin_without_faults_does(db, first):
    seen = Counter()
    for seed in range(first, first + AT_ONCE):
        try:
            seen += check(Simulation(seed))
        except Exception as error:
            error.add_note(f"The seed is {seed}.")
            raise
    assert seen.keys() == {
        *FAULTS,
        *("crash in a transaction", "second reply", "consensus", "rejection"),
    }
