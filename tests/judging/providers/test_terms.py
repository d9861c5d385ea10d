"""What is given up when a server refuses a request. The wordings are those that servers use."""

import json

import pytest

from judging.providers import Picture, PicturesRefused, PrefixEnd
from tests.judging.providers.shapes import (
    ALL,
    SCHEMA,
    ask,
    error,
    failure_of,
    kind,
    openai,
    responses,
)
from tests.support.server import Reply

WITH_PICTURE = ["See", Picture("image/png", b"not really a picture")]
PER_MINUTE = (
    "Request too large for model `m` on tokens per minute (TPM): Limit 6000, Requested {}, "
    "please reduce your message size and try again."
)
WINDOW = "This model's maximum context length is 8000 tokens"
NO_UPSTREAM = error(404, "No endpoints found that can handle the requested parameters.")


def caps(server):
    return [request.body["max_tokens"] for request in server.requests]


@pytest.mark.parametrize(
    ("status", "words", "cap"),
    [
        (400, "max_tokens is too large: 16384. This model supports at most 4096 completion", 4096),
        (400, "max_tokens: 16384 > 8192, which is the maximum allowed for claude-20241022", 8192),
        (400, "`max_completion_tokens` must be less than or equal to `8192`", 8192),
        (400, "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]", 8192),
        (400, "maxOutputTokens of 16384: the range is 1 (inclusive) to 8193 (exclusive)", 8192),
        (400, "max_tokens is too large", 8192),
        (400, f"{WINDOW}. However, you requested 17384 tokens (1000 in the messages)", 6300),
        (400, f"{WINDOW}. However, you requested about 17384 tokens", 6300),
        (400, f"'max_tokens' is too large. {WINDOW} and your request has 1000 input tokens", 6300),
        (400, f"{WINDOW}. However, you requested 16384 output tokens and your prompt", 7970),
        (400, "input length and `max_tokens` exceed context limit: 1000 + 16384 > 8000", 6300),
        (422, "tokens + `max_new_tokens` must be <= 8000. Given: 1000 `inputs` tokens", 6300),
        (413, PER_MINUTE.format(17384), 4500),
        (429, PER_MINUTE.format(17384), 4500),
    ],
)
def test_a_cap_that_is_too_high_is_lowered_and_the_schema_kept(server, status, words, cap):
    server.play(error(status, words), openai())
    assert ask(server, "openai", max_tokens=16384, schema=SCHEMA) == "Hello"
    assert caps(server) == [16384, cap]
    assert "response_format" in server.requests[1].body


@pytest.mark.parametrize(
    ("status", "words"),
    [
        (413, PER_MINUTE.format(16384 + 5900)),
        (413, PER_MINUTE.format(7000)),
        (400, f"{WINDOW}. However, your messages resulted in 9000 tokens."),
        (400, f"{WINDOW}. However, you requested 25384 tokens (9000 in the messages)"),
    ],
)
def test_no_cap_helps_a_prompt_that_is_too_long(server, status, words):
    server.play(error(status, words))
    failure = failure_of(ask, server, "openai", max_tokens=16384)
    assert (kind(failure), caps(server)) == ("permanent", [16384])


def test_a_cap_is_not_lowered_for_ever(server):
    server.play(error(400, "max_tokens is too large"))
    assert "too large" in str(failure_of(ask, server, "openai", max_tokens=160_000))
    assert caps(server) == [160_000, 80_000, 40_000, 20_000, 10_000]


def test_a_reply_that_fills_a_lowered_cap_does_not_ask_for_a_higher_one(server):
    server.play(error(400, "max_tokens must be at most 4096"), openai("Hel", "length"))
    failure = failure_of(ask, server, "openai", max_tokens=8192)
    assert kind(failure) == "cut off"
    assert "4096 output tokens" in str(failure) and "allows no more" in str(failure)


def test_a_thinking_budget_stays_below_a_lowered_cap(server):
    server.play(error(400, "max_tokens: 24676 > 8192, which is the maximum"), ALL["anthropic"]())
    ask(server, "anthropic", model="claude-haiku-4-5", effort="high")
    assert server.requests[1].body["thinking"]["budget_tokens"] < caps(server)[1] == 8192


@pytest.mark.parametrize(
    ("api", "refusal"),
    [
        (
            "openai",
            error(400, "Invalid content type. image_url is only supported by certain models"),
        ),
        ("openai", error(404, "No endpoints found that support image input")),
        ("openai", error(400, "messages[1].content must be a string")),
        ("openai", error(400, "m is not a multimodal model")),
        ("openai", error(500, "image input is not supported - hint: provide the mmproj")),
        ("openai", Reply("<title>Request Entity Too Large</title>", 413)),
        ("responses", error(400, "Unsupported image format", code="invalid_image_format")),
        ("anthropic", error(400, "messages.0.content.1.image.source.base64: exceeds 5 MB")),
        ("gemini", error(400, "Image input modality is not enabled for this model")),
        ("ollama", Reply({"error": "this model does not support image input"}, 400)),
    ],
)
def test_refused_pictures_are_for_the_caller_to_drop(server, api, refusal):
    server.play(refusal)
    failure = failure_of(ask, server, api, user=WITH_PICTURE, schema=SCHEMA)
    assert isinstance(failure, PicturesRefused) and failure.permanent
    assert len(server.requests) == 1
    assert not isinstance(failure_of(ask, server, api), PicturesRefused)


