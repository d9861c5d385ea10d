"""Whom a real provider's word lets in."""

from html import unescape
from urllib.parse import parse_qs, urlsplit

import pytest
from django.test import Client

from rings import second_factor, teams
from rings.models import Expert, Identity, Invitation, Membership, Team, User
from rings.security.links import make_link
from tests.support.identity_provider import app_code
from tests.support.visitors import PASSWORD, member
from verdion_site.runtime.sign_in_settings import SingleSignOn


class Google(SingleSignOn):
    vendor = "Google"


class Microsoft(SingleSignOn):
    vendor = "Microsoft"


def who(browser):
    return User.objects.filter(pk=browser.session.get("_auth_user_id")).first()


def refusal(sso, subject, **claims):
    answer = sso.sign_in(browser := Client(), subject, **claims)
    assert (answer.status_code, who(browser)) == (403, None)
    return unescape(answer.text)


def invite(email, role="member"):
    return teams.invite_member(Membership.objects.get(role="owner"), email, role)


def test_an_existing_account_signs_in_and_keeps_its_password_and_sessions(sso):
    ada, browser = member("ada"), Client()
    answer = sso.sign_in(browser, "ada", "/sso/?next=/ask/", email="ADA@Example.com")
    assert (answer.url, who(browser)) == ("/ask/", ada.user)
    assert ada.get("/").status_code == 200
    given = {"username": "ada@example.com", "password": PASSWORD}
    assert Client().post("/sign-in/", given).url == "/"


def test_the_request_has_a_nonce_and_a_challenge_and_leads_nowhere_else(sso, settings):
    member("ada")
    assert sso.sign_in(Client(), "ada", "/sso/?next=//elsewhere.invalid/").url == "/"
    settings.PUBLIC_URL = "https://verdion.example.com"
    asked = parse_qs(urlsplit(Client().get("/sso/?choose").url).query)
    assert asked["redirect_uri"] == ["https://verdion.example.com/sso/callback/"]
    assert (asked["code_challenge_method"], asked["prompt"]) == (["S256"], ["login"])
    assert asked["nonce"] and asked["state"]


def test_an_unverified_foreign_or_missing_address_is_turned_away(sso):
    for name in "ada", "kim":
        member(name)
    User.objects.create_user("ada@example.org")
    for claims, cause in [
        ({"email_verified": False}, "has not verified"),
        ({"email_verified": False}, "In authentik"),
        ({"email_verified": "false"}, "has not verified"),
        ({"email_verified": None}, "has not verified"),
        ({"email_verified": False, "xms_edov": True}, "has not verified"),
        ({"email": "ada@example.org"}, "only addresses at example.com"),
        ({"email": "ada@sub.example.com"}, "only addresses at example.com"),
        ({"email": "ada@notexample.com"}, "only addresses at example.com"),
        ({"email": "\N{KELVIN SIGN}im@example.com"}, "address"),
        ({"email": None}, "gave no e-mail address"),
    ]:
        assert cause in refusal(sso, "ada", **claims)
    assert not Identity.objects.exists()


def test_google_vouches_only_for_gmail_and_workspace_addresses(sso, settings):
    settings.SSO = sso.settings(Google)
    member("ada")
    User.objects.create_user("ben@gmail.com")
    assert "private Google account" in refusal(sso, "ada")
    assert sso.sign_in(Client(), "ada", hd="example.com").url == "/"
    assert sso.sign_in(Client(), "ben", email="ben@gmail.com").url == "/"


def test_microsoft_vouches_with_a_claim_of_its_own(sso, settings):
    settings.SSO = sso.settings(Microsoft)
    member("ada")
    for said in None, False, "0":
        assert "add the optional claims" in refusal(sso, "ada", email_verified=None, xms_edov=said)
    for said in True, "1":
        assert sso.sign_in(Client(), "ada", email_verified=None, xms_edov=said).url == "/"


def test_someone_uninvited_gets_no_account_and_is_told_what_to_do(sso):
    assert "Ask an admin of your team" in refusal(sso, "new")
    Expert.of(Team.default().pk, "new@example.com")
    assert "Open the link in your e-mail" in refusal(sso, "new")
    assert User.objects.count() == 1


