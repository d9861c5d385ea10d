"""A person's page catches up with work, whenever it arrives."""

from django.test import Client

from rings.experts import Invitee
from tests.support.driving import play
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
