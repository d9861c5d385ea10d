"""Deadlines, declining, and what the owner can do meanwhile."""

from html import unescape

import pytest

from rings.experts import remove_expert
from rings.models import Expert
from tests.driving import drain, play
from tests.panel import BEST, first_shown
from tests.visitors import Person, pass_hours, play_out, ring_with
from tournaments.people.awaited import roll_call
from tournaments.records import export, verify
from tournaments.reports import report
from tournaments.runs import pause_run, resume_run

pytestmark = pytest.mark.usefixtures("owner")
THREE = {"ada": {}, "ben": {}, "cai": {}}


@pytest.fixture
def ada(panel):
    return Person(play(ring_with(panel, {"ada": {"deadline_hours": 10}})), "ada")


def steer(client, run, seat, action):
    person = run.participants.get(seat=seat)
    shown = client.post(f"/runs/{run}/people/{person.pk}/", {action: ""}, follow=True).text
    drain(run)
    return unescape(shown)


def final_total(run):
    return run.rounds.first().record["stages"][-1][0]["tally"]["total"]


def test_an_expert_who_never_answers_is_absent_and_not_waited_for_again(ada):
    pass_hours(9.9)
    assert drain(ada.run).stage == "First drafts"
    pass_hours(0.2)
    told = report(run := drain(ada.run))
    assert (told["solution"]["text"], final_total(run)) == (BEST, 5000)
    assert {(gap["neuron"], gap["work"], gap["kind"]) for gap in told["gaps"]} == {
        ("ada", "submit", "absent"),
        ("ada", "judge", "absent"),
    }
    assert verify(export(run)) == "consensus"


def test_an_expert_who_declines_leaves_the_panel(ada, client):
    assert "You have declined" in ada.attend(reason="Not my field")
    told = report(ada.run)
    assert (told["solution"]["text"], told["gaps"], final_total(ada.run)) == (BEST, [], 4000)
    assert told["people"] == [{"seat": "ada", "guest": False, "attendance": "declined"}]
    assert "Not my field" in client.get(f"/runs/{ada.run}/").text
    assert verify(export(ada.run)) == "consensus"


def test_a_late_draft_is_handed_back_and_its_author_is_asked_again(ada):
    form = ada.form()
    pass_hours(11)
    shown = ada.send(form, text="An hour's work")
    assert "could not count" in shown and "An hour's work" in shown
    assert ada.asked() == "judge"
    assert report(play_out(ada.run, ada))["solution"]["text"] == BEST


def test_a_late_ballot_changes_nothing(panel):
    ada = Person(play(ring_with(panel, {"ada": {"submits": False}})), "ada")
    form = ada.form()
    pass_hours(25)
    before = export(drain(ada.run))
    shown = ada.send(form, verdict="neither", explanation="Both ignore the cost")
    assert "could not count" in shown and "Both ignore the cost" in shown
    assert export(ada.run) == before


def test_a_panel_with_too_few_present_pauses_and_goes_on_when_they_return(panel):
    run = play(ring_with(panel, THREE, programs=False))
    ada, ben = Person(run, "ada"), Person(run, "ben")
    form = ada.form()
    pass_hours(25)
    assert (drain(run).status, run.pause) == ("paused", "too_few")
    assert "Your solution is in" in ada.send(form, text="Plan 1")
    assert run.status == "paused"
    ben.attend(back="")
    assert run.status == "running"
    ben.send(text="Plan 2")
    assert report(play_out(run, ada, ben))["solution"]["author"] == "ben"


def test_the_owner_can_ask_the_absent_again(panel):
    run = play(ring_with(panel, THREE, programs=False))
    pass_hours(25)
    resume_run(run)
    assert [entry.owes for entry in roll_call(drain(run))] == ["1 first draft"] * 3


def test_one_judge_left_by_declines_decides_nothing(panel):
    run = play(ring_with(panel, THREE, programs=False))
    people = [Person(run, name) for name in THREE]
    for number, person in enumerate(people):
        person.send(text=f"Plan {number}")
    for person in people[1:]:
        person.attend()
    play_out(run, people[0])
    assert run.pause == "too_few" and "one opinion is no Consensus" in run.cause


def test_extending_moves_the_deadline(ada, client):
    pass_hours(9)
    assert "gave ada 10 hours more" in steer(client, ada.run, "ada", "extend")
    pass_hours(10.9)
    assert ada.asked() == "submit"
    pass_hours(0.2)
    assert ada.asked() is None


def test_no_deadline_passes_during_a_pause(ada):
    pause_run(ada.run)
    pass_hours(50)
    resume_run(ada.run)
    pass_hours(9)
    assert ada.asked() == "submit"


def test_going_on_without_someone_is_a_gap(ada, client):
    steer(client, ada.run, "ada", "go_on")
    assert (ada.run.result, final_total(ada.run)) == ("consensus", 5000)
    assert "already finished" in steer(client, ada.run, "ada", "go_on")


def test_the_run_cannot_go_on_without_too_many(panel, client):
    run = play(ring_with(panel, THREE, programs=False))
    steer(client, run, "ada", "go_on")
    assert "cannot go on without ben" in steer(client, run, "ben", "go_on")
    assert (run.status, list(run.without)) == ("running", ["ada"])
    steer(client, run, "ada", "call_back")
    assert run.without == {}


@pytest.mark.parametrize(("undecided", "matters"), [([], False), (["ann", "bob", "cy"], True)])
def test_the_owner_sees_whether_a_vote_could_still_matter(panel, client, undecided, matters):
    panel.on("judge", first_shown, seats=undecided)
    run = play(ring_with(panel, {"ada": {"submits": False}}))
    words = "could still change" if matters else "can no longer change"
    assert f"Their vote {words} the match" in client.get(f"/runs/{run}/").text


def test_removing_an_expert_never_makes_a_win_easier(ada):
    remove_expert(Expert.objects.get())
    assert (drain(ada.run).result, final_total(ada.run)) == ("consensus", 5000)
    assert ada.desk().url.startswith("/sign-in/")
    assert len(ada.run.ring.seating()) == 4
