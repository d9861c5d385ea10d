"""First start, signing in, and getting back in."""

import pytest
from django.test import Client

from rings.models import Membership
from tests.support.visitors import PASSWORD, member
from verdion_site.pages.accounts.accounts import make_setup_path

ACCOUNT = {"name": "First", "email": "first@example.com", "password": PASSWORD}
NEW = dict.fromkeys(("new_password1", "new_password2"), "battery staple 7")


def test_the_setup_link_works_once_and_cannot_be_guessed(db, client):
    client.post("/setup/guess/", ACCOUNT)
    assert "one-time link" in client.get("/sign-in/").text
    weak = client.post(make_setup_path(), ACCOUNT | {"password": "password"})
    assert "too common" in weak.text and "first@example.com" in weak.text
    assert client.post(make_setup_path(), ACCOUNT | {"team": "Acme"}).url == "/"
    Client().post(make_setup_path(), ACCOUNT | {"email": "second@example.com"})
    assert list(Membership.objects.values_list("user__email", "role", "team__name")) == [
        ("first@example.com", "owner", "Acme")
    ]


@pytest.mark.parametrize(("password", "status"), [("correct horse 9", 302), ("wrong", 200)])
def test_signing_in_takes_the_address_in_any_letter_case(owner, password, status):
    given = {"username": "OWNER@example.com", "password": password}
    assert Client().post("/sign-in/", given).status_code == status


def test_a_password_is_reset_by_mail_once_and_other_browsers_are_signed_out(db, mail):
    before, browser = member("ada"), Client()
    answers = [
        Client().post("/recover/", {"email": f"{name}@example.com"}) for name in ("ADA", "nobody")
    ]
    assert all("Check your e-mail" in answer.text for answer in answers)
    (sent,) = mail.collect()
    assert "Set a new password" in Client().get(sent.path, follow=True).text  # a scanner
    assert browser.post(browser.get(sent.path).url, NEW).url == "/"
    assert (browser.get("/").status_code, before.get("/").status_code) == (200, 302)
    assert "has been used" in Client().get(sent.path, follow=True).text


def test_a_reset_link_ignores_the_requests_host(db, mail, settings):
    settings.PUBLIC_URL = "https://verdion.example.com"
    member("ada")
    Client().post("/recover/", {"email": "ada@example.com"}, headers={"host": "localhost:9"})
    assert mail.collect()[0].link.startswith("https://verdion.example.com/reset/")


def test_without_a_mail_server_recovery_says_whom_to_ask(db, client):
    assert "no mail server" in client.post("/recover/", {"email": "ada@example.com"}).text


def test_a_member_changes_their_name_and_password(db):
    ada = member("ada")
    ada.post("/account/", {"name": "Ada L."})
    assert "incorrectly" in ada.post("/account/", NEW | {"old_password": "wrong"}).text
    assert "Ada L." in ada.post("/account/", NEW | {"old_password": PASSWORD}, follow=True).text
    assert Client().login(username="ada@example.com", password=NEW["new_password1"])