@pytest.mark.parametrize("by_link", [True, False])
def test_an_invited_address_gets_its_account_and_role(sso, by_link):
    link, browser = make_link(invitation=invite("new@example.com", "admin")), Client()
    start = f"/sso/?next={link}" if by_link else "/sso/"
    assert sso.sign_in(browser, "new", start, name="New\n Comer").url == "/"
    assert "Welcome to the team “default”" in browser.get("/").text
    joined = Membership.objects.get(user=who(browser))
    assert (joined.role, joined.user.name) == ("admin", "New Comer")
    assert not joined.user.has_usable_password() and not Invitation.objects.exists()


def test_an_invitation_is_no_use_to_another_address_and_is_not_taken_unasked(sso):
    link = make_link(invitation=invite("new@example.com"))
    assert "no account or invitation" in refusal(sso, "other", start=f"/sso/?next={link}")
    member("new", team=Team.objects.create(name="other"))
    assert sso.sign_in(Client(), "new", f"/sso/?next={link}").url == link
    assert Invitation.objects.exists()


def test_whoever_copies_an_invitation_cannot_choose_that_accounts_password(sso, owner):
    given = {"name": "New", "password": PASSWORD}
    invitation = invite("new@example.com")
    page = Client().post(make_link(invitation=invitation, copied_by=owner), given)
    assert "Join with single sign-on" in page.text and User.objects.count() == 1
    assert Client().post(make_link(invitation=invitation), given).url == "/"


def test_the_open_team_takes_newcomers_but_not_those_whom_it_removed(sso, settings):
    settings.SSO = sso.settings(domains=("example.com",), team="Staff")
    assert "which is no team" in refusal(sso, "new")
    staff = Team.objects.create(name="Staff")
    sso.sign_in(browser := Client(), "new")
    assert staff.membership_set.get(user=who(browser)).role == "member"
    staff.membership_set.all().delete()
    sso.sign_in(browser := Client(), "new")
    assert "not in a team" in browser.get("/ask/").text


def test_a_deactivated_person_stays_out_even_if_invited(sso):
    ada = member("ada")
    sso.sign_in(Client(), "ada")
    ada.membership.delete()
    invite("ada@example.com")
    User.objects.filter(pk=ada.user.pk).update(is_active=False)
    assert "is deactivated" in refusal(sso, "ada")
    assert "is deactivated" in refusal(sso, "ada", email="renamed@example.com")


def test_an_account_follows_the_person_and_not_the_address(sso, client):
    ada = member("ada").user
    sso.sign_in(Client(), "ada")
    sso.sign_in(renamed := Client(), "ada", email="lovelace@example.com")
    assert who(renamed) == ada
    assert "Another account" in refusal(sso, "successor", email="ada@example.com")
    action = {"action": "reset_single_sign_on", "_selected_action": ada.pk}
    client.post("/admin/rings/user/", action)
    assert sso.sign_in(Client(), "successor", email="ada@example.com").url == "/"


def test_a_second_factor_is_asked_for_here_too(sso):
    ada, key, browser = member("ada").user, second_factor.new_key(), Client()
    second_factor.turn_on(ada, key, app_code(key))
    assert sso.sign_in(browser, "ada").url == "/sign-in/code/" and not who(browser)
    browser.post("/sign-in/code/", {"code": app_code(key, 1)})
    assert who(browser) == ada


def test_a_mailbox_gives_no_password_to_an_account_that_has_none(sso, mail):
    User.objects.create_user("ada@example.com")
    Client().post("/recover/", {"email": "ada@example.com"})
    assert mail.collect()[0].path == "/sign-in/"


def test_the_way_back_works_once_and_only_in_the_browser_that_set_out(sso):
    member("ada")
    sso.knows("ada")
    back = sso.way_back(browser := Client(), "ada")
    assert "another browser" in Client().get(back).text
    assert browser.get(back).url == browser.get(back).url == "/"
    browser.post("/sign-out/")
    assert "has expired" in browser.get(back).text and not who(browser)


def test_only_the_providers_own_refusal_is_shown(sso):
    state = parse_qs(urlsplit((browser := Client()).get("/sso/").url).query)["state"][0]
    refused = {"error": "access_denied", "error_description": "Not <b>assigned</b>"}
    assert "assigned" not in browser.get("/sso/callback/", refused).text
    page = browser.get("/sso/callback/", refused | {"state": state}).text
    assert "cancelled or refused" in page and "Not &lt;b&gt;assigned" in page
