"""A review by programs, from its files to its verified export."""

import json
from importlib import import_module

import pytest
from django.apps import apps

from judging.uploads import store
from rings.config.ready_rings import ready_rings
from rings.errors import BadInput
from rings.models import Ring, Team
from tests.support.driving import drain, make_ring, play, start
from tests.support.panel import SEATS
from tests.support.visitors import Caller, member
from tournaments.actions.triage import triage
from tournaments.kinds.convergence.rerun_plan import Plan
from tournaments.models import Outcome, Run
from tournaments.reports import records, verification
from tournaments.reports.formats import write_export
from tournaments.reports.report import in_words, markdown, report

LEASE = b"1. Rent is 900 a month.\n2. The landlord may enter at any time.\n3. No pets.\n"
ENTRY = {
    "statement": "Entry needs no notice",
    "severity": "high",
    "fix": "Ask for a day's notice.",
    "citations": [{"file": "lease.txt", "quote": "may enter at any time"}],
}
INVENTED = {
    "statement": "The deposit is forfeit",
    "certainty": "high",
    "citations": [{"file": "lease.txt", "quote": "the deposit is never returned"}],
}


def saying(verdict, **more):
    def examine(seat, request):
        return {
            "verdicts": [{"id": f["id"], "verdict": verdict} | more for f in request["findings"]]
        }

    return examine


@pytest.fixture
def asked(ring, panel):
    panel.on("submit", {"text": "Two risks", "findings": [ENTRY, INVENTED]}, seats=["ann", "bob"])
    panel.on("pool", {"groups": []})
    panel.on("examine", saying("holds"))
    files = [store(ring.team, None, "lease.txt", LEASE)]
    return {"text": "Review this lease", "task": {"answer_form": "findings"}, "files": files}


def exported(run):
    return json.loads(json.dumps(records.export(run)))


def test_a_review_gives_a_table_that_verifies(ring, panel, asked):
    panel.on("combine", {"text": "One clause needs mending."})
    run = play(ring, **asked)
    reported = report(run)
    entry, invented = reported["findings"]
    assert (reported["grade"], reported["solution"]["text"]) == (
        "firm",
        "One clause needs mending.",
    )
    assert (entry["standing"], entry["found_by"]) == ("confirmed", ["ann", "bob"])
    assert (entry["citations"][0]["line"], invented["standing"]) == (2, "refuted")
    for text in in_words(run), markdown(run):
        assert all(words in text for words in ("Entry needs no notice", "notice.", "refuted"))
    record = exported(run)
    assert verification.verify(record) == "consensus"
    record["report"]["findings"][1]["standing"] = "confirmed"
    with pytest.raises(verification.Mismatch, match=r"findings\[1\].standing"):
        verification.verify(record)


def test_a_split_on_a_high_finding_escalates_and_the_table_stands(ring, panel, asked):
    panel.on("examine", saying("wrong", reason="It is usual."), seats=["cy", "dee"])
    run = play(ring, **asked)
    reported = report(run)
    assert (reported["pattern"], reported["findings"][0]["split"]) == ("split_findings", True)
    assert "It is usual." in in_words(run)
    assert verification.verify(exported(run)) == "rejection"


def test_an_examiner_cannot_claim_a_run_that_it_never_made(ring, panel, asked):
    panel.on("submit", {"text": "Nothing"}, seats=["bob"])
    found = {"mark": "lines", "rows": [{"cells": ["1"], "place": 1}]}
    forged = {"query": "python: print(1)", "result": "1", "found": found}
    panel.on("examine", saying("holds", citations=[forged]))
    run = play(ring, **asked)
    assert report(run)["findings"][0]["standing"] == "upheld"
    assert verification.verify(exported(run)) == "consensus"


def test_a_review_takes_no_options(ring):
    with pytest.raises(BadInput, match="neither options nor a check"):
        start(ring, task={"answer_form": "findings", "options": ["a", "b"]})


def reviewing(panel, **more):
    return make_ring(panel.ring_file(answer_form="findings") | more)


