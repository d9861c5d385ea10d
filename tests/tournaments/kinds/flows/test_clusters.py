import json

import pytest

from judging.uploads import read_tasks
from tests.support.driving import drain, play
from tests.tournaments.kinds.flows.scenes import PLAN, asked, draft, flows_file, make_flow, split_in
from tournaments.actions.outcomes import mark
from tournaments.actions.rulings import rule
from tournaments.kinds.evaluation import start_evaluation
from tournaments.protocol.replies import Subtask
from tournaments.protocol.rules3.flows import plans
from tournaments.reports import records, verification
from tournaments.reports.report import markdown, report
from tournaments.text.phrasebook import words


@pytest.fixture
def cluster(db, panel):
    return make_flow("cluster", flows_file(panel))


def steps_of(run):
    return {step["id"]: step for step in report(run)["steps"]}


def test_the_winning_plan_is_carried_out_and_combined(cluster, panel):
    steps = steps_of(run := play(cluster))
    assert [(s["ring"], s["needs"]) for s in steps.values()] == [
        ("planners", []),
        ("clerks", []),
        ("analysts", ["1"]),
        ("lawyers", []),
        ("verdict", ["1", "2", "3"]),
    ]
    assert (
        "2. Add them up (Topic: figures. After: 1.)"
        in asked(panel, "judge", "planners")[0]["a"]["text"]
    )
    combined = asked(panel, "submit", "verdict")[0]["context"]["handoffs"]
    assert [each["brief"] for each in combined] == [
        "Count the stock",
        "Add them up",
        "Read the lease",
    ]
    assert verification.verify(json.loads(json.dumps(records.export(run)))) == "consensus"


def test_routing_changes_when_the_track_record_does(cluster):
    first = steps_of(run := play(cluster))["1"]
    assert (first["ring"], first["routed"][:21]) == ("clerks", "The plan suggested it")
    mark(run.children.get(code=first["run"]), None, "none")
    second = steps_of(play(cluster))["1"]
    assert second["ring"] == "analysts"
    assert (
        "clerks was right in 0 of 1; analysts has none yet. The plan suggested clerks"
        in second["routed"]
    )
    assert steps_of(run)["1"]["ring"] == "clerks"


def test_an_invalid_plan_goes_back_to_its_author_once(cluster, panel):
    def looped(seat, request):
        if "planning" not in request["context"] or (
            seat == "ann" and "repair" in request["context"]
        ):
            return draft(seat, request)
        return {"text": "Round we go", "plan": [PLAN[0], PLAN[1] | {"needs": ["sum"]}]}

    panel.on("submit", looped, seats=["ann", "bob"])
    reported = report(play(cluster))
    again = [r["context"]["repair"] for r in asked(panel, "submit", "planners")[4:]]
    assert len(again) == 2
    assert "wait for each other" in again[0]
    assert (reported["result"], [gap["neuron"] for gap in reported["gaps"]]) == (
        "consensus",
        ["bob"],
    )
    assert "Round we go" not in str(panel.asked("judge"))


@pytest.mark.parametrize(
    ("plan", "fault"),
    [
        ([], "has 0"),
        ([{"id": n} for n in range(13)], "has 13"),
        ([{"id": 1}, {"id": 1}], "comes twice"),
        ([{"id": 1, "task": ""}], "needs a task"),
        ([{"id": 1, "topic": "art"}], "Known: law"),
        ([{"id": 1, "ring": "poets"}], "Its topic is for: lawyers"),
        ([{"id": 1, "needs": [2]}], "not in the plan"),
        ([{"id": 1, "needs": [1]}], "wait for each other"),
    ],
)
def test_the_centre_checks_a_plan(plan, fault):
    lines = [Subtask.model_validate({"task": "Read", "topic": "law"} | line) for line in plan]
    assert fault in words(plans.fault(lines, [plans.MemberRing(ring="lawyers", topics=["law"])]))


def test_a_subtask_that_escalates_holds_only_what_needs_it(cluster, panel):
    split_in(panel, "clerks")
    run = play(cluster)
    states = [step["state"] for step in steps_of(run).values()]
    assert (run.result, states) == (
        "rejection",
        ["done", "escalated", "waiting", "done", "waiting"],
    )
    rule(run, None, "choose", position="A")
    assert drain(run).result == "consensus"
    assert len(asked(panel, "submit", "lawyers")) == 4


def test_a_flow_can_be_evaluated(cluster):
    tasks = read_tasks(b"task,expected\nOne,The verdict say 1\nTwo,Other\n")
    run = drain(start_evaluation(cluster, tasks, "tasks.csv"))
    assert report(run)["summary"] == (
        "“cluster” answered 2 of 2 tasks, and was right in 1. "
        "Nobody could mark 1 of its answers, and that one counts neither way."
    )
    assert verification.verify(json.loads(json.dumps(records.export(run)))) == "evaluation"
    assert "95% intervals" in markdown(run) and "A neuron alone" not in markdown(run)


def test_two_steps_of_one_ring_each_give_their_reasons(db, panel):
    document = flows_file(panel, returns=1)
    document["clusters"]["cluster"]["synthesis"] = "analysts"
    panel.on("review", lambda _, r: {"accept": False, "reason": r["context"]["brief"][:7]})
    play(make_flow("cluster", document))
    refusals = asked(panel, "submit", "clerks")[-1]["context"]["refusals"]
    assert [each["reason"] for each in refusals] == ["Add the", "Combine"]


def test_a_dispute_names_the_subtasks(db, panel):
    panel.on("review", lambda _, r: {"accept": r["handoff"]["ring"] != "lawyers", "reason": "No."})
    run = play(make_flow("cluster", flows_file(panel, returns=0)))
    assert "refuses the work of “Subtask 3" in report(run)["summary"]
