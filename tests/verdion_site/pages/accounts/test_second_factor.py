"""A second factor, and the ways that must not lead round it."""

import re
import time
from types import SimpleNamespace

import pytest
from django.test import Client

from rings import second_factor, teams
from rings.models import Letter, SecondFactor, Team, User
from rings.security.links import make_link
from tests.support.driving import all_stored
from tests.support.identity_provider import app_code, key_on
from tests.support.visitors import PASSWORD, Caller, member
from verdion_site.pages.accounts import sign_in

SETTINGS, STEP = "/account/second-factor/", "/sign-in/code/"
CREDENTIALS = {"username": "ada@example.com", "password": PASSWORD}
NEW = dict.fromkeys(("new_password1", "new_password2"), "battery staple 7")


def codes_on(page):
    return re.search(r'id="codes">([^<]+)<', page.text)[1].split()


@pytest.fixture
def ada(db):
    """Her next code is `app_code(ada.key, 1)`."""
    ada = member("ada", "admin")
    ada.key = key_on(ada.get(SETTINGS).text)
    ada.first_code = app_code(ada.key)
    ada.codes = codes_on(ada.post(SETTINGS, {"code": ada.first_code, "password": PASSWORD}))
    return ada


def halfway():
    browser = Client()
    assert browser.post("/sign-in/", CREDENTIALS | {"next": "/ask/"}).url == STEP
    return browser


def is_in(browser):
    return browser.get("/account/").status_code == 200


def test_turning_it_on_takes_the_password_and_a_code_and_ends_other_sessions(db):
    ada, other = member("ada"), Client()
    other.force_login(ada.user)
    token, key = Caller(ada), key_on(ada.get(SETTINGS).text)
    wrong = ada.post(SETTINGS, {"code": app_code(key), "password": "wrong"})
    assert "not your password" in wrong.text and key_on(wrong.text) == key
    assert "not right" in ada.post(SETTINGS, {"code": app_code(key, 5), "password": PASSWORD}).text
    assert not SecondFactor.objects.exists()
    codes = codes_on(ada.post(SETTINGS, {"code": app_code(key), "password": PASSWORD}))
    assert (len(set(codes)), is_in(ada), is_in(other)) == (10, True, False)
    assert token.get("/rings").status_code == 200
    stored = all_stored()
    assert not any(secret in stored for secret in (key.replace(" ", ""), codes[0]))
    assert "was added" in Letter.objects.get().content["subject"]


def test_a_password_alone_opens_nothing_and_each_code_works_once(ada):
    browser = halfway()
    assert not is_in(browser) and browser.get("/admin/").status_code == 302
    assert "has been used" in browser.post(STEP, {"code": ada.first_code}).text
    assert "not right" in browser.post(STEP, {"code": app_code(ada.key, 4)}).text
    code = app_code(ada.key, 1)
    assert browser.post(STEP, {"code": f" {code[:3]} {code[3:]}"}).url == "/ask/"
    assert is_in(browser) and "has been used" in halfway().post(STEP, {"code": code}).text


def test_a_recovery_code_works_once_even_if_the_secret_key_was_lost(ada, settings):
    settings.SECRET_KEY = "another"
    assert "Use a recovery code" in halfway().post(STEP, {"code": "123456"}).text
    page = halfway().post(STEP, {"code": ada.codes[0].upper()}, follow=True)
    assert "Recovery codes left: 9" in page.text
    assert "has been used" in halfway().post(STEP, {"code": ada.codes[0]}).text


def test_guessing_is_limited_across_browsers_and_pages(ada):
    for _ in range(4):
        halfway().post(STEP, {"code": "guess"})
    ada.post(SETTINGS, {"code": "guess", "action": "off"})
    assert "Too many wrong codes" in (browser := halfway()).post(STEP, {"code": ada.codes[0]}).text
    assert not is_in(browser)
    for _ in range(10):
        page = ada.post("/account/", NEW | {"old_password": "guess"})
    assert "Too many attempts" in page.text


@pytest.mark.parametrize("change", [{"password": "changed"}, {"is_active": False}, {}])
def test_a_half_sign_in_lapses(ada, monkeypatch, change):
    browser = halfway()
    if change:
        User.objects.update(**change)
    else:
        later = time.time() + sign_in.SECOND_STEP_SECONDS + 1
        monkeypatch.setattr(sign_in, "time", SimpleNamespace(time=lambda: later))
    assert "has lapsed" in browser.post(STEP, {"code": ada.codes[0]}, follow=True).text
    assert not is_in(browser)


def test_a_reset_link_an_invitation_and_admin_all_ask_for_it(ada, mail):
    browser = Client()
    assert browser.post("/admin/login/", CREDENTIALS).url.startswith("/sign-in/")
    boss = member("boss", "owner", Team.objects.create(name="other"))
    invitation = teams.invite_member(boss.membership, "ada@example.com", "member")
    browser.post(make_link(invitation=invitation), {"name": "Ada", "password": PASSWORD})
    browser.post("/recover/", {"email": "ada@example.com"})
    (reset,) = (sent for sent in mail.collect() if "new password" in sent.subject)
    assert browser.post(browser.get(reset.path).url, NEW).url == STEP
    assert not is_in(browser)
    assert browser.post(STEP, {"code": ada.codes[0]}).url == "/"


def test_changing_it_takes_a_code(ada):
    for action in "off", "renew":
        assert "not right" in ada.post(SETTINGS, {"code": "1", "action": action}).text
    fresh = codes_on(ada.post(SETTINGS, {"code": ada.codes[0], "action": "renew"}))
    assert "not right" in ada.post(SETTINGS, {"code": ada.codes[1], "action": "off"}).text
    ada.post(SETTINGS, {"code": fresh[0], "action": "off"})
    assert Client().post("/sign-in/", CREDENTIALS).url == "/"


def test_only_a_site_admin_removes_it_and_never_their_own(ada, owner, client):
    key = second_factor.new_key()
    second_factor.turn_on(owner, key, app_code(key))
    action = {"action": "remove_second_factor", "_selected_action": [ada.user.pk, owner.pk]}
    assert ada.post("/admin/rings/user/", action).status_code == 403
    client.post("/admin/rings/user/", action)
    assert SecondFactor.objects.get().user == owner
    assert "was removed" in Letter.objects.filter(to="ada@example.com").last().content["subject"]


def test_where_it_is_required_no_password_gets_in_before_it_is_set_up(db, settings):
    settings.SECOND_FACTOR_REQUIRED = True
    ada, newcomer = member("ada", "admin"), Client()
    invitation = teams.invite_member(ada.membership, "new@example.com", "member")
    newcomer.post(make_link(invitation=invitation), {"name": "New", "password": PASSWORD})
    for browser in halfway(), newcomer:
        assert not is_in(browser)
        codes = codes_on(browser.post(STEP, {"code": app_code(key_on(browser.get(STEP).text))}))
        assert len(codes) == 10 and is_in(browser)
