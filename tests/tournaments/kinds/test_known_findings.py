"""A review beside known findings: those of an earlier review, or of an evaluation's list."""

import json

import pytest

from judging.uploads import read_tasks
from rings.errors import BadInput
from tests.support.driving import drain, play
from tests.support.reviewing import find, id_of, review, script
from tests.support.server import Reply
from tournaments.actions.triage import triage
from tournaments.kinds.evaluation import start_evaluation
from tournaments.reports import records, verification
from tournaments.reports.report import markdown, report

OLD = b"Rent is due weekly.\nThe landlord may enter at any time.\nPets cost 90 a month.\n"
NEW = OLD.replace(b"at any time", b"after notice") + b"The deposit is a year's rent.\n"
RENT = find("Weekly rent is a burden", "Rent is due weekly")
RENT_AGAIN = find("Paying each week is hard", "Rent is due weekly")
ENTRY = find("Entry needs no notice", "may enter at any time", "high")
PETS = find("The fee for pets is high", "Pets cost 90 a month")
DEPOSIT = find("The deposit is huge", "deposit is a year's rent")


def pool_by(*words):
    def pool(seat, request):
        listed = request["findings"]
        return {"groups": [[f["id"] for f in listed if w in f["statement"].lower()] for w in words]}

    return pool


def say_of_earlier(verdict):
    def examine(seat, request):
        said = [(f["id"], "holds" if f["citations"] else verdict) for f in request["findings"]]
        return {"verdicts": [{"id": id_, "verdict": each} for id_, each in said]}

    return examine


def verify(run):
    return verification.verify(json.loads(json.dumps(records.export(run))))


def list_states(run):
    return {each["statement"]: each["state"] for each in report(run)["since"]["earlier"]}


@pytest.fixture
def first(ring, panel):
    script(panel, ann=[RENT, ENTRY, PETS])
    run = review(ring, {"lease.txt": OLD})
    script(panel, bob=[RENT_AGAIN, DEPOSIT])
    panel.on("pool", pool_by("week"))
    return run


@pytest.mark.parametrize(
    ("verdict", "entry", "pets"),
    [
        ("wrong", "mended", "unsure"),
        ("unsure", "mended", "unsure"),
        ("minor", "unsure", "unsure"),
        ("holds", "still_there", "still_there"),
    ],
)
def test_a_finding_that_was_only_missed_is_never_mended(ring, panel, first, verdict, entry, pets):
    panel.on("examine", say_of_earlier(verdict))
    run = review(ring, {"lease v2.txt": NEW}, again=first)
    assert [*list_states(run).values()] == [entry, "still_there", pets]
    assert report(run)["since"]["new"] == [id_of(report(run), DEPOSIT)]
    assert "Since the last review" in markdown(run)
    assert verify(run) == "consensus"


def test_no_finder_sees_the_earlier_findings(ring, panel, first):
    before = len(panel.asked("submit"))
    review(ring, {"lease.txt": NEW}, again=first)
    assert PETS["statement"] not in json.dumps(panel.asked("submit")[before:])


def test_nothing_is_mended_or_new_if_no_neuron_compares(ring, panel, first):
    panel.on("pool", {"groups": [["e1", "e2", "e3", "f1", "f2"]]})
    panel.on("examine", say_of_earlier("wrong"))
    run = review(ring, {"lease.txt": NEW}, again=first)
    assert ({*list_states(run).values()}, report(run)["since"]["new"]) == ({"unsure"}, None)


def test_a_file_that_is_left_out_mends_nothing(ring, panel, first):
    panel.on("examine", say_of_earlier("wrong"))
    assert {*list_states(review(ring, {}, again=first)).values()} == {"unsure"}


DIFF = "--- a/{0}\n+++ b/{0}\n@@ -0,0 +1 @@\n+{1}\n"


@pytest.mark.parametrize(
    ("old", "quote", "new", "state"),
    [
        ("4.1 Rent is due weekly.", "4.1 Rent is due weekly", "5.1 RENT is due weekly.", "unsure"),
        ("4.1 Rent is due weekly.", "4.1 Rent is due weekly", "4.1 Rent is due monthly.", "mended"),
        (DIFF.format("a.py", "eval(x)"), "+eval(x)", DIFF.format("b.py", "pass"), "unsure"),
        (DIFF.format("a.py", "eval(x)"), "+eval(x)", DIFF.format("a.py", "int(x)"), "mended"),
    ],
)
def test_a_passage_that_only_moved_or_is_not_shown_is_not_mended(
    ring, panel, old, quote, new, state
):
    script(panel, ann=[find("It is a risk", quote)])
    first = review(ring, {"given": old.encode()})
    script(panel, ann=[])
    panel.on("examine", say_of_earlier("wrong"))
    assert list_states(review(ring, {"given": new.encode()}, again=first)) == {
        "It is a risk": state
    }


def test_an_unsure_finding_is_carried_on_and_a_dismissed_one_is_not(ring, panel, first):
    triage(first, None, id_of(report(first), RENT), "dismissed")
    panel.on("examine", say_of_earlier("wrong"))
    second = review(ring, {"lease.txt": NEW}, again=first)
    assert RENT["statement"] not in list_states(second)
    third = review(ring, {"lease.txt": NEW.replace(b"90", b"5")}, again=second)
    assert list_states(third)[PETS["statement"]] == "mended"
    assert ENTRY["statement"] not in list_states(third)


def test_only_a_review_is_compared(ring, panel):
    with pytest.raises(BadInput, match="not a Ring's finished review"):
        review(ring, again=play(ring))


def evaluate(ring, *expected):
    rows = [{"task": OLD.decode(), "expected_findings": each} for each in expected]
    content = "\n".join(map(json.dumps, rows)).encode()
    return drain(start_evaluation(ring, read_tasks(content), "leases.jsonl", seed=1))


def test_an_evaluation_gives_precision_and_recall_for_the_ring_and_each_seat(ring, panel):
    invented = find("No smoking is allowed", "smoking is banned")
    script(panel, ann=[RENT, ENTRY, invented], bob=[RENT], cy=[PETS])
    panel.on("pool", pool_by("week", "notice"))
    run = evaluate(ring, ["Rent falls due each week", "No notice of entry", "No end date"], [])
    rates = {
        each["name"]: [(each[rate]["hits"], each[rate]["of"]) for rate in ("precision", "recall")]
        for each in report(run)["contenders"]
    }
    assert rates == {
        "panel": [(2, 6), (2, 3)],
        "ann": [(2, 6), (2, 3)],
        "bob": [(1, 2), (1, 3)],
        "cy": [(0, 2), (0, 3)],
        "dee": [(0, 0), (0, 3)],
    }
    assert "Precision" in markdown(run)
    assert "No end date" not in json.dumps(panel.asked("submit") + panel.asked("examine"))
    assert verify(run) == "evaluation"
    record = json.loads(json.dumps(records.export(run)))
    record["rows"][0]["expected_findings"][2] = "Something else"
    with pytest.raises(verification.Mismatch):
        verification.verify(record)


def test_a_task_that_no_neuron_could_match_is_left_out_and_said_to_be(ring, panel):
    script(panel, ann=[RENT])
    panel.on("pool", Reply("", 501))
    reported = report(evaluate(ring, ["Rent falls due each week"]))
    assert reported["contenders"] == []
    assert "no neuron matched" in reported["summary"]


@pytest.mark.parametrize("expected", [[1, None], {"a": "b"}, [" "], '["open'])
def test_expected_findings_are_a_list_of_sentences(ring, expected):
    with pytest.raises(BadInput, match=r"Line 1.*expected_findings"):
        evaluate(ring, expected)
