"""Combining, maps and options inside flows and convergence tests, and runs from before them."""

import json

import pytest

from tests.support.driving import drain, play, start
from tests.support.panel import higher_text
from tests.tournaments.kinds.flows.scenes import asked, flows_file, make_flow, ring_of, split_in
from tournaments.actions import runs
from tournaments.actions.rulings import rule
from tournaments.kinds.convergence.rerun_plan import Plan
from tournaments.protocol.phrases import CODE
from tournaments.reports import records, verification
from tournaments.reports.report import markdown, report
from tournaments.scheduler import family

OPTIONS = {"options": ["Lease", "Buy", "Wait"]}


def exported(run):
    return json.loads(json.dumps(records.export(run)))


def combine(seat, request):
    return {"text": f"The {ring_of(request)} say it all"}


def map_(seat, request):
    quotes = [{"label": each["label"], "quote": each["text"]} for each in request["solutions"]]
    return {"points": [{"statement": f"The {ring_of(request)} speak", "for": quotes}]}


@pytest.fixture
def stack(db, panel):
    panel.on("combine", combine)
    panel.on("map", map_)
    return make_flow("stack", flows_file(panel))


@pytest.fixture
def cluster(stack):
    return stack.team.called("cluster")


def under_rules_1(monkeypatch, begin):
    with monkeypatch.context() as patch:
        patch.setattr("tournaments.intake.new_runs.RULES", 1)
        run = begin()
    # The first release wrote none of these keys.
    for each in family.members(run):
        del each.frozen_spec["rules"]
        each.save(update_fields=["frozen_spec"])
    run.refresh_from_db()
    return run


def test_a_stack_hands_the_combined_text_on_and_reports_its_last_map(stack, panel):
    reported = report(run := play(stack))
    (handoff,) = asked(panel, "submit", "ideas")[0]["context"]["handoffs"]
    assert handoff["solution"]["text"] == "The facts say it all"
    assert asked(panel, "frame", "facts")[0]["solution"]["text"] == "The facts say it all"
    assert [ring_of(request) for request in panel.asked("map")] == ["facts", "ideas", "verdict"]
    assert (reported["solution"]["text"], reported["solution"]["combined"]) == (
        "The verdict say it all",
        True,
    )
    assert [point["statement"] for point in reported["map"]["agreed"]] == ["The verdict speak"]
    assert "The verdict speak" in markdown(run)
    assert verification.verify(exported(run)) == "consensus"


def test_an_earlier_step_that_ends_in_a_rejection_is_mapped_for_whoever_rules(stack, panel):
    split_in(panel, "facts")
    reported = report(run := play(stack))
    assert (reported["result"], reported["map"]["agreed"][0]["statement"]) == (
        "rejection",
        "The facts speak",
    )
    assert not panel.asked("combine")
    assert verification.verify(exported(run)) == "rejection"


def test_plans_are_neither_combined_nor_mapped(cluster, panel):
    assert report(play(cluster))["solution"]["text"] == "The verdict say it all"
    assert not asked(panel, "combine", "planners")
    mapped = {ring_of(request) for request in panel.asked("map")}
    assert "verdict" in mapped and "planners" not in mapped


@pytest.mark.parametrize(("name", "earlier"), [("stack", "ideas"), ("cluster", "planners")])
def test_the_last_ring_chooses_among_options_that_the_others_see(stack, panel, name, earlier):
    reported = report(run := play(stack.team.called(name), task=OPTIONS))
    assert (
        [each["text"] for each in reported["ranking"]][:1]
        == [reported["solution"]["text"]]
        == ["Wait"]
    )
    assert len(reported["ranking"]) == 3
    assert asked(panel, "submit", earlier)[0]["context"]["options"] == [
        {"label": label, "text": text}
        for label, text in zip("ABC", OPTIONS["options"], strict=True)
    ]
    assert not asked(panel, "submit", "verdict")
    context = asked(panel, "judge", "verdict")[0]["context"]
    assert ("handoffs" in context, "options" in context) == (True, False)
    record = exported(run)
    assert verification.verify(record) == "consensus"
    record["task"]["options"].reverse()
    with pytest.raises(verification.Mismatch, match="options"):
        verification.verify(record)


def test_a_person_can_choose_an_option_that_the_last_ring_could_not(stack, panel, owner, client):
    split_in(panel, "verdict")
    rule(run := play(stack, task=OPTIONS), owner, "choose", position="B")
    assert report(drain(run))["steps"][-1]["solution"]["text"] == "Buy"
    assert "Buy" in client.get(f"/runs/{run}/").text
    assert verification.verify(exported(run)) == "rejection"


def test_runs_that_choose_different_options_contradict_with_no_call_to_the_gate(stack, panel):
    def judge(seat, request):
        higher = request["a"]["text"] > request["b"]["text"]
        return {"verdict": "a" if higher != (ring_of(request) == "clerks") else "b"}

    panel.on("judge", judge)
    facts, clerks = map(stack.team.called, ("facts", "clerks"))
    for other, verdict in (clerks, "contradictory"), (stack, "converged"):
        run = play(facts, task=OPTIONS, test=Plan(others=[other]))
        assert verification.verify(exported(run)) == run.result == verdict
    assert [each["statement"] for each in report(run)["conclusions"]] == ["Wait", "Wait"]
    assert not panel.asked("relate")


def test_long_texts_that_begin_alike_go_to_the_gate(ring, panel):
    panel.on("submit", lambda seat, _: {"text": "Well, " * 1000 + seat[0]})
    panel.on("relate", {"relation": "contradicts"})
    run = play(ring, test=Plan("2", alone=True))
    assert report(run)["conclusions"][0]["statement"].endswith("…")
    assert verification.verify(exported(run)) == "contradictory"


@pytest.mark.parametrize("name", ["stack", "cluster"])
def test_a_flow_under_way_at_the_upgrade_goes_on_under_rules_1(stack, panel, monkeypatch, name):
    run = under_rules_1(monkeypatch, lambda: start(stack.team.called(name)))
    assert run.children.count() == 1
    assert report(drain(run))["solution"]["text"] == "The verdict say 1"
    assert {each.rules for each in family.members(run)} == {1}
    assert not panel.asked("combine") + panel.asked("map")
    record = exported(run)
    assert CODE not in json.dumps(record)
    assert verification.verify(record) == "consensus"


@pytest.mark.parametrize("name", ["facts", "cluster"])
def test_a_run_of_rules_1_can_be_checked_under_todays_rules(stack, panel, monkeypatch, name):
    panel.on("relate", {"relation": "same"})
    first = drain(under_rules_1(monkeypatch, lambda: start(stack.team.called(name))))
    record = exported(drain(runs.recheck(first, Plan("2"))))
    assert [record["children"][key]["rules"] for key in ("run/1", "run/2")] == [1, 3]
    assert verification.verify(record) == "converged"


def test_a_ring_hands_its_open_challenges_on(stack, panel):
    def objecting(seat, request):
        objects = seat == "ann" and ring_of(request) == "facts"
        return higher_text(seat, request) | {"objection": "The date is wrong." * objects}

    panel.on("judge", objecting)
    run = play(stack)
    (handoff,) = asked(panel, "submit", "ideas")[0]["context"]["handoffs"]
    assert handoff["challenges"] == ["The date is wrong."]
    assert asked(panel, "review", "ideas")[0]["handoff"]["challenges"] == ["The date is wrong."]
    assert verification.verify(exported(run)) == "consensus"
