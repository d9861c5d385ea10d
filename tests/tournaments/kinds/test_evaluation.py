import json

import pytest

from judging.uploads import read_tasks
from tests.support.driving import drain
from tests.support.panel import first_shown
from tests.tournaments.track_record.teaching import mislead, pairs_file
from tournaments.files.task_rows import TaskRow
from tournaments.kinds.evaluation import start_evaluation
from tournaments.models import Outcome
from tournaments.protocol.engines import engine_for
from tournaments.reports import records, verification
from tournaments.reports.report import markdown, report
from tournaments.track_record.contenders import score

# Only ann knows that task n has the answer 1,000 n. bob and cy share a mistake, dee has its own.
TASKS = "task,expected\n" + "".join(f'{n},"{1000 * n:,}"\n' for n in range(1, 9)) + "9,\n"


@pytest.fixture
def sums(panel):
    def draft(seat, request):
        answer = 1000 * int(request["task"]["text"]) - {"ann": 0, "dee": 2}.get(seat, 1)
        return {"text": f"{answer:06} says {seat}", "answer": f"${answer}.00"}

    panel.on("submit", draft)


def evaluate(ring):
    return drain(start_evaluation(ring, read_tasks(TASKS.encode()), "sums.csv", seed=1))


def test_the_ring_is_set_beside_each_neuron_and_a_majority_vote(ring, panel, sums):
    reported = report(run := evaluate(ring))
    scores = {c["name"]: (c["right"]["hits"], c["answers"]["hits"]) for c in reported["contenders"]}
    wrong = dict.fromkeys(["Majority vote", "bob", "cy", "dee"], (0, 8))
    assert scores == {"panel": (8, 8), "ann": (8, 8), **wrong}
    assert [c["calls"]["mean"] for c in reported["contenders"][1:3]] == [4, 1]
    assert reported["contenders"][0]["right"]["low"] == 67.6
    assert "best rival was ann alone, right in 8" in reported["summary"]
    assert "100% (68–100)" in markdown(run)
    assert "expected" not in str(panel.asked())
    assert not Outcome.objects.exists()
    assert verification.verify(json.loads(json.dumps(records.export(run)))) == "evaluation"


def test_a_ring_that_is_worse_than_its_best_neuron_is_told_so(ring, panel, sums, owner, client):
    mislead(panel)
    run = evaluate(ring)
    assert "The Ring is behind by more than chance" in report(run)["summary"]
    assert "Expected 1,000, and got $998.00" in client.get(f"/runs/{run}/").text


def test_a_rejection_is_no_answer_and_needs_nobody(ring, panel, sums, owner, client):
    panel.on("judge", first_shown)
    assert report(evaluate(ring))["summary"] == (
        "Over all tasks the Ring lost to ann alone: 0 right against 8. "
        "“panel” answered 0 of 8 tasks."
    )
    assert len(client.get("/").context["page"]) == 1
    assert not client.get("/").context["needs"]


def test_the_commands(verdion, panel, sums):
    verdion.apply(panel.ring_file())
    done = verdion.run("batch", "panel", verdion.write("sums.csv", TASKS))
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(line["expected"], line["right"]) for line in lines[-2:]] == [
        ("8,000", True),
        (None, None),
    ]
    assert "Majority vote" in done.stderr

    mislead(panel)
    done = verdion.run("calibrate", "panel", verdion.write("pairs.csv", pairs_file()))
    assert "It takes about 320 calls." in done.stderr
    assert "learned from 40 known pairs" in done.stdout
    assert "| ann   | 4 " in done.stdout


@pytest.mark.parametrize(("rules", "right"), [(1, [False, True]), (2, [True, False])])
def test_answers_are_scored_as_their_rules_group_them(rules, right):
    def marks(expected, *answers):
        drafts = {str(n): {"answer": answer} for n, answer in enumerate(answers)}
        scored = score(
            TaskRow(1, "?", expected=expected), drafts["0"], drafts, engine_for(rules), {}
        )
        return {scored["ring"], scored["majority"], *scored["alone"].values()}

    assert marks("72", r"\boxed{72}", "72 apples", "72 apples") == {right[0]}
    assert marks("5 MW", "5 mW") == {right[1]}
