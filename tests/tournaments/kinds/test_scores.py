import csv
import io
import json

import pytest

from judging.estimates import estimate_evaluation
from judging.uploads import read_tasks
from tests.judging.readers.sheets.making import xlsx
from tests.support.driving import drain
from tests.support.panel import Reply
from tests.tournaments.kinds.flows.scenes import PLAN, flows_file, make_flow
from tournaments.kinds.evaluation import freeze_trial, start_evaluation
from tournaments.protocol.rules3.answers.proof import prove
from tournaments.protocol.rules3.spec import Known
from tournaments.reports import formats, records, verification
from tournaments.reports.report import markdown, report

# A cell, a right answer, and a near miss.
TASKS = [
    ((14.5 / 24, "h:mm"), "14:30", "14:31"),
    ((9.25 / 24, "h:mm AM/PM"), "9:15 a.m.", "9:50 a.m."),
    ((46082, "dd/mm/yyyy"), "March 1, 2026", "3 January 2026"),
    ((46082, "d mmm yyyy"), "1. März 2026", "2. März 2026"),
    ((1 / 3, "0.00"), "0.33", "0.34"),
    ((2 / 3, "0%"), "2/3", "66%"),
    (True, "True", "False"),
    (True, "Yes, it is", "No, it is not"),
    ("Pacific", "The Pacific Ocean", "The Atlantic Ocean"),
    ("Marie Curie", "Curie, Marie", "Pierre Curie"),
]


def evaluate(ring, panel, column, tasks=TASKS):
    def draft(seat, request):
        said = tasks[int(request["task"]["text"])][column]
        plan = {"plan": PLAN} if "planning" in request["context"] else {}
        return {"text": said, "answer": said, **plan}

    panel.on("submit", draft)
    book = xlsx([["task", "expected"], *([str(n), task[0]] for n, task in enumerate(tasks))])
    return drain(start_evaluation(ring, read_tasks(book), "quiz.xlsx", seed=1))


def relate(seat, request):
    is_right = request["b"]["statement"] in [right for _, right, _ in TASKS]
    return {"relation": "same" if is_right else "contradicts"}


def totals(run):
    run.refresh_from_db()
    assert verification.verify(json.loads(json.dumps(records.export(run)))) == "evaluation"
    return {(c["right"]["hits"], c["right"]["of"]) for c in report(run)["contenders"]}


def sheet(run):
    text = formats.write_export(run, "csv").content.decode("utf-8-sig")
    return [(row["mark"], row["decided_by"]) for row in csv.DictReader(io.StringIO(text))]


@pytest.mark.process
@pytest.mark.parametrize(("column", "right"), [(1, 10), (2, 0)])
def test_right_answers_score_ten_and_near_misses_none(ring, panel, column, right):
    panel.on("relate", relate)
    run = evaluate(ring, panel, column)
    assert totals(run) == {(right, 10)}
    assert [n for n, (_, by) in enumerate(sheet(run)) if by == "neuron"] == (
        [3, 5, 7, 8, 9] if right else [3, 7, 8, 9]
    )
    assert run.calls == len(panel.asked())
    working = run.calls - len(panel.asked("relate"))
    assert report(run)["contenders"][0]["calls"]["mean"] == working / 10
    assert "2026-03-01" not in str([r for r in panel.asked() if r not in panel.asked("relate")])
    for row in run.rows.filter(score__has_key="unproven"):
        assert row.child.reply["solution"]["author"] not in row.score["unproven"]["neurons"]


@pytest.mark.process
@pytest.mark.parametrize(("name", "column", "right"), [("stack", 1, 2), ("cluster", 2, 0)])
def test_a_neuron_marks_the_answer_of_a_flow(db, panel, name, column, right):
    flow = make_flow(name, flows_file(panel))
    panel.on("relate", relate)
    run = evaluate(flow, panel, column, [TASKS[0], TASKS[8]])
    assert totals(run) == {(right, 2)}
    assert [by for _, by in sheet(run)] == ["code", "neuron"]
    (asked,) = panel.asked("relate")
    assert asked["a"]["statement"] == "Pacific"
    assert report(run)["contenders"][0]["calls"]["mean"] == (run.calls - 1) / 2
    assert '"Pacific"' not in json.dumps([each for each in panel.asked() if each != asked])


