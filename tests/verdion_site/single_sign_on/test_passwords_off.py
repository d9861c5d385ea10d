"""With passwords off, no page takes or sets one."""

import io
from urllib.parse import urlsplit

import environ
import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.test import Client

from rings import teams
from rings.errors import BadInput
from rings.models import Expert, SecondFactor, Team, User
from rings.security import rescue_links
from rings.security.links import make_link
from tests.support.visitors import PASSWORD, Caller, member
from verdion_site.pages.accounts.accounts import make_setup_path
from verdion_site.runtime import sign_in_settings

NEW = dict.fromkeys(("new_password1", "new_password2"), "battery staple 7")


@pytest.fixture
def off(sso, settings):
    settings.PASSWORDS = False
    return sso


def rescue(*arguments):
    call_command("rescue", *arguments, stdout=(out := io.StringIO()))
    return urlsplit(out.getvalue().strip()).path


def test_no_form_takes_or_sets_a_password(off, client, owner):
    ada, stored = member("ada", "admin"), set(User.objects.values_list("password"))
    assert 'type="password"' not in Client().get("/sign-in/").text + ada.get("/account/").text
    given = {"username": "ada@example.com", "password": PASSWORD}
    assert "turned off" in Client().post("/sign-in/", given).text
    assert Client().post("/admin/login/", given).url.startswith("/sign-in/")
    for page in "/account/", "/admin/password_change/":
        ada.post(page, NEW | {"old_password": PASSWORD})
    both = dict.fromkeys(("password1", "password2"), "battery staple 7")
    assert client.post(f"/admin/rings/user/{ada.user.pk}/password/", both).status_code == 403
    invitation = teams.invite_member(ada.membership, "new@example.com", "member")
    Client().post(make_link(invitation=invitation), {"name": "New", "password": PASSWORD})
    assert set(User.objects.values_list("password")) == stored

    rows = {"membership_set-TOTAL_FORMS": 0, "membership_set-INITIAL_FORMS": 0}
    client.post("/admin/rings/user/add/", both | rows | {"email": "made@example.com"})
    assert not User.objects.get(email="made@example.com").has_usable_password()
    assert client.get(f"/admin/rings/user/{ada.user.pk}/change/").status_code == 200
    assert off.sign_in(Client(), "made").url == "/"


def test_a_reset_link_from_before_is_dead_and_no_new_one_is_sent(sso, mail, settings):
    member("ada")
    Client().post("/recover/", {"email": "ada@example.com"})
    form = (browser := Client()).get(mail.collect()[0].path).url
    settings.PASSWORDS = False
    assert browser.post(form, NEW).status_code == 403
    Client().post("/recover/", {"email": "ada@example.com"})
    assert mail.collect()[0].path == "/sign-in/"


def test_sessions_tokens_and_experts_links_go_on_working(off):
    ada, guest = member("ada", "admin"), Client()
    assert ada.get("/").status_code == Caller(ada).get("/rings").status_code == 200
    guest.post(make_link(expert=Expert.of(Team.default().pk, "eve@example.org"), path="/inbox/"))
    assert guest.get("/inbox/").status_code == 200
    with pytest.raises(BadInput, match="Invite others as experts"):
        teams.invite_member(ada.membership, "eve@example.org", "member")


def test_the_first_start_makes_an_owner_who_has_to_sign_in_like_anyone(off, settings):
    settings.SSO = off.settings(domains=("example.com",), team="default")
    User.objects.all().delete()
    browser = Client()
    assert "no owner yet" in off.sign_in(browser, "first").text
    given = {"name": "First", "email": "first@example.org", "password": PASSWORD}
    assert "only addresses at example.com" in browser.post(make_setup_path(), given).text
    assert (
        browser.post(make_setup_path(), given | {"email": "first@example.com"}).url == "/sign-in/"
    )
    assert not User.objects.get().has_usable_password() and browser.get("/").status_code == 302
    off.sign_in(browser, "first")
    assert browser.get("/admin/").status_code == 200


def test_a_rescue_link_lets_a_site_admin_in_once(off, owner, monkeypatch):
    SecondFactor.objects.create(user=owner, last_step=0)
    link, browser = rescue("OWNER@example.com"), Client()
    assert "owner@example.com" in Client().get(link).text  # a preview
    assert browser.post(link, follow=True).request["PATH_INFO"] == "/admin/"
    assert "has been used" in Client().post(link).text and SecondFactor.objects.exists()
    link = rescue("owner@example.com", "--reset")
    assert not SecondFactor.objects.exists()
    monkeypatch.setattr(rescue_links, "MINUTES", -1)
    assert "has expired" in Client().post(link).text


def test_nobody_else_is_rescued(off, owner):
    member("ada", "owner")
    with pytest.raises(Exception, match=r"not an active site admin. There are: owner@example.com"):
        rescue("ada@example.com")
    link = rescue("owner@example.com")
    User.objects.update(is_superuser=False)
    assert "has been used" in Client().post(link).text


def read(monkeypatch, **given):
    for name, value in given.items():
        monkeypatch.setenv(f"VERDION_{name}", value)
    sso = sign_in_settings.single_sign_on(env := environ.Env())
    return sso, sign_in_settings.passwords(env, sso)


SET = {"SSO_ISSUER": "https://id.example.com", "SSO_CLIENT_ID": "i", "SSO_CLIENT_SECRET": "$s"}


def test_settings_are_read_as_people_write_them(monkeypatch):
    issuer = "https://accounts.google.com/.well-known/openid-configuration"
    given = SET | {"SSO_ISSUER": issuer, "SSO_DOMAINS": "@Example.com, example.org"}
    sso, passwords = read(monkeypatch, **given, PASSWORDS="OFF")
    assert (sso.issuer, sso.name, passwords) == ("https://accounts.google.com", "Google", "off")
    assert (sso.domains, sso.client_secret) == (("example.com", "example.org"), "$s")


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"PASSWORDS": "off"}, "nobody could sign in"),
        ({"PASSWORDS": "no"}, "is one of"),
        (SET | {"SSO_CLIENT_SECRET": ""}, "needs VERDION_SSO_CLIENT_SECRET"),
        (SET | {"SSO_ISSUER": "http://id.example.com"}, "an https address"),
        (SET | {"SSO_ISSUER": "https://login.microsoftonline.com/common/v2.0"}, "one tenant"),
        (SET | {"SSO_DOMAINS": "*.example.com"}, "whole domains"),
        (SET | {"SSO_TEAM": "Staff"}, "strangers could join"),
    ],
)
def test_unsafe_or_half_settings_stop_the_start(monkeypatch, given, cause):
    with pytest.raises(ImproperlyConfigured, match=cause):
        read(monkeypatch, **given)
