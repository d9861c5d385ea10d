import json
import re

import pytest

from rings.config import ring_file
from rings.config.clones import proposal_stack
from rings.errors import BadInput, Conflict
from rings.models import Team
from tests.support.driving import drain, play, start
from tests.support.panel import BEST, down
from tests.support.server import Reply
from tests.support.visitors import Caller, member
from tests.support.waiting import wait_until
from tests.tournaments.kinds.flows.scenes import (
    asked,
    flows_file,
    make_flow,
    refuses_first_facts,
    split_in,
)
from tournaments.actions import runs
from tournaments.actions.deletion import delete_run
from tournaments.actions.outcomes import mark
from tournaments.actions.rulings import rule
from tournaments.actions.share_links import share_run
from tournaments.intake.follow_ups import earlier_result
from tournaments.models import Outcome, Run, Task
from tournaments.reports import records, verification
from tournaments.reports.report import markdown, report


@pytest.fixture
def stack(db, panel):
    return make_flow("stack", flows_file(panel))


def exported(run):
    return json.loads(json.dumps(records.export(run)))


def test_each_ring_gets_the_users_task_its_brief_and_the_framed_result_before_it(stack, panel):
    run = play(stack, task={"answer_form": "text"})
    reported = report(run)
    assert (reported["result"], reported["solution"]["text"]) == ("consensus", "The verdict say 1")
    assert run.calls == len(panel.asked()) == sum(child.calls for child in run.children.all())
    first, second, third = (
        asked(panel, "submit", ring)[0] for ring in ("facts", "ideas", "verdict")
    )
    assert [r["task"]["answer_form"] for r in (first, second, third)] == ["open", "open", "text"]
    assert (second["task"]["text"], second["context"]["brief"]) == ("Which plan?", "Do the ideas")
    (handoff,) = second["context"]["handoffs"]
    assert (handoff["framing"], handoff["solution"]["text"]) == (
        "Mind the dissent.",
        "The facts say 1",
    )
    assert [each["text"] for each in handoff["dissent"]] == ["The facts say 0"]
    assert "facts say" not in str(third)
    (framing,) = asked(panel, "frame", "facts")
    assert framing in panel.asked(seat=reported["steps"][0]["solution"]["author"])
    assert framing["context"]["next"] == {
        "ring": "ideas",
        "purpose": "ideas",
        "brief": "Do the ideas",
    }
    assert earlier_result(run)["solution"]["text"] == "The verdict say 1"


def test_a_refusal_goes_back_with_reasons_and_the_earlier_solution_in_the_field(stack, panel):
    panel.on("review", refuses_first_facts)
    run = play(stack)
    assert (run.result, report(run)["steps"][0]["returns"]) == ("consensus", 1)
    again = asked(panel, "submit", "facts")[-1]["context"]
    assert again["refusals"] == [{"ring": "ideas", "reason": "The figures are last year's."}]
    assert asked(panel, "submit", "ideas")[0]["context"]["handoffs"][0]["solution"][
        "text"
    ].endswith("2")
    assert "refuses: The figures" in markdown(run)

    record = exported(run)
    assert verification.verify(record) == "consensus"
    record["children"]["2/1"]["task"]["context"]["handoffs"][0]["framing"] = "Forged"
    with pytest.raises(verification.Mismatch, match="handoffs"):
        verification.verify(record)


def test_the_earlier_solution_can_win_though_nobody_writes_it_again(stack, panel):
    panel.on(
        "submit", lambda seat, r: {"text": f"{'A' if 'refusals' in r['context'] else 'Z'} {seat}"}
    )
    panel.on("review", {"accept": False}, {"accept": True})
    first = report(play(stack))["steps"][0]
    assert (first["returns"], first["solution"]["text"], first["solution"]["holders"]) == (
        1,
        "Z dee",
        [],
    )


@pytest.mark.parametrize(
    ("reviews", "result"),
    [
        (["no", "no", "yes", "yes"], "consensus"),
        (["no", "no", "yes", "501"], "refusal"),
        (["no", "no", "yes", "garbled"], "consensus"),
        (["501"] * 4, "consensus"),
    ],
)
def test_more_than_half_of_the_weight_has_to_refuse(db, panel, reviews, result):
    stack = make_flow("stack", flows_file(panel, returns=0))
    ways = {"no": {"accept": False}, "yes": {"accept": True}, "501": Reply("", 501), "garbled": {}}
    for seat, way in zip(["ann", "bob", "cy", "dee"], reviews, strict=True):
        panel.on("review", Reply(ways[way]) if way == "garbled" else ways[way], seats=[seat])
    panel.on("frame", Reply("", 501))
    reported = report(play(stack))
    assert (reported["result"], bool(reported["gaps"])) == (result, "garbled" in reviews)


