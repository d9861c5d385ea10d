"""A review by programs, from its files to its verified export."""

import json

import pytest

from judging.uploads import store
from rings.errors import BadInput
from tests.support.driving import play, start
from tournaments.reports import records, verification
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
        assert all(words in text for words in ("Entry needs no notice", "1 refuted"))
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
    assert "split" in in_words(run)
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
