"""Guests on one task, and standing seats."""

from html import unescape

import pytest
from django.test import Client

from rings.errors import BadInput
from rings.experts import Invitee
from rings.models import Expert, Team
from tests.support.driving import drain, play
from tests.support.panel import first_shown
from tests.support.visitors import Person, copied_link, play_out, ring_with
from tournaments.actions import settlements
from tournaments.models import Run

pytestmark = pytest.mark.usefixtures("owner")


def invitee(prefix, email, **changes):
    given = {"email": email, "job": "both", "deadline_hours": 24} | changes
    return {f"{prefix}-{name}": value for name, value in given.items()}


def ask(client, ring, *guests, path="/ask/"):
    given = {"ring": ring.pk, "text": "Which plan?", "answer_form": "open"}
    for guest in guests:
        given |= guest
    return client.post(path, given)


def seat(client, ring, email="ada@example.com", **changes):
    given = invitee("expert", email, ring=ring.pk, **changes)
    return client.post(f"/teams/{ring.team_id}/members/expert/", given, follow=True)


def test_guests_sit_in_that_run_alone(ring, client):
    guests = (
        invitee("guest1", " Ada@Example.com ", job="judge", deadline_hours=2),
        invitee("guest2", ""),
        invitee("guest3", "ann@example.com", job="submit"),
    )
    assert "ada@example.com" in ask(client, ring, *guests, path="/ask/forecast/").text
    assert not Expert.objects.exists()
    ask(client, ring, *guests)
    people = Run.objects.get().participants.all()
    assert [(p.seat, p.job, p.deadline_hours, p.expert.email) for p in people] == [
        ("ada", "judge", 2, "ada@example.com"),
        ("ann 2", "submit", 24, "ann@example.com"),
    ]
    assert play(ring).result == "consensus"


@pytest.mark.parametrize(
    ("guest", "message"),
    [
        (invitee("guest2", "ada@example"), "valid email"),
        (invitee("guest2", "", name="Nameless"), "required"),
        (invitee("guest2", "ben@example.com", deadline_hours=0), "greater than or equal to 1"),
        (invitee("guest2", "ADA@example.com"), "ada@example.com would have 2 seats"),
    ],
)
def test_a_wrong_guest_starts_nothing_and_loses_nothing(ring, client, guest, message):
    shown = ask(client, ring, invitee("guest1", "ada@example.com"), guest).text
    assert message in shown and "Which plan?" in shown and 'value="ada@example.com"' in shown
    assert not Run.objects.exists()


def test_a_team_can_forbid_guests(ring, client):
    Team.objects.update(allow_guests=False)
    assert "Invite guests" not in client.get("/ask/").text
    assert "does not allow guests" in ask(client, ring, invitee("guest1", "a@example.com")).text


def test_running_again_keeps_the_guests_who_did_not_decline(ring, panel):
    panel.on("judge", first_shown)
    run = play(ring, guests=[Invitee(f"{n}@example.com", submits=False) for n in ("ada", "ben")])
    Person(run, "ben").attend()
    again = settlements.rerun(play_out(run, Person(run, "ada")), None, "Be brief.")
    assert [(p.seat, p.job) for p in again.participants.all()] == [("ada", "judge")]


def test_one_hour_is_singular(ring, client, mail):
    seat(client, ring, deadline_hours=1)
    assert "within 1 hour." in mail.collect()[0].text


def test_a_standing_seat_is_mailed_sits_in_every_run_and_can_be_given_up(ring, client, mail):
    seat(client, ring, name="Dr Ada", job="judge", deadline_hours=48)
    (sent,) = mail.collect()
    assert "to judge within 48 hours" in sent.text
    assert "E-mailed" in client.get(f"/teams/{ring.team_id}/members/").text
    ada = Client()
    ada.post(sent.path)
    assert Person(run := play(ring), "ada", ada).asked() == "judge"
    ada.post(f"/inbox/seats/{ring.seats.last().pk}/give-up/")
    assert mail.collect("owner@example.com")[0].subject == "Dr Ada has left the Ring panel"
    assert (play(ring).status, drain(run).status) == ("finished", "running")


def test_without_a_mail_server_the_inviter_gets_a_link(ring, client):
    assert Client().post(copied_link(seat(client, ring))).url == "/inbox/"


def test_a_person_has_one_seat_in_a_ring(ring, panel, client):
    seat(client, ring)
    assert "has 2 seats" in seat(client, ring, "ADA@example.com").text
    with pytest.raises(BadInput, match="would have 2 seats"):
        ring_with(panel, {"Ada": {}, "ada": {}})


def test_removing_an_expert_warns_of_rings_left_short(panel, client):
    ring = ring_with(panel, {"ada": {}, "ben": {}, "cai": {}}, programs=False)
    given = {"remove_expert": Expert.objects.first().pk}
    shown = client.post(f"/teams/{ring.team_id}/members/change/", given, follow=True).text
    assert "The Ring “panel” cannot run now" in unescape(shown)
