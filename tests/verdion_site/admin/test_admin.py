import pytest
from django.contrib import admin
from django.core.management import call_command
from django.urls import reverse

from rings.config import ring_file
from rings.models import Neuron, Provider, Ring, Team
from tests.judging.providers.shapes import KEY
from tests.judging.tools.scenes import reaching
from tests.support.driving import play
from tests.support.panel import down
from tests.tournaments.kinds.flows.scenes import flows_of

pytestmark = pytest.mark.usefixtures("owner")


def ring_form(neurons, **changes):
    rules = {"wins": 2, "rounds": 3, "self_judging": "blind", "on_failure": "pause", "steps": 5}
    form = {"team": Team.default().pk, "name": "new", "budget_usd": 1, "budget_calls": 9, **rules}
    form |= {"answer_form": "open", "seats-TOTAL_FORMS": len(neurons), "seats-INITIAL_FORMS": 0}
    for n, neuron in enumerate(neurons):
        seat = {
            "neuron": neuron.pk,
            "submits": "on",
            "judges": "on",
            "weight": 1,
            "deadline_hours": 24,
        }
        form |= {f"seats-{n}-{name}": value for name, value in seat.items()}
    return form | changes


def act(client, model, action, rows):
    given = {"action": action, "_selected_action": [row.pk for row in rows]}
    return client.post(f"/admin/rings/{model}/", given, follow=True).text


def test_the_migrations_match_the_models(capsys):
    call_command("makemigrations", check=True, dry_run=True)
    assert "No changes detected" in capsys.readouterr().out


def test_every_page_opens_and_history_is_read_only(ring, client, server):
    ring.team.webhook_set.create(url=server.url)
    play(ring)
    ring_file.apply(ring.team, flows_of("panel") | reaching(server))
    Provider.objects.create(team=ring.team, name="p", api="openai", base_url=server.url)
    channel = ring.team.channel_set.create(name="general")
    for model in admin.site._registry:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        change = reverse(f"{name}_change", args=[model.objects.first().pk])
        editable = 200 if model._meta.app_label == "rings" or model is type(channel) else 403
        assert client.get(reverse(f"{name}_changelist"), {"q": "a"}).status_code == 200
        assert client.get(change).status_code == 200
        assert client.post(change).status_code == editable
        assert client.get(reverse(f"{name}_add")).status_code == editable


def test_a_ring_made_here_runs_and_shows_its_luck(ring, client):
    client.post("/admin/rings/ring/add/", ring_form(Neuron.objects.all(), budget_calls=500))
    made = Ring.objects.get(name="new")
    assert play(made).result == "consensus"
    assert "coin-flip judges reach" in client.get(f"/admin/rings/ring/{made.pk}/change/").text


@pytest.mark.parametrize(
    ("seats", "changes", "message"),
    [(2, {}, "This one has 2"), (4, {"wins": 1}, "wins must be from 2 to 3")],
)
def test_a_ring_that_cannot_run_is_refused_in_plain_words(ring, client, seats, changes, message):
    form = ring_form(Neuron.objects.all()[:seats], **changes)
    assert message in client.post("/admin/rings/ring/add/", form).text
    assert Ring.objects.count() == 1


def test_a_key_is_kept_until_it_is_replaced_or_removed(client):
    form = {"team": Team.default().pk, "name": "p", "preset": "groq", "max_concurrency": 4}
    assert KEY not in client.post("/admin/rings/provider/add/", {"key": KEY}).text
    client.post("/admin/rings/provider/add/", form | {"key": KEY})
    change = f"/admin/rings/provider/{Provider.objects.get().pk}/change/"
    for given, stored in ({}, KEY), ({"key": "other"}, "other"), ({"forget_key": "on"}, ""):
        assert client.post(change, form | given).status_code == 302
        assert Provider.objects.get().key() == stored


def test_an_admin_cannot_delete_their_own_account(client, owner):
    assert client.post(f"/admin/rings/user/{owner.pk}/delete/", {"post": "yes"}).status_code == 403
    given = {"action": "delete_selected", "_selected_action": [owner.pk], "post": "yes"}
    assert "Cannot delete" in client.post("/admin/rings/user/", given).text
    owner.refresh_from_db()


def test_a_clone_has_the_same_seats(ring, client):
    act(client, "ring", "clone", [ring])
    seats = [[seat.neuron for seat in each.seating()] for each in Ring.objects.all()]
    assert len(seats) == 2 and seats[0] == seats[1] != []


def test_testing_neurons_tells_what_each_said(ring, panel, client):
    panel.on("submit", down, seats=["bob"])
    shown = act(client, "neuron", "test", Neuron.objects.all())
    assert "it said “Plan 0”" in shown and "“bob”: The program answered with status 500" in shown


def test_a_stack_and_a_cluster_made_here_are_checked_and_run(ring, client):
    def form(name, *steps, **more):
        given = {"team": ring.team_id, "name": name, "returns": 1, "inherits": 5000, **more}
        given |= {"budget_usd": 1, "budget_calls": 500, "steps-INITIAL_FORMS": 0}
        for n, step in enumerate(steps):
            given |= {f"steps-{n}-{key}": value for key, value in {"ring": ring.pk, **step}.items()}
        return given | {"steps-TOTAL_FORMS": len(steps)}

    stack, cluster = "/admin/rings/stack/add/", "/admin/rings/cluster/add/"
    step, ends = {"order": 1, "brief": "Think"}, {"planner": ring.pk, "synthesis": ring.pk}
    assert "2 to 12 steps" in client.post(stack, form("two", step)).text
    assert "already has this name" in client.post(stack, form("panel", step, step)).text
    endless = client.post(cluster, form("many", {"topics": "law"}))
    assert endless.text.count("needs one of its") == 2
    client.post(stack, form("two", step, step))
    client.post(cluster, form("many", {"topics": "Law, tax"}, **ends))
    client.post(stack, form("last", {"order": "", "brief": "Added"}, step, step | {"order": 2}))
    assert ring.team.called("last").steps.last().brief == "Added"
    assert play(ring.team.called("two")).result == "consensus"
    assert ring.team.called("many").steps.get().topic_list == ["law", "tax"]
    assert "Cluster of 1 Ring" in client.get("/ask/").text
    assert "Cluster: panel → panel → panel" in client.get(f"/teams/{ring.team_id}/rings/").text
    assert "Created the Stack “panel proposal”" in act(client, "ring", "stack", [ring])
