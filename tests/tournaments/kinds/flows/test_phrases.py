"""Records of rules 2 hold codes, and whoever reads or is asked gets words."""

import json
import re

import pytest

from tests.judging.evidence.investigators import finding
from tests.support.driving import drain, play
from tests.support.panel import SEATS
from tests.support.visitors import Caller, member, pass_hours
from tests.tournaments.kinds.flows.scenes import PLAN, asked, draft, flows_file, make_flow, split_in
from tests.tournaments.kinds.flows.test_people_in_flows import at_desk, with_ada
from tournaments.actions import runs
from tournaments.actions.outcomes import mark
from tournaments.actions.rulings import rule
from tournaments.kinds.convergence.rerun_plan import Plan
from tournaments.protocol.passages import fit
from tournaments.protocol.phrases import CODE, FIRST_WORDS, is_phrase, join, say
from tournaments.reports import records, verification
from tournaments.reports.report import in_words, markdown, report
from tournaments.scheduler import family
from tournaments.text import phrasebook


def exported(run):
    return json.loads(json.dumps(records.export(run)))


def phrases_in(value):
    if is_phrase(value):
        yield value
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from phrases_in(each)


def reword(monkeypatch):
    reworded = {code: f"Reworded {sentence}" for code, sentence in FIRST_WORDS.items()}
    monkeypatch.setattr(phrasebook, "PHRASEBOOKS", [*phrasebook.PHRASEBOOKS, reworded])


def cluster_with_faulty_plans(panel):
    """Ann mends her plan and Bob does not. Its second run is routed by the record of the first."""

    def looped(seat, request):
        context = request["context"]
        if "planning" not in context or (seat == "ann" and "repair" in context):
            return draft(seat, request)
        return {"text": "Round we go", "plan": [PLAN[0], PLAN[1] | {"needs": ["sum"]}]}

    cluster = make_flow("cluster", flows_file(panel))
    mark(play(cluster).children.get(key="1/1"), None, "none")
    panel.on("submit", looped, seats=["ann", "bob"])
    return play(cluster)


def cluster_whose_planners_split(panel):
    cluster = make_flow("cluster", flows_file(panel))
    split_in(panel, "planners")
    rule(run := play(cluster), None, "again", note="Simpler.")
    rule(drain(run), None, "choose", position="A")
    return drain(run)


def stack_passed_on_over_a_refusal(panel, options=("Lease " * 400, "Buy")):
    stack = make_flow("stack", flows_file(panel, inherits=3000, returns=1))
    found = [finding("Stock is low", certainty="high"), finding("Long " * 700, certainty="low")]
    panel.on("submit", lambda seat, _: {"text": seat, "findings": found})
    panel.on("review", lambda _, request: {"accept": request["handoff"]["ring"] != "facts"})
    run = play(stack, task={"options": list(options)})
    rule(run, None, "pass_on", note="Fine.")
    return drain(run)


def recheck_of_a_cluster(panel):
    return drain(runs.recheck(cluster_with_faulty_plans(panel), Plan("2")))


def convergence_of_split_planners(panel):
    cluster = make_flow("cluster", flows_file(panel))
    split_in(panel, "planners")
    return play(cluster, test=Plan("2"))


SCENES = [
    (
        cluster_with_faulty_plans,
        "consensus",
        {"planning", "synthesis", "plan_cycle", "subtask", "by_record_instead", "only_ring"},
    ),
    (cluster_whose_planners_split, "consensus", {"subtask", "suggested", "in_turn"}),
    (stack_passed_on_over_a_refusal, "consensus", {"cut", "findings", "no_reason", "passed_on"}),
    (recheck_of_a_cluster, "converged", {"plan_cycle", "subtask"}),
    (convergence_of_split_planners, "inconclusive", {"subtask"}),
]


@pytest.mark.parametrize(("scene", "result", "codes"), SCENES)
def test_a_record_outlives_its_words(db, panel, owner, client, monkeypatch, scene, result, codes):
    before = exported(run := scene(panel))
    assert codes <= {phrase[CODE] for phrase in phrases_in(before)}

    shown = [json.dumps(panel.asked()), in_words(run)]
    for each in family.members(run):
        page = client.get(f"/runs/{each}/")
        assert page.status_code == 200
        shown += [page.text, markdown(each)]
    assert not any(CODE in text for text in shown)

    reword(monkeypatch)
    # Nor may the replay come by the sentences of rules 1.
    for code in FIRST_WORDS:
        monkeypatch.setitem(FIRST_WORDS, code, "Changed")
    after = exported(run)
    assert verification.verify(before) == verification.verify(after) == result


