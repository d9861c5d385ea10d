"""Exports, and the replay that checks them."""

import json
from pathlib import Path

import pytest

from rings.errors import BadInput
from tests.support.driving import play, start
from tests.support.panel import first_shown
from tournaments.reports.records import Mismatch, export, verify
from tournaments.reports.report import markdown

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
    assert text.startswith("# Rejection. No agreement")
    assert "````markdown\n```\n# Consensus\n````" in text
    assert r"**!\[\](http://x/y)**" in text
