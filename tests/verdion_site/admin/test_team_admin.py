"""Django admin, for an admin of one team."""

import pytest
from django.contrib import admin as django_admin
from django.urls import reverse

from rings.models import Neuron, Provider, Ring, Team, User
from tests.judging.providers.shapes import KEY
from tests.judging.tools.scenes import reaching
from tests.support.driving import make_ring, play
from tests.support.visitors import member
from tests.tournaments.kinds.flows.scenes import flows_of
from tests.verdion_site.admin.test_admin import act, ring_form

PROVIDER = {"name": "p", "max_concurrency": 4}
NEURON = {
    "name": "n",
    "timeout_seconds": 9,
    "max_tokens": 99,
    "context_tokens": 999,
    "max_concurrency": 1,
}


@pytest.fixture
def admin(ring):
    return member("admin", "admin")


@pytest.fixture
def other(ring, panel, server):
    document = panel.ring_file(purpose="Secret")
    document["providers"] = {"secret": {"api": "openai", "base_url": server.url}}
    document |= reaching(server, "secret")
    theirs = make_ring(document | flows_of("panel"), Team.objects.create(name="Secret team"))
    return play(theirs, "Secret task")


def add(client, model, /, **given):
    return client.post(f"/admin/rings/{model}/add/", {"team": Team.default().pk} | given)


def test_nothing_of_another_team_is_listed_offered_or_opened(admin, other):
    hook = other.team.webhook_set.create(url="http://secret.example.com")
    other.delivery_set.create(webhook=hook)
    other.team.channel_set.create(name="secret")
    for model in (model for model in django_admin.site._registry if model is not User):
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        theirs = model.objects.order_by("pk").last().pk
        for page in reverse(f"{name}_changelist"), reverse(f"{name}_add"):
            shown = admin.get(page).text
            assert "secret" not in shown.lower() and other.code not in shown
        for part in "change", "delete", "history":
            response = admin.post(reverse(f"{name}_{part}", args=[theirs]), {"post": "yes"})
            assert response.status_code in (302, 403)
        assert model.objects.filter(pk=theirs).exists()
    act(admin, "ring", "clone", [other.ring])
    assert Ring.objects.count() == 2


def test_nothing_is_made_in_or_from_another_team(admin, other):
    ours, theirs = (list(team.neuron_set.all()) for team in Team.objects.all())
    assert add(admin, "ring", **ring_form(theirs)).status_code == 200
    assert add(admin, "ring", **ring_form(theirs, team=other.team_id)).status_code == 200
    assert (
        add(
            admin, "neuron", **NEURON, kind="model", model="m", provider=Provider.objects.get().pk
        ).status_code
        == 200
    )
    assert add(admin, "ring", **ring_form(ours)).status_code == 302


def test_a_hosted_provider_is_theirs_to_add_but_never_an_address_or_a_variable(admin, server):
    elsewhere = {"base_url": server.url, "api": "openai", "api_key_env": "HOME"}
    for preset in "", "ollama":
        assert add(admin, "provider", **PROVIDER, **elsewhere, preset=preset).status_code == 200
    add(admin, "provider", **PROVIDER, **elsewhere, preset="groq", key=KEY)
    change = f"/admin/rings/provider/{Provider.objects.get().pk}/change/"
    assert admin.post(change, PROVIDER | elsewhere | {"preset": "openai"}).status_code == 302
    provider = Provider.objects.get()
    assert (provider.host, provider.api_key_env, provider.key()) == ("api.groq.com", "", KEY)
    refused = admin.post("/connect/", {"preset": "groq", "base_url": server.url, "key": KEY})
    assert (refused.status_code, server.requests) == (403, [])


def test_a_programs_address_is_neither_set_nor_shown(admin, server):
    assert "only a site admin" in add(admin, "neuron", **NEURON, kind="http", url=server.url).text
    change = f"/admin/rings/neuron/{Neuron.objects.get(name='ann').pk}/change/"
    assert server.url not in admin.get(change).text
    admin.post(change, NEURON | {"kind": "http", "url": f"{server.url}/other"})
    assert Neuron.objects.get(name="n").url == f"{server.url}/ann"


def test_a_name_that_is_taken_is_refused_in_words(admin):
    change = f"/admin/rings/neuron/{Neuron.objects.get(name='ann').pk}/change/"
    assert "already exists" in admin.post(change, NEURON | {"kind": "http", "name": "bob"}).text


def test_a_person_is_added_as_a_neuron(admin):
    assert "needs this" in add(admin, "neuron", **NEURON, kind="human").text
    add(admin, "neuron", **NEURON, kind="human", email="Ada@example.com")
    assert "ada@example.com" in admin.get(f"/teams/{Team.default().pk}/members/").text


@pytest.mark.parametrize(
    ("preset", "rules"), [("quick", (2, 2, False)), ("rigorous", (3, 5, True))]
)
def test_a_preset_sets_the_rules(admin, preset, rules):
    add(admin, "ring", **ring_form(Neuron.objects.all(), preset=preset))
    assert Ring.objects.values_list("wins", "rounds", "revision").get(name="new") == rules


def test_the_teams_settings_are_theirs_but_not_its_roles(admin):
    team = Team.default()
    promotion = {
        "TOTAL_FORMS": 1,
        "INITIAL_FORMS": 1,
        "0-id": admin.membership.pk,
        "0-role": "owner",
    }
    promotion |= {"0-team": team.pk, "0-user": admin.user.pk}
    given = {"name": "Ours", "cap_usd": "50", "keep_days": 30, "allow_guests": "on"}
    given |= {f"membership_set-{name}": value for name, value in promotion.items()}
    admin.post(f"/admin/rings/team/{team.pk}/change/", given)
    settings = Team.objects.values_list("cap_usd", "keep_days", "allow_guests", "allow_shares")
    assert (settings.get(), team.membership_set.get().role) == ((50, 30, True, False), "admin")


def test_the_test_mail_tells_how_it_went(admin, mail, settings):
    assert "accepted a message" in act(admin, "team", "test_mail", [Team.default()])
    assert mail.received[0].to == ["admin@example.com"]
    mail.refusals = ["554 Not from you"]
    assert "554 Not from you" in act(admin, "team", "test_mail", [Team.default()])
    settings.MAIL_SERVER = False
    assert "VERDION_MAIL_URL" in act(admin, "team", "test_mail", [Team.default()])


def test_a_site_admin_makes_a_team_and_can_delete_one_with_people_in_it(owner, client):
    empty = {"membership_set-TOTAL_FORMS": 0, "membership_set-INITIAL_FORMS": 0}
    client.post("/admin/rings/team/add/", {"name": "new"} | empty)
    team = owner.teams.get(name="new")
    team.neuron_set.create(name="ada", kind="human", email="ada@example.com")
    client.post(f"/admin/rings/team/{team.pk}/delete/", {"post": "yes"})
    assert owner.teams.count() == 1
