"""What is found out about a model is stored, shared by all workers, and open to an admin."""

import json
import time
from collections import Counter
from contextlib import suppress

import pytest

from judging.failures import Failure, TooLong
from judging.models import Call
from judging.providers import Exchange, Learner, Picture, PicturesRefused, Prompt, complete
from judging.worker.probe import probe_neuron
from rings.config import profiles, ring_file, seat_checks
from rings.config.endpoints import endpoint_of
from rings.config.lineup import Member
from rings.errors import BadInput
from rings.models import Neuron, Provider, Ring, Team
from tests.judging.providers.shapes import SCHEMA, error, openai
from tests.support.driving import play
from tests.support.visitors import HTMX, member

PICTURE = ["See", Picture("image/png", b"not really a picture")]


def answer(handler, **more):
    sent = json.dumps(handler.received.body)
    if "You are a judge" in sent:
        return openai('{"verdict": "tie", "conclusions": "same answer"}', **more)
    if "Map them" in sent:
        camp = {"labels": [f"@{n}" for n in range(1, 6)], "conclusion": "Go."}
        return openai(json.dumps({"camps": [camp]}), **more)
    return openai("Go by train.\nSHORT ANSWER: train", **more)


class Fussy:
    """A server that refuses two features, and takes its time over that."""

    def __init__(self, seconds=0.0):
        self.refused, self._seconds = Counter(), seconds

    def __call__(self, handler):
        for feature in "stream_options", "response_format":
            if feature in handler.received.body:
                self.refused[feature] += 1
                time.sleep(self._seconds)
                return error(400, f"Unsupported parameter: {feature}")
        return answer(handler)


def document(server, **settings):
    provider = {"api": "openai", "base_url": server.url, "max_concurrency": 20, **settings}
    neurons = {f"n{n}": {"provider": "p", "model": "Big", "bias": f"Bias {n}"} for n in range(5)}
    return {"providers": {"p": provider}, "neurons": neurons, "rings": {"r": {"seats": [*neurons]}}}


@pytest.fixture
def call(db, server):
    ring_file.apply(Team.default(), document(server))

    def call_afresh(user="U", schema=None, max_tokens=None, **changes):
        provider = Provider.objects.get()
        prompt = Prompt("Big", "S", user, schema, max_tokens, **changes)
        return complete(endpoint_of(provider), prompt, Exchange(), Learner(provider, "Big"))

    return call_afresh


def profile():
    return profiles.profile_of(Provider.objects.get(), "Big")


def connect(client, server):
    form = {"preset": "other", "base_url": server.url, "key": "k", "name": "r", "step": "create"}
    assert "HX-Redirect" in client.post("/connect/", form | {"typed": "Big"}, headers=HTMX)
    return Ring.objects.get(name="r")


def test_a_model_that_thinks_for_30000_tokens_loses_no_call_on_a_new_ring(owner, client, server):
    def think(handler):
        cap = handler.received.body["max_tokens"]
        usage = {"prompt_tokens": 900, "completion_tokens": min(cap, 30_500)}
        return answer(handler, usage=usage) if cap >= 30_500 else openai("", "length", usage)

    server.play(think)
    ring = connect(client, server)
    Neuron.objects.update(input_price=0, output_price=0)
    run = play(ring)
    assert run.result == "consensus" and not Call.objects.exclude(failure="").exists()
    assert len(server.requests) == 1 + run.calls and run.output_tokens == 30_500 * run.calls


def test_connects_test_meets_the_refusals_so_that_no_run_does(owner, client, server):
    server.play(fussy := Fussy())
    ring = connect(client, server)
    assert fussy.refused == {"stream_options": 1, "response_format": 1}
    run = play(ring)
    assert run.result == "consensus" and len(server.requests) == 3 + run.calls


def test_each_refusal_is_met_once_by_all_waves_workers_and_restarts(verdion, server):
    server.play(fussy := Fussy(seconds=0.5))
    verdion.apply(document(server))
    side_by_side = [verdion.start("ask", "r", "How?") for _ in range(2)]
    assert [each.wait(120) for each in side_by_side] == [0, 0]
    verdion.apply(document(server))
    verdion.run("ask", "r", "How?")
    assert fussy.refused == {"stream_options": 1, "response_format": 1}
    ((calls,),) = verdion.query("SELECT COUNT(*) FROM judging_call")
    assert len(server.requests) == calls + 2


@pytest.mark.parametrize(
    "words",
    [
        "max_tokens is too large. This model supports at most 4096",
        "You must be verified to stream this model",
        "`response_format` does not support streaming",
        "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
        "The maximum context length is 8000 tokens. However, you requested 64010 tokens",
    ],
)
def test_a_refused_request_is_not_sent_again(call, server, words):
    server.play(error(400, words), openai())
    assert call(schema=SCHEMA) == call(schema=SCHEMA) == "Hello"
    refused, _, later = (request.body for request in server.requests)
    assert later != refused and "response_format" in later


def test_a_prompt_that_is_too_long_sets_the_window_of_later_runs(call, server):
    server.play(error(400, "prompt is too long: 210000 tokens > 20000 maximum"))
    with pytest.raises(TooLong):
        call()
    assert Member.of(Neuron.objects.first()).file_room == 40_000


