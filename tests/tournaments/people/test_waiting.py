"""Deadlines, declining, and what the owner can do meanwhile."""

import random
from contextlib import suppress
from html import unescape

import pytest

from rings.errors import BadInput
from rings.experts import Invitee, remove_expert
from rings.models import Expert
from tests.support.driving import drain, play
from tests.support.panel import BEST, first_shown
from tests.support.visitors import Person, flatten, member, pass_hours, play_out, ring_with
from tournaments.actions.runs import pause_run, resume_run
from tournaments.people import attendance
from tournaments.people.awaited import roll_call
from tournaments.protocol.replies import Ballot, Draft, Revision
from tournaments.reports.records import export
from tournaments.reports.report import report
from tournaments.reports.verification import verify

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
    reported = report(run := drain(ada.run))
    assert (reported["solution"]["text"], final_total(run)) == (BEST, 5000)
    assert {(gap["neuron"], gap["work"], gap["kind"]) for gap in reported["gaps"]} == {
        ("ada", "submit", "absent"),
        ("ada", "judge", "absent"),
    }
    assert verify(export(run)) == "consensus"


def test_an_expert_who_declines_leaves_the_panel(ada, client):
    assert "You have declined" in ada.attend(reason="Not my field")
    reported = report(ada.run)
    assert (reported["solution"]["text"], reported["gaps"], final_total(ada.run)) == (
        BEST,
        [],
        4000,
    )
    assert reported["people"] == [{"seat": "ada", "guest": False, "attendance": "declined"}]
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
    assert "gave ada 10 hours more" in flatten(steer(client, ada.run, "ada", "extend"))
    pass_hours(10.9)
    assert ada.asked() == "submit"
    pass_hours(0.2)
    assert ada.asked() is None


@pytest.mark.parametrize("hours", [7.9, 50])
def test_a_pause_stops_the_clock(ada, hours):
    pass_hours(2)
    pause_run(ada.run)
    pass_hours(hours)
    resume_run(ada.run)
    pass_hours(7.9)
    assert ada.asked() == "submit"
    pass_hours(0.2)
    assert ada.asked() is None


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


def test_a_draft_that_is_in_counts_though_its_author_has_left(panel):
    judges = {name: {"submits": False} for name in ("dan", "eve")}
    run = play(ring_with(panel, THREE | judges, programs=False))
    ada, ben, cai = (Person(run, name) for name in THREE)
    ada.send(text="Plan 1")
    ada.attend()
    ben.send(text="Plan 2")
    cai.attend()
    assert (run.status, run.stage) == ("running", "Round 1: final")


def test_absence_pauses_however_often_it_is_tried_and_never_ends_in_rejection(panel):
    run = play(ring_with(panel, THREE | {"ben": {"deadline_hours": 48}}, programs=False))
    Person(run, "cai").send(text="Plan 3")
    for _ in range(2):
        pass_hours(25)
        pass_hours(25)
        assert drain(run).pause == "too_few"
        assert "It is not too late" in Person(run, "ada").desk().text
        resume_run(run)


def test_a_late_draft_counts_while_others_are_still_writing(panel, client):
    run = play(ring_with(panel, {"ada": {"deadline_hours": 1}, "ben": {}, "cai": {}}))
    ada, ben, cai = (Person(run, name) for name in THREE)
    form = ada.form()
    pass_hours(2)
    steer(client, run, "cai", "go_on")
    assert "Your solution is in" in ada.send(form, text="Plan 9")
    steer(client, run, "cai", "call_back")
    assert cai.asked() == "submit"
    cai.attend()
    ben.send(text="Plan 8")
    reported = report(play_out(run, ada, ben))
    assert (reported["solution"]["author"], reported["gaps"]) == ("ada", [])


def test_a_member_withdraws_a_guest_whose_address_they_mistyped(ring, mail):
    asker = member("asker")
    run = play(ring, owner=asker.user, guests=[Invitee("stranger@example.com")])
    stranger = Person(run, "stranger")
    mail.collect()
    steer(asker, run, "stranger", "withdraw")
    assert (run.result, final_total(run), mail.collect()) == ("consensus", 5000, [])
    assert stranger.client.get(f"/runs/{run}/").status_code == 404


@pytest.mark.parametrize("seed", range(12))
def test_whatever_people_do_the_run_never_sticks_and_its_record_verifies(panel, owner, seed):
    chance, names = random.Random(seed), ["ada", "ben", "cai", "dan"]
    seats = {name: {"deadline_hours": chance.choice([5, 30])} for name in names}
    run = play(ring_with(panel, seats, programs=seed % 3 == 0), seed=seed)

    def answer(person):
        for owed in person.owed()[:1]:
            replies = {
                "submit": Draft(text=f"Plan {person}"),
                "revise": Revision(action=chance.choice(["keep", "back"])),
                "judge": Ballot(verdict=chance.choice("aab")),
            }
            attendance.answer(person, owed, replies[owed.work], chance.random() < 0.5)

    acts = [
        *[answer] * 5,
        *[attendance.come_back] * 2,
        attendance.decline,
        lambda person: attendance.go_on_without(person, owner),
        lambda _: pass_hours(6),
        lambda person: chance.choice([pause_run, resume_run])(person.run),
    ]
    for _ in range(40):
        with suppress(BadInput):
            chance.choice(acts)(drain(run).participants.get(seat=chance.choice(names)))
        waiting = drain(run).assignments.filter(state="awaited").exists()
        assert waiting or run.status != "running"
    for name in names * 40:
        if not drain(run).ended:
            attendance.come_back(run.participants.get(seat=name))
            if run.pause == "asked":
                resume_run(run)
            answer(run.participants.get(seat=name))
    assert verify(export(run)) and report(run)["pattern"] != "too_few_solutions"