def test_after_two_returns_the_owner_rules_and_the_flow_goes_on_marked_as_theirs(stack, panel):
    panel.on("review", lambda _, r: {"accept": r["handoff"]["ring"] != "facts", "reason": "Thin."})
    ida = member("ida")
    run = play(stack, owner=ida.user)
    assert (run.result, report(run)["solution"]) == ("refusal", None)
    assert (len(asked(panel, "submit", "facts")), asked(panel, "submit", "ideas")) == (12, [])
    assert verification.verify(exported(run)) == "refusal"
    assert ida.get("/").context["needs"] == [run]
    link = share_run(run, ida.user)
    assert "The case of ideas" in ida.get(link).text

    empty = ida.post(f"/runs/{run}/rule/", {"step": "1/3", "way": "again"})
    assert "Say what the Ring should do" in empty.text
    ida.post(f"/runs/{run}/rule/", {"step": "1/3", "way": "again", "note": "Cite sources."})
    assert ida.get(link).status_code == 404
    assert drain(run).result == "refusal"
    assert asked(panel, "submit", "facts")[-1]["context"]["clarifications"] == ["Cite sources."]
    stale = ida.post(
        f"/runs/{run}/rule/", {"step": "1/3", "way": "pass_on", "note": "Too late"}
    ).text
    assert "already have ruled" in stale
    assert "Too late" in stale
    with pytest.raises(Conflict, match="Waiting now: step 1"):
        rule(run, None, "pass_on", step="9")
    assert "of its judges' total weight of 4" in markdown(run)

    assert (
        Caller(ida).post(f"/runs/{run}/rule", {"way": "pass_on", "note": "Fine."}).status_code
        == 200
    )
    reported = report(drain(run))
    assert reported["result"] == "consensus"
    assert "It rests on a person's ruling at facts." in reported["summary"]
    ruling = asked(panel, "submit", "ideas")[0]["context"]["handoffs"][0]["ruling"]
    assert asked(panel, "submit", "verdict")[0]["context"]["ruled"] == ["facts"]
    assert ruling == "A person passed this on over a Refusal. Fine."
    assert verification.verify(exported(run)) == "consensus"


def test_a_rejection_goes_up_to_be_reframed_once(stack, panel):
    panel.on("frame", lambda _, r: {"text": "Clearer" if "rejection" in r["context"] else "Vague"})
    split_in(panel, "ideas", unless=lambda request: "Clearer" in str(request))
    assert play(stack).result == "consensus"
    assert len(asked(panel, "submit", "ideas")) == 8

    panel.server.requests.clear()
    split_in(panel, "ideas")
    run = play(stack)
    assert (run.result, report(run)["pattern"]) == ("rejection", "order_flips")
    assert (len(asked(panel, "submit", "ideas")), len(asked(panel, "frame", "facts"))) == (8, 2)
    assert not asked(panel, "review", "verdict")
    with pytest.raises(BadInput, match="Choose one of the positions"):
        rule(run, None, "pass_on")
    rule(run, None, "choose", position="A")
    assert drain(run).result == "consensus"
    for label in "B", "":
        mark(run.children.get(key="2/2"), None, label)
    assert Outcome.objects.get().position == "A"
    assert Outcome.objects.get().ring.name == "ideas"


def test_a_choice_at_the_last_step_is_never_a_consensus(stack, panel, owner, client):
    split_in(panel, "verdict")
    rule(run := play(stack), owner, "choose", position="B")
    reported = report(drain(run))
    assert (reported["result"], reported["solution"], reported["settlement"]["position"]) == (
        "rejection",
        None,
        "B",
    )
    assert "not a Consensus" in client.get(f"/runs/{run}/").text
    assert not client.get("/").context["needs"]
    assert verification.verify(exported(run)) == "rejection"


