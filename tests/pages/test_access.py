"""Who may open what."""

import pytest
from django.test import Client
from django.urls import URLPattern, reverse

from rings.models import Membership, Team, User
from rings.pages import setup_path
from tests.driving import play, start
from verdion_site.urls import urlpatterns

ROUTES = [route for route in urlpatterns if isinstance(route, URLPattern) and route.name]
OPEN_TO_ALL = {"setup", "sign-in", "sign-out"}
ACCOUNT = {"name": "First", "email": "first@example.com", "password": "correct horse 9"}


def address(route, run):
    known = {"code": run.code, "match_id": "1.1.1", "solution_id": "s1"}
    return reverse(route.name, kwargs={name: known[name] for name in route.pattern.converters})


def member_of(team):
    user = User.objects.create_user(f"{team.pk}@example.com")
    Membership.objects.create(user=user, team=team)
    client = Client()
    client.force_login(user)
    return client


def test_every_page_needs_a_sign_in(ring, client):
    run = play(ring)
    for route in (route for route in ROUTES if route.name not in OPEN_TO_ALL):
        for method in client.get, client.post:
            assert method(address(route, run)).url.startswith("/sign-in/"), route


def test_a_run_is_open_to_its_team_alone(ring):
    run = play(ring)
    teammate, stranger = member_of(run.team), member_of(Team.objects.create(name="other"))
    for route in (route for route in ROUTES if "code" in route.pattern.converters):
        assert teammate.post(address(route, run)).status_code in (200, 302), route
        assert stranger.post(address(route, run)).status_code == 404, route
    assert run.code in teammate.get("/").text and run.code not in stranger.get("/").text


def test_another_teams_ring_can_be_neither_asked_nor_priced(ring):
    stranger = member_of(Team.objects.create(name="other"))
    given = {"ring": ring.pk, "text": "Why?", "answer_form": "open"}
    assert "ring" in stranger.post("/ask/", given).context["form"].errors
    assert stranger.post("/ask/forecast/", given).text == ""


def test_only_a_site_admin_points_verdion_at_an_address(db, server):
    member = member_of(Team.default())
    refused = member.post("/connect/", {"preset": "vllm", "base_url": server.url})
    assert (refused.status_code, server.requests) == (403, [])
    assert member.get("/admin/rings/provider/").url.startswith("/admin/login/")


def test_a_form_from_another_site_is_refused(ring, owner):
    run, client = start(ring), Client(enforce_csrf_checks=True)
    client.force_login(owner)
    assert client.post(f"/runs/{run}/steer/", {"cancel": ""}).status_code == 403


def test_the_setup_link_works_once_and_cannot_be_guessed(db, client):
    client.post("/setup/guess/", ACCOUNT)
    assert "one-time link" in client.get("/sign-in/").text
    weak = client.post(setup_path(), ACCOUNT | {"password": "password"})
    assert "too common" in weak.text and "first@example.com" in weak.text
    assert client.post(setup_path(), ACCOUNT).url == "/"
    Client().post(setup_path(), ACCOUNT | {"email": "second@example.com"})
    assert list(Membership.objects.values_list("user__email", "role")) == [
        ("first@example.com", "owner")
    ]


@pytest.mark.parametrize(("password", "status"), [("correct horse 9", 302), ("wrong", 200)])
def test_signing_in_takes_the_address_in_any_letter_case(owner, password, status):
    given = {"username": "OWNER@example.com", "password": password}
    assert Client().post("/sign-in/", given).status_code == status