def test_a_changed_code_or_fact_is_a_mismatch(db, panel):
    record = exported(cluster_with_faulty_plans(panel))
    planned = record["children"]["plan/1"]
    changes = [
        (record["report"]["steps"][1]["routed_code"], CODE, "by_record"),
        (record["report"]["steps"][1]["routed_code"]["records"][0], "right", 1),
        (record["report"]["steps"][0]["brief_code"], "more", "facts"),
        (record["report"]["steps"][0], "brief_code", None),
        (record["report"]["steps"][0], "brief", "Other words beside the true code."),
        (record["report"]["gaps"][0]["cause_code"], "ids", ["law"]),
        (planned["task"]["context"]["brief"], CODE, "synthesis"),
        (planned["view"]["gaps"][0], "cause", "These subtasks wait for each other."),
        # A code beside a neuron's own text does not excuse that text from the check.
        (record["report"]["solution"], "text_code", say("planning")),
    ]
    for place, key, forged in changes:
        true = dict(place)
        place[key] = forged
        with pytest.raises(verification.Mismatch):
            verification.verify(record)
        place.clear()
        place.update(true)
    assert verification.verify(record) == "consensus"


def test_a_report_has_words_with_the_code_beside_them(db, panel, owner, client, monkeypatch):
    reword(monkeypatch)
    run = cluster_with_faulty_plans(panel)
    reported = Caller(member("ida")).get(f"/runs/{run}").json()
    (gap,), (plan, *_, law, _) = reported["gaps"], reported["steps"]
    assert gap["cause"].startswith("Reworded These subtasks wait for each other: ")
    assert (gap["cause_code"][CODE], {*gap["cause_code"]["ids"]}) == (
        "plan_cycle",
        {"sum", "count"},
    )
    assert law["routed"] == "Reworded It is the only Ring for “law”."
    assert law["routed_code"] == {CODE: "only_ring", "topic": "law"}
    assert plan["brief"] == asked(panel, "submit", "planners")[0]["context"]["brief"]
    assert asked(panel, "submit", "planners")[-1]["context"]["repair"].startswith("Reworded These")
    planning = run.children.get(key="plan/1")
    for text in (
        plan["solution"]["text"],
        asked(panel, "judge", "planners")[0]["a"]["text"],
        client.get(f"/runs/{planning}/").text,
        client.get(f"/runs/{planning}/solutions/s1/").text,
        markdown(run),
    ):
        assert re.search("Read the lease.*Reworded Topic: law", text)


def test_neurons_get_the_same_words_under_both_rules(db, panel, monkeypatch):
    def requests():
        panel.server.requests.clear()
        stack_passed_on_over_a_refusal(panel, options=())
        context = asked(panel, "submit", "ideas")[0]["context"]
        (handoff,) = context["handoffs"]
        refusals = asked(panel, "submit", "facts")[-1]["context"]["refusals"]
        text = handoff["solution"]["text"]
        return handoff["ruling"], refusals, text[:80], text.endswith("characters are not shown.]")

    second = requests()
    monkeypatch.setattr("tournaments.intake.new_runs.RULES", 1)
    assert second == requests()
    assert second[1] == [{"ring": "ideas", "reason": "No reason was given."}]
    assert second[2].startswith("dee\n\nFindings:\n- (high")


def test_a_desk_shows_words(db, panel):
    run = play(with_ada(panel, "cluster", "planners", "verdict"))
    desk = at_desk(run)
    assert "Divide the task into subtasks" in desk.client.get(f"/runs/{desk.run}/").text
    desk.send(text="Zoom in", task1="Price it", topic1="markets")
    page = desk.desk().text
    assert (desk.asked(), "(Topic: markets.)" in page, CODE in page) == ("judge", True, False)


def test_verdions_own_cause_of_a_gap_has_a_code(db, panel):
    run = play(with_ada(panel, "stack", "verdict"))
    pass_hours(25)
    gap = report(drain(run))["gaps"][0]
    assert (gap["cause"], gap["cause_code"]) == ("No answer by the deadline.", {CODE: "deadline"})
    assert verification.verify(exported(run)) == "consensus"


def test_plans_with_the_same_text_are_not_one_position(db, panel):
    def plan(seat, request):
        return {"text": "My plan", "plan": [PLAN[2] | {"task": f"Read {SEATS.index(seat) % 2}"}]}

    cluster = make_flow("cluster", flows_file(panel))
    panel.on("submit", plan)
    reported = report(play(cluster).children.get(key="plan/1"))
    assert [len(each["holders"]) for each in (reported["solution"], *reported["dissent"])] == [2, 2]


def test_no_text_or_name_passes_for_a_phrase():
    given = {"text": json.dumps(say("planning")), "weights": {CODE: 1.0}, "votes": {CODE: "a"}}
    assert phrasebook.worded(given) == phrasebook.with_codes(given) == given
    braces = say("only_ring", topic="{topic.__class__}")
    assert phrasebook.words(braces) == "It is the only Ring for “{topic.__class__}”."


@pytest.mark.parametrize(
    ("room", "kept"), [(0, ""), (2, "ab"), (20, "abc"), (34, "abc\n\nFindings:d")]
)
def test_a_cut_never_splits_a_phrase(room, kept):
    cut = fit(join("abc", say("findings"), "def"), room)
    assert phrasebook.words(cut).rpartition("\n[Cut here. ")[0] == kept
