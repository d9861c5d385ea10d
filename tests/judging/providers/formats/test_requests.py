"""What is sent to each provider."""

import json

import pytest

from judging.providers import Endpoint, Exchange
from rings.config.presets import PRESETS
from tests.judging.providers.shapes import (
    ALL,
    GOOD,
    KEY,
    SCHEMA,
    ask,
    error,
    failure_of,
    kind,
    openai,
)
from tests.support.server import Reply

USER = {"role": "user", "content": "U"}
MESSAGES = [{"role": "system", "content": "S"}, USER]
BODIES = {
    "openai": {
        "model": "m",
        "messages": MESSAGES,
        "max_tokens": 100,
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "reply", "strict": True, "schema": SCHEMA},
        },
        "stream": True,
        "stream_options": {"include_usage": True},
    },
    "anthropic": {
        "model": "m",
        "system": "S",
        "messages": [USER],
        "max_tokens": 100,
        "output_config": {"format": {"type": "json_schema", "schema": SCHEMA}},
        "stream": True,
    },
    "gemini": {
        "systemInstruction": {"parts": [{"text": "S"}]},
        "contents": [{"role": "user", "parts": [{"text": "U"}]}],
        "generationConfig": {
            "maxOutputTokens": 100,
            "responseMimeType": "application/json",
            "responseJsonSchema": SCHEMA,
        },
    },
    "ollama": {
        "model": "m",
        "messages": MESSAGES,
        "stream": True,
        "options": {"num_ctx": 8192, "num_predict": 100},
        "truncate": False,
        "shift": False,
        "format": SCHEMA,
    },
}
AZURE = [
    "/openai/deployments/mine/chat/completions?api-version=2025-01-01-preview",
    "/openai/responses?api-version=2025-04-01-preview",
]
BEARER = {"authorization": f"Bearer {KEY}"}


def sent(server, api, **options):
    server.play(GOOD[api]())
    assert ask(server, api, **options) == "Hello"
    return server.requests[-1]


def keys_in(request):
    names = {"authorization", "api-key", "x-api-key", "x-goog-api-key"}
    return {name: value for name, value in request.headers.items() if name in names}


@pytest.mark.parametrize("api", GOOD)
def test_the_whole_body_is_sent_and_recorded(server, api):
    exchange = Exchange()
    assert sent(server, api, schema=SCHEMA, exchange=exchange).body == BODIES[api]
    assert json.loads(exchange.request) == BODIES[api]
    assert json.loads(exchange.response) == GOOD[api]()


@pytest.mark.parametrize("api", GOOD)
def test_only_ollama_is_told_how_long_a_list_may_be(server, api):
    points = {"type": "array", "items": {"type": "string"}, "minItems": 1, "maxItems": 9}
    body = json.dumps(sent(server, api, schema=SCHEMA | {"properties": {"points": points}}).body)
    assert '"minItems": 1' in body
    assert ('"maxItems": 9' in body) == (api == "ollama")


@pytest.mark.parametrize(
    ("api", "preset", "pasted", "path"),
    [
        ("openai", "", ["", "/v1", "/v1/ ", "/v1/chat/completions"], "/v1/chat/completions"),
        ("openai", "", ["/gateway/v4"], "/gateway/v4/chat/completions"),
        ("openai", "azure", ["/", "/openai", "/openai/v1", *AZURE], "/openai/v1/chat/completions"),
        ("openai", "", ["/v1?a=b", "/v1/chat/completions?a=b#top"], "/v1/chat/completions?a=b"),
        ("anthropic", "", ["/v1/messages?a=b"], "/v1/messages?a=b"),
        ("gemini", "", ["?alt=sse&a=b"], "/v1beta/models/m:streamGenerateContent?alt=sse&a=b"),
        ("anthropic", "", ["", "/", "/v1/"], "/v1/messages"),
        ("anthropic", "", ["/anthropic"], "/anthropic/v1/messages"),
        (
            "gemini",
            "",
            ["", "/v1", "/v1beta/", "/v1beta/models/x:generateContent"],
            "/v1beta/models/m:streamGenerateContent?alt=sse",
        ),
        ("ollama", "", ["", "/", "/api", "/v1", "/api/chat"], "/api/chat"),
    ],
)
def test_pasted_addresses(server, api, preset, pasted, path):
    assert {sent(server, api, preset=preset, path=each).path for each in pasted} == {path}