def test_what_a_ring_inherits_is_bounded_and_a_cut_is_shown(db, panel, owner, client):
    stack = make_flow("stack", flows_file(panel, inherits=3000))
    panel.on("submit", lambda seat, _: {"text": f"{seat} " * 5000})
    run = play(stack)
    (handoff,) = asked(panel, "submit", "verdict")[0]["context"]["handoffs"]
    assert len(json.dumps(handoff)) < 3600
    assert handoff["cut"]
    assert handoff["solution"]["text"].endswith("more characters are not shown.]")
    assert len(report(run)["solution"]["text"]) == 19_999
    assert "was cut to fit" in client.get(f"/runs/{run}/").text


def test_budget_pause_and_cancel_are_the_whole_flows(stack, panel, owner, client):
    run = play(stack, budget_calls=20)
    assert (run.pause, run.calls) == ("budget", 20)
    panel.on("review", down, seats=["cy"])
    client.post(f"/runs/{run.children.last()}/steer/", {"budget_calls": 500})
    assert "cy failed" in drain(run).cause
    assert "Go on without cy" in client.get(f"/runs/{run}/").text
    runs.resume_run(run, without=["cy"])
    assert drain(run).result == "consensus"
    assert {gap["neuron"] for gap in report(run)["gaps"]} == {"cy"}
    with pytest.raises(BadInput, match="part of a larger run"):
        delete_run(run.children.first())
    delete_run(run)
    assert (Run.objects.count(), Task.objects.count()) == (0, 0)

    runs.cancel_run(run := start(stack))
    assert set(Run.objects.values_list("status", flat=True)) == {"cancelled"}
    assert client.get(f"/runs/{drain(run)}/").status_code == 200


def test_the_ready_stack_runs_from_the_ask_page(ring, panel, owner, client):
    stack = proposal_stack(ring)
    given = {"ring": stack.key, "text": "Expand?", "answer_form": "open"}
    alone, three = (
        client.post("/ask/forecast/", given | {"ring": each.key}).context["estimate"].agreeing.calls
        for each in (ring, stack)
    )
    # Each hand-off is a framing and four reviews.
    assert 3 * alone + 2 * 5 - three in (-1, 0, 1)
    client.post("/ask/", given)
    assert report(drain(Run.objects.first()))["solution"]["text"] == BEST
    assert Caller(member("ida")).get("/rings").json()["flows"][0]["rings"][1] == "panel synthesis"


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"stacks": {"s": {"steps": ["facts"]}}}, "2 to 12 steps"),
        ({"stacks": {"s": {"steps": ["facts", "nope"]}}}, r"steps\[1\].ring: There is no ring"),
        ({"stacks": {"facts": {"steps": ["facts"] * 2}}}, "already has this name"),
        ({"stacks": {"cluster": {"steps": ["facts"] * 2}}}, "already has this name"),
        ({"clusters": {"c": {"synthesis": "facts", "members": []}}}, "c.planner"),
        (
            {"clusters": {"c": {"planner": "facts", "synthesis": "facts", "members": ["facts"]}}},
            "topics",
        ),
    ],
)
def test_a_wrong_flow_in_a_ring_file_names_the_cause(stack, more, message):
    with pytest.raises(BadInput, match=message):
        ring_file.apply(Team.default(), more)


def test_the_commands_and_a_crash(verdion, panel):
    verdion.apply(flows_file(panel, returns=0))
    panel.on("review", refuses_first_facts)
    reviewing, asking = panel.hold("review"), verdion.start("ask", "stack", "Which plan?")
    wait_until(lambda: panel.asked("review"))
    asking.kill()
    reviewing.set()
    stopped = verdion.run("resume", expect=3).stdout
    assert len(asked(panel, "submit", "facts")) == 4
    run = re.search(r"verdion rule (\w+) --step 1 --pass-on", stopped)[1]
    assert verdion.report("rule", run, "--pass-on")["solution"]["text"] == "The verdict say 1"


def test_work_that_a_person_sent_back_is_marked_as_such_from_then_on(stack, panel):
    panel.on("review", lambda _, r: {"accept": r["handoff"]["ring"] != "facts", "reason": "Thin."})
    ida = member("ida")
    run = play(stack, owner=ida.user)
    panel.on("review", {"accept": True})
    ida.post(f"/runs/{run}/rule/", {"step": "1/3", "way": "again", "note": "Cite sources."})
    assert "A person sent the work of facts back" in report(drain(run))["summary"]
    told = asked(panel, "submit", "verdict")[0]["context"]["sent_back"]
    assert told == [{"ring": "facts", "note": "Cite sources."}]
    assert "Ida sent it back." in markdown(run)
    assert verification.verify(exported(run)) == "consensus"