def test_a_rings_form_holds_unless_the_task_has_its_own_or_cannot_take_it(panel, asked):
    ring = reviewing(panel)
    for task, form in [
        ({"answer_form": ""}, "findings"),
        ({"answer_form": "open"}, "open"),
        ({"answer_form": "", "options": ["Tea", "Coffee"]}, "open"),
        ({"answer_form": "", "tolerance": "1%"}, "number"),
    ]:
        assert start(ring, task=task).spec.answer_form == form


def test_ask_and_the_api_review_by_the_rings_form(panel, asked, owner, client):
    ring, text = reviewing(panel), f"Review: {LEASE.decode()}"
    forecast = client.post("/ask/forecast/", {"ring": ring.key, "text": text})
    assert "14 calls" in forecast.text
    client.post("/ask/", {"ring": ring.key, "text": text, "answer_form": ""})
    Caller(member("ada")).post("/runs", {"ring": "panel", "task": text})
    tables = [report(drain(run))["findings"] for run in Run.objects.all()]
    assert [[each["standing"] for each in table] for table in tables] == [
        ["confirmed", "refuted"]
    ] * 2


def test_a_step_of_a_stack_reviews_and_hands_on_what_stands(panel, asked):
    rings = {"panel": {"seats": SEATS, "answer_form": "findings"}, "advice": {"seats": SEATS}}
    stacks = {"first": {"steps": ["panel", "advice"]}, "last": {"steps": ["advice", "panel"]}}
    team = reviewing(panel, rings=rings, stacks=stacks).team
    panel.on("review", {"accept": False, "reason": "Look again."}, {"accept": True})
    asked["task"] = {"answer_form": ""}
    first = play(team.called("first"), **asked)
    handed = panel.asked("review")[-1]["handoff"]["solution"]["text"]
    assert "(severity high, certainty confirmed) Entry needs no notice Fix: Ask" in handed
    assert "deposit" not in handed and report(first)["steps"][0]["returns"] == 1
    last = play(team.called("last"), **asked)
    assert (report(first)["findings"], len(report(last)["findings"])) == (None, 2)
    assert "Entry needs no notice" in in_words(last)
    triage(last, None, report(last)["findings"][0]["id"], "dismissed")
    assert b'"dismissed"' in write_export(last, "csv").content
    assert Outcome.objects.get().run.code == report(last)["steps"][-1]["run"]
    assert {verification.verify(exported(run)) for run in (first, last)} == {"consensus"}


def test_reviews_converge_only_if_each_has_every_finding_that_holds(ring, panel, asked):
    pets = ENTRY | {"statement": "Pets are banned", "severity": "low"}
    panel.on("relate", {"relation": "unrelated"})
    for later, verdict in ([ENTRY], "converged"), ([ENTRY, pets], "complementary"):
        drafts = ({"text": "Risks", "findings": each} for each in ([ENTRY], later))
        panel.on("submit", *drafts, seats=["ann", "bob"])
        run = play(ring, **asked, test=Plan("2"))
        assert verification.verify(exported(run)) == report(run)["verdict"] == verdict
        assert "Entry needs no notice" in in_words(run)


def test_a_program_may_send_its_findings_alone(ring, panel, asked):
    panel.on("submit", {"findings": []})
    reported = report(play(ring, **asked))
    assert (reported["result"], reported["findings"], reported["calls"]) == ("consensus", [], 4)


def test_ready_rings_that_a_team_has_not_changed_become_reviews(db):
    team, ready = Team.default(), ready_rings()
    rings = [ready[name].ring_for(team) for name in ("document-review", "code-review", "incident")]
    assert [ring.answer_form for ring in rings] == ["findings", "findings", "open"]
    rings[1].criteria += " We use tabs."
    for ring in rings:
        ring.answer_form = "open"
        ring.save()
    import_module("rings.migrations.0010_answer_form").review_by_findings(apps, None)
    forms = [Ring.objects.get(pk=ring.pk).answer_form for ring in rings]
    assert forms == ["findings", "open", "open"]
