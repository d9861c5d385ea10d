"""The three ways forward from a Rejection."""

import pytest

from rings.errors import BadInput
from tests.support.driving import drain, make_ring, play
from tests.support.panel import SEATS, first_shown
from tournaments.actions import settlements
from tournaments.models import Run
from tournaments.reports.report import markdown, report


@pytest.fixture
def rejected(ring, panel):
    panel.on("judge", first_shown)
    run = play(ring)
    panel.mend()
    panel.server.requests.clear()
    return run


def test_a_choice_is_recorded_as_the_persons_and_never_as_consensus(rejected, owner):
    settlements.choose_position(rejected, owner, "B", "Cheapest")
    reported = report(rejected)
    assert (reported["result"], reported["solution"]) == ("rejection", None)
    assert reported["settlement"] == {
        "way": "chosen",
        "position": "B",
        "note": "Cheapest",
        "by": "Owner",
        "tiebreak": None,
        "next_run": None,
    }
    assert "Owner chose position B, which is not a Consensus" in markdown(rejected)


def test_a_rerun_carries_the_clarification_and_only_submitters_see_the_positions(rejected, panel):
    following = drain(settlements.rerun(rejected, None, "Combine A with B."))
    assert (following.result, following.task.text) == ("consensus", rejected.task.text)
    for request in panel.asked():
        assert request["context"]["clarifications"] == ["Combine A with B."]
        shown = request["context"].get("earlier_positions", [])
        assert len(shown) == (4 if request["kind"] == "submit" else 0)


def test_another_ring_takes_the_task_over(rejected):
    other = make_ring({"rings": {"other": {"seats": SEATS[:3]}}})
    following = drain(settlements.pass_to_ring(rejected, None, other))
    assert (following.ring, following.result) == (other, "consensus")
    assert report(rejected)["settlement"]["next_run"] == following.code


def test_what_a_later_run_inherits_is_bounded(ring, panel):
    panel.on("submit", lambda seat, _: {"text": seat * 20_000})
    panel.on("judge", first_shown)
    following = settlements.rerun(play(ring), None, "Shorter.")
    texts = [position["text"] for position in following.task.context["earlier_positions"]]
    kept, marks = zip(*(text.split("\n[Cut here. ") for text in texts), strict=True)
    assert sum(map(len, kept)) == 24_000 and all("are not shown" in mark for mark in marks)


def test_a_run_is_settled_once(rejected):
    settlements.choose_position(rejected, None, "A")
    with pytest.raises(BadInput, match="already settled"):
        settlements.rerun(rejected, None, "Again")
    assert Run.objects.count() == 1


def test_a_consensus_cannot_be_overruled(ring):
    with pytest.raises(BadInput, match="Only a run that ended in Rejection"):
        settlements.choose_position(play(ring), None, "A")
