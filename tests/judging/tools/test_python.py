"""The `python` tool, and the loop of steps that all tools share."""

from unittest.mock import Mock

import pytest

from judging import prompts, sandbox
from judging.contract import read_request
from judging.uploads import store
from tests.judging.tools.scenes import author, cited, outputs, ring_for, step
from tests.support.driving import drain, play, start
from tests.support.panel import higher_text
from tests.support.visitors import Person, ring_with
from tournaments.reports.records import export
from tournaments.reports.verification import verify

pytestmark = pytest.mark.process

SUM = step("python", "print(round(1237.45 * 3, 2))")


def test_a_sum_is_run_stored_counted_shown_to_judges_and_citable(db, panel):
    ring = ring_for(panel, python=True)
    without = play(ring).calls
    panel.on("submit", author(SUM, cites=[{"query": "step 1", "result": "3712.35"}]), seats=["dee"])
    run = play(ring)
    assert (outputs(run, "dee"), run.calls) == (["3712.35"], without + 1)
    assert [(c["query"], c["fault"]) for c in cited(run)] == [(f"python: {SUM['query']}", "")]
    assert panel.asked("judge")[-1]["context"]["consulted"][0]["output"] == "3712.35"
    assert verify(export(run)) == "consensus"


def test_a_result_that_the_step_did_not_give_goes_back_and_is_flagged(db, panel):
    cites = [
        {"query": SUM["query"], "result": "3712.36"},
        {"query": "step 7"},
        {"quote": "3712.35"},
    ]
    panel.on("submit", author(SUM, cites=cites), seats=["dee"])
    faults = [each["fault"] for each in cited(play(ring_for(panel, python=True)))]
    assert faults == [
        "“3712.36” is not in the output.",
        "No step 7 gave a result.",
        "The task has no files.",
    ]
    assert "3712.36" in panel.asked("submit", "dee")[-1]["context"]["returned"]["faults"]


def test_an_answer_that_miscopies_the_sum_goes_back_once(db, panel):
    panel.on("submit", SUM, {"text": "So", "answer": "3721.35"}, seats=["dee"])
    play(ring_for(panel, python=True))
    _, _, again = panel.asked("submit", "dee")
    assert "your step 1 printed 3712.35" in again["context"]["returned"]["faults"]
    shown = prompts.wording(read_request(again), "", "s").user
    assert "Short answer: 3721.35" in shown and "printed 3712.35" in shown


def test_tools_that_nobody_uses_cost_no_call_and_a_ring_without_them_is_asked_as_ever(db, panel):
    plain = play(ring_for(panel))
    assert {key for r in panel.asked("submit") for key in r["context"]} == {"purpose", "today"}
    assert "tools" not in plain.frozen_spec
    assert play(ring_for(panel, python=True, judges_python=True, fetch=True)).calls == plain.calls


def test_a_failed_or_unknown_tool_is_an_error_for_the_neuron_and_the_run_goes_on(db, panel):
    panel.on("submit", author(step("python", "1 / 0"), step("web", "x")), seats=["ann"])
    run = play(ring_for(panel, python=True))
    broken, unknown = outputs(run)
    assert run.result == "consensus" and "ZeroDivisionError" in broken
    assert unknown == "Error: You have no tool “web”. You have: python."
    assert "consulted" not in panel.asked("judge")[0]["context"]


def test_a_tool_that_breaks_without_a_word_is_named_by_its_error(db, panel, monkeypatch):
    monkeypatch.setattr(sandbox, "run", Mock(side_effect=MemoryError))
    panel.on("submit", author(SUM), seats=["ann"])
    assert outputs(play(ring_for(panel, python=True))) == ["Error: MemoryError"]


def test_python_reads_the_tasks_tables(db, panel):
    ring = ring_for(panel, python=True)
    code = "sum(row['amount'] for row in tables['sales'] if row['shop'] == 'a')"
    panel.on("submit", author(step("python", code)), seats=["ann"])
    sales = store(ring.team, None, "sales.csv", b"shop,amount\na,12\nb,5\na,30\n")
    assert outputs(play(ring, files=[sales])) == ["42"]


def test_the_budget_holds_between_steps_and_the_cap_ends_them(db, panel):
    panel.on("submit", SUM)
    run = drain(start(ring_for(panel, python=True), budget_calls=1))
    assert (run.pause, run.calls) == ("budget", 1)
    panel.mend()
    panel.on("submit", SUM, SUM, {"text": "Plan 0"}, seats=["ann"])
    assert outputs(play(ring_for(panel, python=True, steps=1))) == ["3712.35"]
    assert "No step is left" in panel.asked("submit", "ann")[-1]["context"]["repair"]


def test_judges_run_python_only_if_the_ring_says_so_and_alike_in_both_orders(db, panel):
    play(ring_for(panel, python=True))
    assert not any("tools" in each["context"] for each in panel.asked("judge"))
    panel.server.requests.clear()

    def checking(seat, request):
        return higher_text(seat, request) if request["context"]["steps"] else SUM

    panel.on("judge", checking, seats=["ann"])
    run = play(ring_for(panel, judges_python=True, wins=1, rounds=1))
    ballots = run.assignments.filter(work="judge", seat="ann")
    assert {each.key[-2:] for each in ballots} == {"ab", "ba"}
    assert {each.trail.get().output for each in ballots} == {"3712.35"}
    first = [r["context"] for r in panel.asked("judge") if not r["context"]["steps"]]
    assert all((c["tools"], c["steps_left"]) == ([{"name": "python"}], 2) for c in first)
    assert verify(export(run)) == "consensus"


def test_a_person_who_judges_is_shown_the_steps(panel, owner):
    panel.on("submit", author(SUM))
    run = play(ring_with(panel, {"ada": {"submits": False}}, python=True))
    assert "3712.35" in Person(run, "ada").desk().text
