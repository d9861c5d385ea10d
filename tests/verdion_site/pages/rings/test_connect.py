"""From a key and a model list to a Ring."""

import re
from decimal import Decimal
from html import unescape

import pytest
from django.urls import reverse

from rings.config.lineup import Member
from rings.models import Neuron, Provider, Ring, Stack, Team
from tests.judging.providers.shapes import KEY, anthropic, error, openai
from tests.support.driving import play

pytestmark = pytest.mark.usefixtures("owner")


@pytest.fixture
def connect(client, server):
    def post(step, **given):
        form = {"preset": "vllm", "base_url": server.url, "key": KEY, "name": "mine", "step": step}
        response = client.post("/connect/", form | given, headers={"HX-Request": "true"})
        assert KEY not in response.text
        return response

    server.play(openai("Ready"))
    return post


def test_the_list_is_the_providers_own_and_nothing_is_stored_yet(connect, server):
    server.play({"data": [{"id": "chat-<1>"}, {"id": "text-embedding"}]})
    shown = connect("list").text
    assert "chat-&lt;1&gt;" in shown and "embedding" not in shown
    assert not Provider.objects.exists()


def test_a_bad_key_is_told_with_the_providers_words(connect, server):
    server.play(error(401, f"Bad key {KEY}"))
    assert "Bad key [hidden]" in connect("list").text


def test_two_models_become_a_full_panel_with_different_biases(connect, server):
    response = connect("create", models=["one"], typed="org/two, one")
    ring = Ring.objects.get()
    assert response["HX-Redirect"] == f"/ask/?ring={ring.pk}"
    seated = [(seat.neuron.model, seat.neuron.bias) for seat in ring.seating()]
    assert [model for model, _ in seated] == [*["one", "org/two"] * 2, "one"]
    assert len(set(seated)) == 5 and str(ring.seating()[-1]) == "one practical"
    assert Provider.objects.get().key() == KEY
    assert sorted(request.body["model"] for request in server.requests) == ["one", "org/two"]


def test_connecting_again_adds_seats_and_shares_the_provider(connect):
    connect("create", models=["one"])
    connect("create", models=["two"], ring=Ring.objects.get().pk)
    assert (Ring.objects.get().seats.count(), Provider.objects.count()) == (6, 1)


def test_a_model_that_is_connected_again_keeps_its_price(connect):
    connect("create", models=["one"])
    Neuron.objects.update(input_price=1, output_price=2)
    connect("create", models=["one", "two"], name="second")
    stored = Neuron.objects.values_list("model", "input_price", "output_price")
    assert set(stored) == {("one", 1, 2), ("two", None, None)}


def test_a_model_that_does_not_answer_is_not_seated(connect, server):
    server.play(error(404, "No such model"))
    assert "one: The provider answered 404: No such model" in connect("create", models=["one"]).text
    assert not Neuron.objects.exists() and not Provider.objects.exists()


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"base_url": "localhost"}, "Give a full address"),
        ({"key": "two words"}, "A key has no spaces"),
        ({"models": []}, "Choose 1 to 12 models"),
        ({"name": " "}, "Give the new Ring a name"),
    ],
)
def test_a_wrong_form_names_the_cause_and_calls_nobody(connect, server, given, message):
    assert message in connect("create", **{"models": ["one"]} | given).text
    assert not server.requests


def test_connecting_a_seated_model_again_replaces_its_key(connect):
    connect("create", models=["one"], key="dead")
    connect("create", models=["one"], ring=Ring.objects.get().pk)
    assert [seat.neuron.provider.key() for seat in Ring.objects.get().seating()] == [KEY] * 5


def test_a_model_is_tried_as_a_run_would_call_it(connect, server):
    server.play(error(413, "Request too large on tokens per minute: Limit 200, Requested 64250"))
    assert "limit is too small" in connect("create", models=["one"]).text
    sent = server.requests[0].body
    assert (sent["max_tokens"], sent["stream"]) == (64_000, True)
    assert "verdict" in sent["response_format"]["json_schema"]["schema"]["properties"]
    server.play(openai(""))
    assert "has no text" in connect("create", models=["one"]).text


def test_another_server_is_connected_in_its_own_format_with_its_headers(connect, server):
    server.play(anthropic())
    connect("create", preset="other", api="anthropic", headers="X-Space: mine", models=["one"])
    provider = Provider.objects.get()
    assert (provider.api, provider.preset, provider.name) == ("anthropic", "", provider.host)
    assert provider.headers() == {"x-space": "mine"} and server.requests[0].headers["x-space"]
    connect("create", preset="other", api="anthropic", models=["one"], name="no headers")
    assert Provider.objects.count() == 2


def carried(page):
    return unescape(re.search('name="listed" value="(.*?)"', page.text)[1])