def test_a_gemini_model_name_stays_in_its_place_in_the_path(server):
    path = sent(server, "gemini", model="models/a/b?c").path
    assert path == "/v1beta/models/a%2Fb%3Fc:streamGenerateContent?alt=sse"


@pytest.mark.parametrize(
    ("api", "preset", "headers"),
    [
        ("openai", "", BEARER),
        ("openai", "azure", {"api-key": KEY}),
        ("anthropic", "anthropic", BEARER),
        ("anthropic", "", {"x-api-key": KEY, **BEARER}),
        ("gemini", "", {"x-goog-api-key": KEY}),
        ("ollama", "", BEARER),
    ],
)
def test_where_the_key_goes(server, api, preset, headers):
    assert keys_in(sent(server, api, preset=preset, key=f" {KEY}\n")) == headers
    assert keys_in(sent(server, api, preset=preset, key="")) == {}


@pytest.mark.parametrize(("preset", "version"), [("anthropic", "2026-10-21"), ("", "2023-06-01")])
def test_anthropic_versions(server, preset, version):
    assert sent(server, "anthropic", preset=preset).headers["anthropic-version"] == version


@pytest.mark.parametrize("preset", [name for name in PRESETS if PRESETS[name].api == "openai"])
def test_the_name_of_the_cap(server, preset):
    newer = preset in ("openai", "azure", "azure-entra", "groq", "cerebras")
    caps = [name for name in sent(server, "openai", preset=preset).body if name.startswith("max")]
    assert caps == ["max_completion_tokens" if newer else "max_tokens"]


def test_a_gateway_that_asks_for_the_newer_cap_gets_it(server):
    message = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
    server.play(error(400, message), openai())
    assert ask(server, "openai") == "Hello"
    assert [name for name in server.requests[1].body if "max" in name] == ["max_completion_tokens"]


def test_openrouter_may_drop_nothing_in_silence(server):
    body = sent(server, "openai", preset="openrouter", schema=SCHEMA).body
    assert body["plugins"] == [{"id": "context-compression", "enabled": False}]
    assert body["provider"] == {"require_parameters": True}


@pytest.mark.parametrize(("user", "mode"), [("Reply in JSON", "json_object"), ("Reply", "text")])
def test_deepseek_gets_json_mode(server, user, mode):
    body = sent(server, "openai", preset="deepseek", schema=SCHEMA, user=user).body
    assert body["response_format"] == {"type": mode}


@pytest.mark.parametrize(
    ("api", "refusal"),
    [
        ("openai", error(400, "This response_format type is unavailable now")),
        ("openai", error(400, "Not supported", param="response_format")),
        ("openai", error(404, "No endpoints found that can handle the requested parameters.")),
        ("openai", error(200, "json_schema is not supported", code=400)),
        ("openai", Reply({"detail": [{"loc": ["body", "response_format"]}]}, 422)),
        ("anthropic", error(400, "output_config: Extra inputs are not permitted")),
        ("gemini", error(400, 'Unknown name "responseJsonSchema"')),
        ("gemini", error(400, "JSON mode is not enabled for this model")),
        ("ollama", Reply({"error": "invalid JSON schema in format"}, 500)),
    ],
)
def test_a_refused_schema_is_dropped_once(server, api, refusal):
    server.play(refusal, GOOD[api]())
    assert ask(server, api, schema=SCHEMA) == "Hello"
    assert ["properties" in str(request.body) for request in server.requests] == [True, False]
    server.play(refusal)
    failure_of(ask, server, api, schema=SCHEMA)
    assert len(server.requests) == 4
    failure_of(ask, server, api)
    assert len(server.requests) == 5


def test_other_errors_are_not_resent(server):
    server.play(error(400, "The prompt is too long"))
    failure_of(ask, server, "openai", schema=SCHEMA)
    assert len(server.requests) == 1


BILLED = {
    "openai": {"usage": {"prompt_tokens": 5, "completion_tokens": 2}},
    "anthropic": {"usage": {"input_tokens": 5, "output_tokens": 2}},
    "gemini": {"usage": {"promptTokenCount": 5, "candidatesTokenCount": 2}},
    "ollama": {"prompt_eval_count": 5, "eval_count": 2},
}