@pytest.mark.parametrize(
    "replies",
    [
        [error(400, "Your organization's format of key is wrong")],  # No change helps.
        [error(400, "max_tokens exceeds the 3000 tokens remaining"), openai()],
        [error(400, "The image exceeds 5 MB")],
        [error(429, "Slow down with those schemas")],
    ],
)
def test_what_says_nothing_of_the_model_is_not_kept(call, server, replies):
    before = profile()
    server.play(*replies)
    with suppress(Failure):
        call(PICTURE, SCHEMA)
    assert profile() == before


@pytest.mark.parametrize("fault", [openai(""), error(500, "The grammar crashed")])
@pytest.mark.parametrize("has_worked", [True, False])
def test_one_fault_does_not_cost_a_model_the_schemas_that_it_has_kept_to(
    call, server, fault, has_worked
):
    server.play(*[openai()] * has_worked, fault, openai())
    for _ in range(1 + has_worked):
        assert call(schema=SCHEMA) == "Hello"
    assert profile().schemas == has_worked


@pytest.mark.parametrize(
    ("asked", "words", "failure"),
    [
        ({"user": PICTURE}, "This is not a multimodal model", PicturesRefused),
        ({"effort": "high"}, "reasoning_effort is not supported", Failure),
    ],
)
def test_what_a_call_cannot_do_without_fails_again_with_no_request(
    call, server, asked, words, failure
):
    server.play(error(400, words), openai())
    for cause in words, "reset its profile":
        with pytest.raises(failure, match=cause):
            call(**asked)
    assert call() == "Hello" and len(server.requests) == 2


def test_a_trial_whose_process_died_holds_nobody_for_long(call, server):
    with profiles.changing(Provider.objects.get(), "Big") as record:
        record.trial, record.trial_until = ["schemas"], (until := time.time() + 0.3)
    server.play(openai())
    assert call() == "Hello" and time.time() >= until


def test_a_profile_that_is_settled_costs_a_call_no_query(call, server, django_assert_num_queries):
    server.play(openai())
    call()
    with django_assert_num_queries(1):  # the provider, with its address and key
        call()


def test_a_provider_that_is_pointed_elsewhere_starts_afresh(call, server):
    server.play(Fussy())
    call(schema=SCHEMA)
    assert not profile().schemas
    Provider.objects.update(base_url=f"{server.url}/other")
    assert profile().schemas


def test_a_ring_file_overrules_what_was_learned_and_a_refusal_of_that_is_loud(call, server):
    server.play(Fussy())
    call(schema=SCHEMA)
    fixed = {"window": 9000, "cap": 700, "schemas": True, "pictures": True, "streaming": False}
    ring_file.apply(Team.default(), document(server, models={"Big": fixed}))
    seated = Member.of(Neuron.objects.first())
    assert (seated.context_tokens, seated.sees_pictures) == (9000, True)
    with pytest.raises(Failure, match="A Ring file sets “schemas”"):
        call(schema=SCHEMA)
    assert server.requests[-1].body["max_tokens"] == 700
    assert "stream" not in server.requests[-1].body
    ring_file.apply(Team.default(), document(server))
    assert (profile().schemas, profile().cap) == (False, None)


@pytest.mark.parametrize(
    ("models", "words"),
    [
        (["Big"], "name: settings"),
        ({"Big": {"schema": False}}, "Did you mean “schemas”"),
        ({"Big": {"cap": 2.5}}, "providers.p.models.Big.cap: "),
        ({"Big": {"thinking": "hard"}}, "'budget' or 'none'"),
    ],
)
def test_a_wrong_override_is_named(db, server, models, words):
    with pytest.raises(BadInput, match=words):
        ring_file.apply(Team.default(), document(server, models=models))


@pytest.mark.parametrize("kind", [Provider, Neuron])
def test_an_admin_sees_a_profile_and_resets_it(call, server, kind):
    server.play(fussy := Fussy())
    call(schema=SCHEMA)
    admin, row = member("admin", "admin"), kind.objects.first().pk
    listing = f"/admin/rings/{kind._meta.model_name}/"
    page = "".join(admin.get(f"{listing}{row}/change/").text.split())
    assert "Schemas</th><td>no</td><td>arefusal" in page
    given = {"action": "reset_profiles", "_selected_action": [row]}
    assert "Reset 1 profile" in admin.post(listing, given, follow=True).text
    call(schema=SCHEMA)
    assert fussy.refused == {"stream_options": 2, "response_format": 2}


def test_admins_test_is_charged(call, server, owner, client):
    Neuron.objects.update(input_price=1000, output_price=0)
    server.play(
        lambda handler: answer(handler, usage={"prompt_tokens": 2000, "completion_tokens": 1})
    )
    given = {"action": "test", "_selected_action": [Neuron.objects.first().pk]}
    client.post("/admin/rings/neuron/", given)
    spent = Team.default().usage_set.values_list("member", "calls", "cost")
    assert list(spent) == [(owner.email, 1, 2)]


def test_a_shutdown_that_is_announced_later_is_found_within_a_week(call, server):
    with profiles.changing(Provider.objects.get(), "Big") as record:
        record.listed_at = time.time() - 8 * 24 * 3600
    server.play({"data": [{"id": "Big", "shutdown_date": "2027-02-01"}]}, answer)
    for _ in range(2):
        probe_neuron(Neuron.objects.first())
    assert [request.method for request in server.requests].count("GET") == 1
    ring = Ring.objects.get(name="r")
    assert "Big shuts down on 2027-02-01" in seat_checks.cautions(ring, ring.seating())[-1]
