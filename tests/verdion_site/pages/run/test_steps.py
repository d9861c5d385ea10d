"""The page of a Ring's run, step by step."""

import pytest

from judging import tasks
from tests.support.driving import drain, play, start
from tests.support.panel import SEATS, agreeing, down, higher_text
from tests.support.visitors import flatten
from tournaments.actions import outcomes
from tournaments.actions.runs import cancel_run
from tournaments.models import Outcome, Showing
from tournaments.scheduler import queue

pytestmark = pytest.mark.usefixtures("owner")


def watch(client, run):
    """Yields the page before each call, and after the last."""
    while True:
        yield client.get(run.get_absolute_url())
        if not (lanes := list(queue.openings())):
            return
        tasks.work(lanes[0])


def challenge(panel, text, seats=("bob",)):
    def judge(seat, request):
        texts = {request[side]["text"][:6] for side in "ab"}
        if texts & {text}:
            return higher_text(seat, request) | {"same": False}
        return agreeing(seat, request) | {"objection": "No backup." * (seat in seats)}

    def revise(seat, request):
        wrote = {"action": "revise", "text": f"{text} by {seat}"}
        return wrote if "challenge" in request["context"] else {"action": "keep"}

    panel.agree()
    panel.on("judge", judge)
    panel.on("revise", revise)


def test_drafts_that_agree_go_through_four_steps_with_no_race(ring, panel, client):
    panel.agree()
    pages = list(watch(client, start(ring)))
    now = [name for page in pages for name, state in page.context["phases"] if state == "now"]
    assert [*dict.fromkeys(now)] == ["Draft", "Map", "Combine", "Test"]
    assert [state for _, state in pages[0].context["phases"]] == ["now", "ahead", "ahead", "ahead"]
    assert not any("The race" in page.text or 'class="bracket' in page.text for page in pages)
    testing = pages[-2].text
    assert "One camp" in testing and "Make a plan" in testing
    assert (testing.count("prefers the answer"), testing.count("has yet to vote")) == (3, 1)
    assert testing.index('id="combining"') < testing.index('id="round-1"')
    assert "Accepted by 4 of 4" in pages[-1].text


def test_a_contest_has_a_race_and_no_step_that_nobody_took(ring, client):
    shown = client.get(play(ring).get_absolute_url())
    assert shown.context["phases"] == [("Draft", "done"), ("Contest", "done")]
    assert shown.context["race_title"] == "The race to 2 wins"
    assert shown.context["race"][0]["pips"] == [True, True]


def test_a_cancelled_run_says_where_it_stopped(ring, client):
    cancel_run(run := start(ring))
    assert client.get(run.get_absolute_url()).context["phases"] == [("Draft", "stopped")]


@pytest.mark.parametrize("seats", [["bob"], SEATS[1:]])
@pytest.mark.parametrize(("text", "wins"), [("Plan -", False), ("Plan 9", True)])
def test_a_challenge_is_a_race_only_if_it_is_seconded(ring, panel, client, seats, text, wins):
    challenge(panel, text, seats)
    run = drain(start(ring))
    page = client.get(run.get_absolute_url())
    assert ("The race to" in page.text, "The answer stands" in page.text) == (wins, not wins)
    assert "No backup." in page.text
    for match in page.context["view"].matches():
        panel_ = flatten(client.get(f"/runs/{run}/matches/{match.id}/").text)
        assert f'id="match-{match.id}"' in page.text or match.kind == "test"
        objected = any(ballot.objection for ballot in match.ballots())
        assert ("Objection:</strong> <bdi>No backup." in panel_) == objected


def test_a_reserve_is_drawn_as_one_until_it_stands_in(ring, panel, client):
    def list_reserves(run):
        nodes = client.get(run.get_absolute_url()).context["nodes"]
        return [node.activity.seat for node in nodes if node.doing == "in reserve"]

    assert list_reserves(play(ring, depth="quick")) == ["dee"]
    panel.on("submit", down, seats=["ann"])
    assert list_reserves(play(ring, depth="quick")) == []


def test_the_track_record_learns_no_taste_from_a_test_or_a_challenge(ring, panel):
    challenge(panel, "Plan -")
    run = play(ring, depth="thorough")
    assert not Showing.objects.filter(own_votes__gt=0).exists()
    assert {each.heard for each in Showing.objects.all()} == {1}  # in the challenge's final
    outcomes.mark(run, None, run.outcome["result"]["winner"])
    ((votes,),) = [each.pairs.values() for each in Outcome.objects.all()]
    assert [*votes.values()] == [1, 1, 1, 1]
