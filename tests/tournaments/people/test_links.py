"""Experts' links: hashed, expiring, revocable, and spent only by POST."""

import pytest
from django.test import Client
from django.utils import timezone

from rings.experts import Invitee
from rings.models import Expert, Link, Team
from rings.security.links import revoke_links
from tests.support.driving import all_stored, make_ring, play
from tests.support.listening import next_after
from tests.support.visitors import copied_link, flatten, member
from verdion_site.pages.sockets.consumers import NO_ACCESS

ADA = Invitee("ada@example.com")


@pytest.fixture
def run(ring, owner):
    return play(ring, owner=owner, guests=[ADA])


@pytest.fixture
def link(run, mail):
    return mail.collect()[0].path


def entered(link):
    client = Client()
    client.post(link)
    return client


def test_a_scanner_spends_nothing_and_learns_nothing_of_the_task(run, link):
    scanner = Client()
    for _ in range(2):
        assert "Which plan" not in scanner.get(link).text and scanner.head(link).status_code == 200
    assert scanner.get(f"/runs/{run}/").status_code == 302
    assert entered(link).get(f"/runs/{run}/").status_code == 200


def test_the_database_never_holds_a_token(link):
    entered(link)
    assert link.split("/")[2] not in all_stored()


def test_a_spent_link_still_leads_its_own_browser_to_the_task(run, link):
    assert entered(link).get(link).url == f"/runs/{run}/"


def test_a_double_click_on_the_button_gets_in(run, link):
    browser = Client()
    browser.get(link)
    before = {name: morsel.value for name, morsel in browser.cookies.items()}
    browser.post(link)
    again = Client()
    again.cookies.load(before)
    assert again.post(link).url == f"/runs/{run}/"


@pytest.mark.parametrize("end", ["been used", "expired"])
def test_a_stale_link_offers_to_mail_a_fresh_one(run, link, mail, end):
    if end == "expired":
        Link.objects.update(expires_at=timezone.now())
    else:
        entered(link)
    later = Client()
    for response in later.get(link), later.post(link):
        assert f"This link has {end}" in response.text
    assert later.get(f"/runs/{run}/").status_code == 302
    assert "Check your e-mail" in later.post(link, {"fresh": ""}).text
    (sent,) = mail.collect(ADA.email)
    assert later.post(sent.path).url == f"/runs/{run}/"


def test_fresh_links_have_a_limit(link, mail):
    entered(link)
    shown = [Client().post(link, {"fresh": ""}).text for _ in range(6)]
    assert len(mail.collect()) == 5 and "Too many e-mails" in shown[-1]


def test_a_lost_link_is_asked_for_by_address(run, link, mail):
    Client().post("/recover/", {"email": "ADA@example.com"})
    assert run.code in entered(mail.collect(ADA.email)[0].path).get("/inbox/").text


def test_revoking_ends_the_link_its_sign_in_and_its_socket(run, link):
    ada, expert = entered(link), Expert.objects.get()
    assert next_after(f"/live/runs/{run}/", ada, lambda: revoke_links(expert)) == NO_ACCESS
    assert ada.get(f"/runs/{run}/").status_code == 302
    assert Client().post(link).status_code == 404


def test_a_copied_link_opens_that_run_alone_and_leaves_a_trace(run, ring, client):
    other = play(ring, "Another question", guests=[ADA])
    assert "Get their link" in client.get(f"/runs/{run}/").text
    address = f"/runs/{run}/people/{run.participants.get().pk}/"
    ada = entered(copied_link(client.post(address, {"copy": ""})))
    assert [ada.get(f"/runs/{each}/").status_code for each in (run, other)] == [200, 404]
    assert other.code not in ada.get("/inbox/").text
    assert "copied a link for ada" in flatten(client.get(f"/runs/{run}/").text)


def test_inviting_an_address_gives_nothing_of_its_account_or_other_teams(run, panel, owner):
    outsider = member("eve", "admin", Team.objects.create(name="other"))
    ring = make_ring(panel.ring_file(), outsider.membership.team)
    theirs = play(ring, owner=outsider.user, guests=[ADA, Invitee(owner.email)])
    for person in theirs.participants.all():
        copied = outsider.post(f"/runs/{theirs}/people/{person.pk}/", {"copy": ""})
        holder = entered(copied_link(copied))
        assert holder.get(f"/runs/{run}/").status_code == 404
        assert holder.get("/admin/").status_code == 302


def test_a_member_with_a_seat_needs_no_link(ring, client):
    ada = member("ada")
    run = play(ring, guests=[ADA])
    assert list(ada.get("/").context["needs"]) == [run] and "Your turn" in ada.get("/").text
    address = f"/runs/{run}/people/{run.participants.get().pk}/"
    assert copied_link(member("ben").post(address, {"copy": ""})) == f"/runs/{run}/"