@pytest.mark.process
def test_a_time_is_expected_as_its_cell_shows_it(ring, panel):
    with_seconds = (14.5 + 20 / 3600) / 24
    tasks = [((with_seconds, "h:mm"), "14:30"), ((with_seconds, "h:mm:ss"), "14:30:21")]
    run = evaluate(ring, panel, 1, tasks)
    assert sheet(run) == [("right", "code"), ("wrong", "code")]


@pytest.mark.parametrize(("expected", "said"), [("42", "42"), ("Pacific", "The Pacific Ocean")])
def test_the_estimate_counts_the_calls_that_mark(ring, panel, expected, said):
    panel.on("submit", {"text": said, "answer": said})
    panel.on("relate", relate)
    rows = read_tasks(f"task,expected\nOne?,{expected}\nTwo?,{expected}".encode())
    estimate = estimate_evaluation(freeze_trial(ring, rows), rows)
    assert estimate.agreeing.calls == drain(start_evaluation(ring, rows, "quiz.csv")).calls


@pytest.mark.process
@pytest.mark.parametrize("reply", [{"relation": "perhaps"}, Reply("", 501)])
def test_a_row_that_no_neuron_marks_is_unsure_until_a_person_does(
    ring, panel, owner, client, reply
):
    panel.on("relate", reply)
    run = evaluate(ring, panel, 1, [TASKS[0], TASKS[8]])
    assert (totals(run), sheet(run)) == ({(1, 1)}, [("right", "code"), ("unsure", "")])
    page = client.get(f"/runs/{run}/").text
    assert "No neuron could say" in page
    assert "Wrong or unanswered" not in page
    assert ("Missing reply" in markdown(run)) == isinstance(reply, dict)
    assert "Missing reply" not in markdown(run.rows.get(number=1).child)
    for said, right in ("wrong", 1), ("right", 2):
        client.post(f"/runs/{run}/rows/1/overrule/", {"said": said})
        assert (totals(run), sheet(run)[1]) == ({(right, 2)}, (said, "person"))
        scores = markdown(run).partition("## Scores\n\n|")[2]
        assert (
            f"A person overruled the marking, and marked the answer in line 3 as {said}." in scores
        )
    client.post(f"/runs/{run}/rows/0/overrule/", {"said": "wrong"})
    assert totals(run) == {(2, 2)}
    assert "overruled" in verification.unchecked(records.export(run))


@pytest.mark.parametrize(
    ("expected", "shown", "said", "proven"),
    [
        ("14:30:00", "", "2:30 PM", True),
        ("14:30:00", "", "2:30", None),
        ("2:30 pm", "", "2:30 am", False),
        ("1:10", "", "2:20", None),
        ("2026-03-01", "", "01/03/2026", None),
        ("14/03/2025", "", "2025-03-14", True),
        ("03-14-2025", "", "14.3.2025", True),
        ("2025/03/14", "", "March 14, 2025", True),
        ("01/03/2026", "", "03/01/2026", None),
        ("01/03/2026", "", "2026-03-02", False),
        ("2026-03-01", "", "1st of March 2026", True),
        ("0.333333333333333", "0.33", "1/3", True),
        ("0.333333333333333", "0.33", "0.333", True),
        ("0.333333333333333", "0.33", "0.334", False),
        ("0.333333333333333", "0.33", "0.3", False),
        ("0.33", "", "1/3", None),
        ("0.33", "", "0.34", False),
        ("100000000000001", "", "100000000000002", False),
        ("42", "", "42.4", False),
        ("B", "", "(c)", False),
        ("Paris", "", "London", None),
    ],
)
def test_code_marks_only_what_it_can_prove(expected, shown, said, proven):
    assert prove(Known(answer=expected, shown=shown), said, "number") is proven
