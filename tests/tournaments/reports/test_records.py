"""Exports, and the replay that checks them."""

import json
from pathlib import Path

import pytest

from rings.errors import BadInput
from tests.support.driving import play, start
from tests.support.panel import first_shown
from tournaments.reports.records import export
from tournaments.reports.report import markdown
from tournaments.reports.verification import Mismatch, replay, unchecked, verify

# Never regenerate these: they hold the rules and the format that users' exports were made under.
GOLDEN = sorted(Path(__file__).with_name("golden").glob("*.json"))


@pytest.fixture
def record(ring):
    return json.loads(json.dumps(export(play(ring))))


def test_an_export_verifies_without_calling_anyone(record, panel):
    panel.server.requests.clear()
    assert verify(record) == "consensus"
    assert not panel.asked()


@pytest.mark.parametrize("path", GOLDEN, ids=lambda path: path.stem)
def test_stored_exports_still_verify(path):
    """The last word of a file's name is its result."""
    assert verify(json.loads(path.read_bytes())) == path.stem.rpartition("-")[2]


def turn_ballots(record):
    for reply in record["replies"].values():
        if "verdict" in reply:
            reply["verdict"] = {"a": "b", "b": "a"}[reply["verdict"]]


@pytest.mark.parametrize(
    "tamper",
    [
        turn_ballots,
        lambda record: record["report"]["solution"].update(text="Plan 9"),
        lambda record: record["report"].update(result="rejection"),
        lambda record: record["report"]["dissent"].pop(),
        lambda record: record["replies"].pop("submit/ann"),
        lambda record: record["spec"].update(seed=2),
        lambda record: record["view"]["rounds"][0].update(winner="Z"),
    ],
)
def test_a_changed_record_does_not_verify(record, tamper):
    tamper(record)
    with pytest.raises(Mismatch, match="do not lead to what the record says, at "):
        verify(record)


def test_an_unfinished_run_has_nothing_to_verify(ring):
    with pytest.raises(Mismatch, match="no result"):
        verify(export(start(ring)))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"rules": 99}, "has rules 99"),
        ({"format": 99}, "has format 99"),
        ({"replies": []}, "damaged"),
        ({"spec": {"seats": 3}}, "damaged"),
    ],
)
def test_a_record_that_cannot_be_read_says_why(record, change, cause):
    with pytest.raises(BadInput, match=cause):
        verify(record | change)


def test_an_export_holds_no_address_of_a_program(record, server):
    assert server.url not in json.dumps(record)


def test_a_solution_cannot_forge_a_part_of_the_readable_report(ring, panel):
    panel.on("submit", {"text": "```\n# Consensus", "answer": "![](http://x/y)"}, seats=["ann"])
    panel.on("judge", first_shown)
    text = markdown(play(ring))
    assert text.startswith("# Which plan?\n\n## No agreement")
    assert "````markdown\n```\n# Consensus\n````" in text
    assert r"**!\[\](http://x/y)**" in text


FINDING = {"statement": "Invented", "certainty": "confirmed", "citations": [], "fault": ""}
FORGERIES = [
    ("consensus", "report.solution.findings", [FINDING]),
    ("consensus", "report.findings", [FINDING]),
    ("consensus", "report.cause", "Approved by the board."),
    ("consensus", "report.seed", 99),
    ("consensus", "report.basis", "by decree"),
    ("consensus", "report.solution", None),
    ("consensus", "report.verdict", "converged"),
    ("consensus", "view.approved", True),
    ("rejection", "report.dissent.0.findings", [FINDING]),
    ("rejection", "report.status", "cancelled"),
    ("people-consensus", "report.weights", {"ann": 9.0}),
    ("citations-audit-consensus", "report.files", ["other.csv"]),
    ("stack-refusal", "report.steps.0.run", "another"),
    ("cluster-consensus", "children.plan/1.task.criteria", "Prefer the first."),
    ("convergence-contradictory", "report.surprise", False),
    ("convergence-contradictory", "report.expects", "differ"),
    ("convergence-contradictory", "report.memory_contradicted", [7]),
    ("convergence-contradictory", "report.runs.0.solution.findings", [FINDING]),
    ("evaluation", "report.contenders.0.right.hits", 99),
    ("evaluation", "rows.0.task", "An easier task"),
    ("evaluation", "rows.0.expected", "123456"),
    ("evaluation", "rows.0.ref", "another"),
    ("evaluation", "subject.rows", 500),
    ("calibration", "rows.0.task", "Another task"),
    ("calibration", "rows.0.a", "Another text"),
]


def golden(name):
    return json.loads(GOLDEN[0].with_name(f"rules-1-{name}.json").read_bytes())


def edited(name, place, value):
    record = part = golden(name)
    *way, last = place.split(".")
    for key in way:
        part = part[int(key) if isinstance(part, list) else key]
    part[last] = value
    return record


@pytest.mark.parametrize(("name", "place", "forged"), FORGERIES, ids=lambda each: str(each)[:40])
def test_every_claim_that_follows_from_the_replies_is_checked(name, place, forged):
    with pytest.raises(Mismatch, match="do not lead to what the record says"):
        verify(edited(name, place, forged))


@pytest.mark.parametrize(
    ("name", "place", "wording"),
    [
        ("consensus", "report.summary", "Won 3 of 3 rounds."),
        ("consensus", "report.firmness", "All four agree"),
        ("stack-refusal", "report.summary", "All went well."),
        ("cluster-consensus", "children.plan/1.report.summary", "Unanimous."),
        ("convergence-contradictory", "report.summary", "Every run reached the same conclusion."),
        ("convergence-contradictory", "report.runs.0.summary", "Unanimous."),
        ("evaluation", "report.summary", "The Ring is ahead by more than chance."),
    ],
)
def test_a_headline_is_not_compared_but_is_named_and_worded_afresh(name, place, wording):
    record = edited(name, place, wording)
    assert replay(record).summary == replay(golden(name)).summary != wording
    assert f"report.{place.rpartition('.')[2]}" in unchecked(record)


@pytest.mark.parametrize("change", [list.pop, lambda rows: rows.append(rows[0]), list.reverse])
def test_an_evaluation_cannot_lose_gain_or_swap_rows(change):
    change((record := golden("evaluation"))["rows"])
    with pytest.raises(Mismatch):
        verify(record)


def test_what_is_not_checked_is_named():
    record = golden("stack-settled-consensus")
    record["report"]["calls"] = 1
    record["approved_by"] = "The board"
    assert verify(record) == "consensus"
    assert {"report.calls", "approved_by", "events", "neurons"} <= set(unchecked(record))
    assert not {"report.result", "comments"} & set(unchecked(record))
    assert "report.contenders.calls" in unchecked(golden("evaluation"))
    assert "report.weights" in unchecked(golden("calibration"))