def test_what_the_list_says_is_kept(connect, server):
    one = {"id": "one", "capabilities": {"vision": True}, "context_length": 32_000}
    server.play({"data": [one, {"id": "two"}]}, openai())
    connect("create", models=["one", "two"], listed=carried(connect("list")))
    members = map(Member.of, Neuron.objects.all())
    stored = {(each.model, each.sees_pictures, each.context_tokens) for each in members}
    assert stored == {("one", True, 32_000), ("two", False, 128_000)}
    assert (
        "window: Input should"
        in connect("create", models=["one"], name="next", listed='{"one": {"window": "wide"}}').text
    )


def test_a_model_that_refuses_the_tests_picture_is_seated_as_one_that_cannot_see(connect, server):
    server.play(error(400, "This is not a multimodal model"), openai())
    connect("create", models=["llava"])
    assert ["image_url" in str(each.body) for each in server.requests] == [True, False]
    assert not Member.of(Neuron.objects.first()).sees_pictures


def test_a_model_that_will_shut_down_is_marked_and_its_ring_warns(connect, client, server):
    server.play({"data": [{"id": "old", "shutdown_date": "2027-02-01"}, {"id": "new"}]}, openai())
    listing = connect("list")
    assert listing.text.count("shuts down on 2027-02-01") == 1
    connect("create", models=["old", "new"], listed=carried(listing))
    ring = Ring.objects.get()
    for page in (
        client.post("/ask/forecast/", {"ring": ring.pk}),
        client.get(reverse("rings", args=[ring.team_id])),
    ):
        assert page.text.count("old shuts down on 2027-02-01") == 1
        assert "new shuts down" not in page.text


def test_each_test_call_is_charged_even_if_the_model_is_not_seated(connect, server, owner):
    usage = {"prompt_tokens": 1000, "completion_tokens": 100}
    server.play(openai("Cut", "length", usage))
    assert "cut off" in connect("create", preset="other", models=["one"]).text
    server.play(openai("Ready", usage=usage))
    connect("create", preset="other", models=["one"])
    spent = Team.default().usage_set.values_list("member", "model", "calls", "tokens", "cost")
    assert list(spent) == [(owner.email, "one", 2, 2200, Decimal("0.03"))]
    Team.objects.update(cap_usd="0.01")
    assert "reached its cap" in connect("create", models=["two"], name="next").text
    assert len(server.requests) == 2


def test_the_name_that_is_offered_is_not_a_stacks(connect):
    Stack.objects.create(team=Team.default(), name="panel")
    assert 'value="panel 2"' in connect("list").text


def test_a_run_that_a_dead_key_has_paused_leads_to_the_key_and_back(connect, client, server):
    connect("create", models=["one"], key="dead")
    server.play(error(401, "Bad key"))
    run = play(Ring.objects.get(), depth="quick")
    shown = client.get(run.get_absolute_url()).text
    address = re.search(r'href="([^"]*)">Its provider', shown)[1]
    given = {"name": "p", "api": "openai", "base_url": server.url, "max_concurrency": 4, "key": KEY}
    assert client.post(address, given).url == run.get_absolute_url()
    assert Provider.objects.get().key() == KEY


def test_the_forecast_spells_a_provider_as_it_is_named(connect, client):
    connect("create", models=["one"])
    assert "and vllm (" in client.post("/ask/forecast/", {"ring": Ring.objects.get().pk}).text


def test_the_list_that_set_prices_leads_to_shows_which_are_set(connect, client):
    connect("create", preset="other", models=["one", "two"])
    Neuron.objects.filter(model="one").update(input_price="0.25", output_price=10)
    asked = client.post("/ask/forecast/", {"ring": Ring.objects.get().pk}).text
    listed = client.get(re.search(r'href="([^"]*)">Set prices', asked)[1]).text
    assert (listed.count("$0.25 in, $10 out"), listed.count("Not set")) == (3, 2)


def test_one_price_serves_every_seat_of_a_model(connect, client):
    connect("create", preset="other", models=["one", "two"])
    asked = client.post("/ask/forecast/", {"ring": Ring.objects.get().pk}).text
    assert "Set prices in Admin" in asked and asked.count(Provider.objects.get().host) == 1
    Neuron.objects.filter(name="one creative").update(input_price=7, output_price=7)
    address = f"/admin/rings/neuron/{Neuron.objects.get(name='one').pk}/change/"
    form = client.get(address).context["adminform"].form
    given = {field.name: field.value() for field in form if field.value() is not None}
    client.post(address, given | {"input_price": 1, "output_price": 2})
    assert dict(Neuron.objects.exclude(input_price=None).values_list("name", "input_price")) == {
        "one": 1,
        "one practical": 1,
        "one creative": 7,
    }