@pytest.mark.parametrize(
    "refusal", [error(404, "No model llama-vision-9"), error(429, "Too many images"), error(401)]
)
def test_other_faults_are_not_blamed_on_pictures(server, refusal):
    server.play(refusal)
    assert not isinstance(failure_of(ask, server, "openai", user=WITH_PICTURE), PicturesRefused)


@pytest.mark.parametrize(
    ("api", "refusal", "dropped"),
    [
        ("openai", error(400, "Your organization must be verified to stream this model"), "stream"),
        ("openai", error(400, "`response_format` does not support streaming"), "stream"),
        ("openai", Reply({"detail": [{"loc": ["body", "stream_options"]}]}, 422), "stream_options"),
        ("anthropic", error(400, "cache_control: Extra inputs are not permitted"), "cache_control"),
    ],
)
def test_what_a_server_does_not_take_is_left_out_once(server, api, refusal, dropped):
    server.play(refusal, ALL[api]())
    assert ask(server, api, user=["U", PrefixEnd()], schema=SCHEMA) == "Hello"
    first, second = (json.dumps(request.body) for request in server.requests)
    assert f'"{dropped}"' in first and f'"{dropped}"' not in second and "properties" in second
    server.play(refusal)
    assert kind(failure_of(ask, server, api, user=["U", PrefixEnd()])) == "permanent"
    assert len(server.requests) == 4


@pytest.mark.parametrize(
    ("api", "words"),
    [
        ("openai", "Unsupported parameter: 'reasoning_effort' is not supported with this model."),
        ("anthropic", "output_config.effort: This model does not support the effort parameter."),
        ("gemini", "Thinking level is not supported for this model."),
        ("ollama", '"m" does not support thinking'),
    ],
)
def test_an_effort_that_was_asked_for_is_not_dropped_in_silence(server, api, words):
    server.play(error(400, words))
    failure = failure_of(ask, server, api, effort="high", schema=SCHEMA)
    assert failure.permanent and "change or remove that setting" in str(failure)
    assert len(server.requests) == 1


def test_openrouter_keeps_the_schema_if_it_is_the_effort_that_no_upstream_takes(server):
    server.play(NO_UPSTREAM, NO_UPSTREAM, openai())
    ask(server, "openai", preset="openrouter", schema=SCHEMA, effort="low")
    asked = [("response_format" in r.body, "reasoning" in r.body) for r in server.requests]
    assert asked == [(True, True), (True, False), (False, True)]


def test_groq_is_not_asked_to_stream_a_schema(server):
    server.play(openai())
    for schema in None, SCHEMA:
        ask(server, "openai", preset="groq", schema=schema)
    assert [request.body.get("stream") for request in server.requests] == [True, None]


def test_a_model_that_needs_the_responses_api_gets_it(server):
    server.play(error(404, "This model is only supported in v1/responses"), responses())
    assert ask(server, "openai") == ask(server, "openai", preset="openai", model="gpt-5.5-pro")
    paths = [request.path for request in server.requests]
    assert paths == ["/v1/chat/completions", "/v1/responses", "/v1/responses"]


def test_blanks_without_end_in_json_mode_are_an_empty_reply(server):
    server.play(openai("\n " * 500, "length"), openai())
    assert ask(server, "openai", schema=SCHEMA) == "Hello"


@pytest.mark.parametrize(
    ("preset", "changes", "cap"),
    [
        ("", {}, 64_000),
        ("", {"effort": "high"}, 64_000),
        ("", {"context_tokens": 4096}, 64_000),
        ("", {"more_room": True}, 127_999),
        ("", {"user": "four" * 59_999}, 38_000),
        ("ollama", {"model": "big:cloud"}, 64_000),
        ("lmstudio", {"context_tokens": 16_384}, 8192),
        ("lmstudio", {"context_tokens": 65_536}, 32_768),
    ],
)
def test_with_no_cap_of_its_own_a_model_gets_room_to_think(server, preset, changes, cap):
    server.play(openai())
    ask(server, "openai", preset=preset, max_tokens=None, **changes)
    assert caps(server) == [cap]


def test_credit_for_less_than_the_whole_cap_is_enough(server):
    words = "This request requires more credits. You requested 64000, but can only afford 9000"
    server.play(error(402, words), openai())
    assert ask(server, "openai", max_tokens=None) == "Hello"
    assert caps(server) == [64_000, 8100]
