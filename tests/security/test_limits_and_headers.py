import httpx
import pytest
from django.test import Client

from rings.models import Invitation
from tests.support.visitors import PASSWORD, member
from tournaments.models import Run

PRODUCTION = "https://verdion.example.com"


def sign_in(password, address="10.0.0.1", **headers):
    given = {"username": "ada@example.com", "password": password}
    return Client(REMOTE_ADDR=address, headers=headers).post("/sign-in/", given)


def test_guessing_a_password_is_stopped_without_locking_its_owner_out(db):
    member("ada")
    for number in range(10):
        assert "do not match" in sign_in("guess", x_forwarded_for=f"10.9.9.{number}").text
    assert "Try again in 15 minutes" in sign_in(PASSWORD).text
    assert sign_in(PASSWORD, "10.0.0.2").status_code == 302


def test_guessing_from_many_addresses_is_stopped_too(db):
    member("ada")
    for number in range(100):
        sign_in("guess", f"10.0.1.{number}")
    assert "Too many attempts on this account" in sign_in(PASSWORD).text


def test_behind_a_proxy_the_address_that_it_adds_is_the_one_counted(db, settings):
    settings.BEHIND_PROXY = True
    member("ada")
    for number in range(10):
        sign_in("guess", x_forwarded_for=f"10.9.9.{number}, 10.0.0.7")
    assert sign_in(PASSWORD, x_forwarded_for="10.0.0.7").status_code == 200
    assert sign_in(PASSWORD, x_forwarded_for="10.0.0.8").status_code == 302


def test_signing_in_rightly_uses_up_nothing_of_the_ten(db):
    member("ada")
    assert {sign_in(PASSWORD).status_code for _ in range(12)} == {302}


def test_invitations_have_a_limit(owner, client):
    address = f"/teams/{owner.teams.get().pk}/members/invite/"
    for number in range(101):
        given = {"member-email": f"n{number}@example.com", "member-role": "member"}
        shown = client.post(address, given).text
    assert Invitation.objects.count() == 100
    assert "Too many invitations" in shown and "n100@example.com" in shown


def test_new_runs_have_a_limit_for_each_member(ring, owner, client):
    given = {"ring": ring.pk, "text": "My question", "answer_form": "open"}
    for _ in range(61):
        shown = client.post("/ask/", given).text
    assert "Too many new runs" in shown and "My question" in shown
    member("ada").post("/ask/", given)
    assert Run.objects.count() == 61


@pytest.mark.parametrize("path", ["/", "/admin/", "/nothing/"])
def test_the_security_policy_allows_nothing_inline_or_from_elsewhere(owner, client, path):
    policy = dict(
        part.split(" ", 1) for part in client.get(path)["Content-Security-Policy"].split("; ")
    )
    assert policy["default-src"] == "'self'" and set(policy.values()) == {"'self'", "'none'"}


def test_production_settings_pass_the_deployment_check_and_serve_behind_a_proxy(verdion):
    verdion.run("check", "--deploy", "--fail-level", "WARNING", expect=1)
    local = verdion.serve()
    local.process.kill()
    local.process.join()
    verdion.env["VERDION_URL"] = PRODUCTION
    assert "no issues" in verdion.run("check", "--deploy", "--fail-level", "WARNING").stdout
    assert verdion.serve(local.url.rpartition(":")[2]).url == PRODUCTION
    with httpx.Client(base_url=local.url, trust_env=False) as web:
        host = {"Host": "verdion.example.com"}
        assert web.get("/healthz").status_code == 200
        assert web.get("/recover/", headers=host).headers["location"] == f"{PRODUCTION}/recover/"
        proxied = web.get("/recover/", headers=host | {"X-Forwarded-Proto": "https"})
        assert proxied.status_code == 200 and "strict-transport-security" in proxied.headers


@pytest.mark.parametrize("name", ["VERDION_URL", "VERDION_MAIL_URL"])
def test_a_wrong_address_in_the_environment_is_named(verdion, name):
    verdion.env[name] = "mail.example.com"
    assert name in verdion.run("check", expect=2).stderr
