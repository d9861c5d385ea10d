"""A person's page catches up with work, whenever it arrives."""

from itertools import count

from django.test import Client

from rings.experts import Invitee
from tests.support.driving import play
from tournaments.models import Participant
from verdion_site.pages.desk import desk


def test_work_that_arrives_while_the_desk_is_drawn_is_fetched(ring, owner, mail, monkeypatch):
    run = play(ring, owner=owner, guests=[Invitee("ada@example.com")])
    ada = Client(headers={"hx-request": "true"})
    ada.post(mail.collect()[0].path)
    hers = run.assignments.filter(seat="ada")
    assert hers.update(state="done") == 1
    monkeypatch.setattr(desk, "explain_idleness", lambda _: hers.update(state="awaited") and "")
    idle = ada.get(f"/runs/{run}/desk/").context
    assert idle["assignment"] is None
    assert ada.get(f"/runs/{run}/desk/", {"showing": idle["step"]}).status_code == 200


def test_work_that_arrives_just_in_time_is_not_drawn_again(ring, owner, mail, monkeypatch):
    run = play(ring, owner=owner, guests=[Invitee("ada@example.com")])
    ada = Client(headers={"hx-request": "true"})
    ada.post(mail.collect()[0].path)
    hers = run.assignments.filter(seat="ada")
    owed = Participant.owed
    for late in 1, 2, 3:  # The work arrives just before one of the page's looks for it.
        hers.update(state="done")
        looks = count(1)

        def look(person, looks=looks, late=late):
            if next(looks) == late:
                hers.update(state="awaited")
            return owed(person)

        with monkeypatch.context() as patch:
            patch.setattr(Participant, "owed", look)
            shown = ada.get(f"/runs/{run}/desk/").context
        hers.update(state="awaited")
        again = ada.get(f"/runs/{run}/desk/", {"showing": shown["step"]})
        assert again.status_code == (204 if shown["assignment"] else 200)