@pytest.mark.parametrize("api", GOOD)
@pytest.mark.parametrize("nothing", ["", " \n", None])
def test_a_reply_that_is_empty_in_json_mode_is_asked_for_once_without_it(server, api, nothing):
    server.play(GOOD[api](nothing, **BILLED[api]), GOOD[api](**BILLED[api]))
    assert ask(server, api, exchange := Exchange(), schema=SCHEMA) == "Hello"
    assert ["properties" in str(request.body) for request in server.requests] == [True, False]
    assert (exchange.input_tokens, exchange.output_tokens) == (10, 4)
    server.play(GOOD[api](nothing))
    assert kind(failure_of(ask, server, api, schema=SCHEMA)) == "unreadable"
    assert len(server.requests) == 4


@pytest.mark.parametrize("name", [name for name in PRESETS if PRESETS[name].base_url])
def test_a_preset_is_known_by_its_address(name):
    assert Endpoint(PRESETS[name].api, PRESETS[name].base_url + "/").vendor == name


@pytest.mark.parametrize(
    ("url", "vendor"),
    [
        ("https://api.deepseek.com", "deepseek"),
        ("https://mine.openai.azure.com/openai/v1", "azure"),
        ("https://api.openai.com.example/v1", ""),
        ("", ""),
    ],
)
def test_other_addresses(url, vendor):
    assert Endpoint("openai", url).vendor == vendor


def test_an_unknown_api_is_permanent(server):
    assert kind(failure_of(ask, server, "telex")) == "permanent"


@pytest.mark.parametrize("preset", [name for name in PRESETS if PRESETS[name].api == "openai"])
def test_openai_is_asked_not_to_store_a_chat(server, preset):
    body = sent(server, "openai", preset=preset).body
    assert body.get("store") is (False if preset == "openai" else None)


@pytest.mark.parametrize("api", ["openai", "responses"])
def test_a_short_task_fills_no_cache(server, api):
    server.play(ALL[api]())
    for model in "gpt-6-sol", "gpt-5.5":
        ask(server, api, preset="openai", model=model)
    newer, older = (request.body for request in server.requests)
    assert newer["prompt_cache_options"] == {"mode": "explicit"} and "breakpoint" not in str(newer)
    assert "prompt_cache" not in str(older)


@pytest.mark.parametrize(
    ("pasted", "model"),
    [
        *((pasted, "claude-opus-5-5") for pasted in ("", "/openai/v1", *AZURE)),
        ("/anthropic", "mine"),
        ("/anthropic/v1/messages", "mine"),
    ],
)
def test_claude_on_azure_is_reached_at_its_own_path(server, pasted, model):
    server.play(GOOD["anthropic"]())
    assert ask(server, "openai", preset="azure", path=pasted, model=model) == "Hello"
    (request,) = server.requests
    assert (request.path, keys_in(request)) == ("/anthropic/v1/messages", {"x-api-key": KEY})


@pytest.mark.parametrize(("model", "requests"), [("Mistral-Large-3", 1), ("mine", 2)])
def test_mistral_on_azure_gets_the_older_cap(server, model, requests):
    fault = {"type": "extra_forbidden", "loc": ["body", "max_completion_tokens"], "input": 100}
    refusal = Reply({"detail": [fault | {"msg": "Extra inputs are not permitted"}]}, 422)
    server.play(lambda handler: openai() if "max_tokens" in handler.received.body else refusal)
    assert ask(server, "openai", preset="azure", model=model) == "Hello"
    assert len(server.requests) == requests


@pytest.mark.parametrize(
    ("api", "preset", "members"),
    [
        ("ollama", "", {"think": False}),
        ("openai", "", {"reasoning_effort": "none"}),
        ("openai", "deepseek", {"thinking": {"type": "disabled"}}),
        ("anthropic", "", {"thinking": {"type": "disabled"}}),
        ("gemini", "", {"thinkingConfig": {"thinkingBudget": 0}}),
    ],
)
def test_an_effort_of_none_turns_thinking_off(server, api, preset, members):
    plain, body = (sent(server, api, preset=preset, effort=each).body for each in ("", "none"))
    plain, body = (each.get("generationConfig", each) for each in (plain, body))
    assert body == plain | members
