"""Errors: whether to retry, what the owner reads, and that the key never shows."""

import pytest

from judging.providers import Endpoint, Exchange
from judging.transport import MAX_MESSAGE_CHARS
from tests.judging.providers.shapes import (
    GOOD,
    KEY,
    ask,
    error,
    failure_of,
    kind,
    openai,
)
from tests.support.server import Reply

REACHED = "Could not finish the message because max_tokens or model output limit was reached."
WAIT = {"retry-after": "7"}
SPENT = [
    "insufficient_quota",
    "credit_balance_exhausted",
    "billing_not_active",
    "organization_usage_limit_exceeded",
    "project_spend_limit_exceeded",
]


def quota(*names):
    details = [{"violations": [{"quotaId": name} for name in names]}, {"retryDelay": "36s"}]
    return error(429, "Check your quota and billing", code=429, details=details)


def capped(code):
    return error(429, type="rate_limit_error", details={"error_code": code})


@pytest.mark.parametrize(
    ("api", "reply", "expected", "words"),
    [
        *[("openai", error(429, code=code), "permanent", "credit") for code in SPENT],
        ("openai", error(429, type="insufficient_quota", code=None), "permanent", "credit"),
        ("openai", error(429, "Request too large for m on TPM"), "permanent", "too large"),
        ("openai", error(429, code="rate_limit_exceeded"), "busy", "429"),
        ("openai", error(429, code="slow_down"), "busy", "429"),
        ("openai", error(401, "Incorrect key"), "permanent", "Check the provider's API key"),
        ("openai", error(404), "permanent", "model's name"),
        ("openai", error(400, "Too long", code="context_length_exceeded"), "permanent", "Too long"),
        ("openai", error(400, "Full", type="exceed_context_size_error"), "permanent", "Full"),
        ("openai", error(400, "Filtered", code="content_filter"), "permanent", "Filtered"),
        ("openai", error(500, headers={"x-should-retry": "false"}), "permanent", "500"),
        ("openai", Reply("<html><title>Bad gateway</title>", 502), "retry", "502: Bad gateway."),
        ("openai", Reply("", 500), "retry", "no reason given"),
        ("openai", Reply("", 308, {"location": "/new"}), "permanent", "final address"),
        ("openai", error(400, REACHED), "cut off", "100 output tokens"),
        # OpenRouter
        ("openai", error(200, "Slow", code=429), "busy", "Slow"),
        ("openai", error(200, code=403), "permanent", "No"),
        ("openai", error(200, code=502, metadata={"raw": "Upstream"}), "retry", "Upstream"),
        ("openai", {"choices": [{"error": {"code": 429, "message": "Slow"}}]}, "busy", "Slow"),
        ("openai", error(402), "permanent", "credit"),
        ("openai", error(402, headers=WAIT), "busy", "402"),
        ("openai", error(403, "Flagged"), "permanent", "Flagged"),
        # Groq
        ("openai", error(400, "Bad schema", code="json_validate_failed"), "unreadable", "Bad"),
        ("openai", error(400, code="blocked_api_access"), "permanent", "400"),
        ("openai", error(400, "max_completion_tokens must be less"), "permanent", "must be less"),
        ("openai", error(429, "Limit on tokens per day (TPD)"), "permanent", "per day"),
        ("openai", error(429, "Limit on tokens per minute (TPM)"), "busy", "per minute"),
        ("openai", error(413), "permanent", "413"),
        ("openai", error(498), "busy", "498"),
        ("openai", openai() | {"x_groq": {"error": "over_capacity"}}, "retry", "over_capacity"),
        # Mistral, vLLM and LM Studio
        ("openai", Reply({"object": "error", "message": "Bad"}, 400), "permanent", "400: Bad."),
        ("openai", Reply({"object": "error", "message": {"a": "Bad"}}, 422), "permanent", "Bad"),
        ("openai", Reply({"object": "error", "message": ["Bad"]}, 422), "permanent", "Bad"),
        ("openai", Reply({"detail": [{"msg": "Extra inputs"}]}, 422), "permanent", "Extra inputs"),
        ("openai", Reply({"message": "Unauthorized"}, 401), "permanent", "Unauthorized"),
        ("openai", Reply({"error": "No model loaded"}, 400), "permanent", "400: No model loaded."),
        ("anthropic", error(529, type="overloaded_error"), "busy", "529"),
        ("anthropic", error(200, type="overloaded_error"), "busy", "reported an error"),
        ("anthropic", capped("enforced_spend_limit_reached"), "permanent", "limits"),
        ("anthropic", capped("contract_spend_limit_reached"), "permanent", "limits"),
        ("anthropic", capped("ramp_limit_exceeded"), "busy", "429"),
        ("anthropic", error(400, "Your credit balance is too low"), "permanent", "too low"),
        ("gemini", error(400, details=[{"reason": "API_KEY_INVALID"}]), "permanent", "API key"),
        ("gemini", Reply([{"error": {"code": 503, "message": "Full"}}], 503), "busy", "503: Full."),
        ("gemini", error(402, status="RESOURCE_EXHAUSTED"), "permanent", "credit"),
        ("gemini", quota("RequestsPerMinute"), "busy", "quota and billing"),
        ("gemini", quota("RequestsPerMinute", "RequestsPerDay"), "permanent", "daily quota"),
        ("ollama", Reply({"error": "model 'm' not found"}, 404), "permanent", "ollama pull m"),
        ("ollama", Reply("404 page not found", 404), "permanent", "address"),
        ("ollama", Reply({"error": "server busy"}, 503), "busy", "server busy"),
        ("ollama", Reply({"error": "cloud unreachable"}, 502), "retry", "cloud"),
        ("ollama", Reply({"error": "token repeat limit reached"}, 500), "retry", "repeat"),
        ("ollama", {"error": "runner stopped"}, "retry", "runner stopped"),
        (
            "ollama",
            Reply({"error": "the input length exceeds the context length"}, 400),
            "permanent",
            "context_tokens",
        ),
    ],
)
def test_errors(server, api, reply, expected, words):
    server.play(reply)
    failure = failure_of(ask, server, api)
    assert kind(failure) == expected
    assert words in str(failure)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("api", "reply", "seconds"),
    [
        ("anthropic", error(429, headers=WAIT), 7),
        ("openai", error(402, headers=WAIT), 7),
        ("openai", error(429), None),
        ("gemini", quota("RequestsPerMinute"), 36),
    ],
)
def test_wait_hints(server, api, reply, seconds):
    server.play(reply)
    assert failure_of(ask, server, api).retry_after == seconds


@pytest.mark.parametrize("api", GOOD)
@pytest.mark.parametrize(
    "reply",
    [
        error(401, f"Bad key {KEY}\0\ud800"),
        error(401, KEY * 200),
        Reply(KEY * 200),
        Reply("x" * 5000, 500),
        openai(None, refusal=KEY * 200),
        openai("", KEY),
    ],
)
def test_messages_are_short_storable_and_without_the_key(server, api, reply):
    server.play(reply)
    failure = failure_of(ask, server, api, exchange := Exchange(), user=f"My key is {KEY}")
    assert len(str(failure)) <= MAX_MESSAGE_CHARS
    kept = f"{failure} {failure!r} {exchange.request} {exchange.response}".encode()
    assert b"sk-" not in kept
    assert b"\0" not in kept


def test_a_key_is_hidden_in_an_answer_but_a_placeholder_is_not(server):
    server.play(openai(f"none {KEY}"))
    assert ask(server, "openai") == "none [hidden]"
    assert ask(server, "openai", key="none").startswith("none")


def test_an_endpoint_does_not_print_its_key():
    assert KEY not in repr(Endpoint("openai", "", KEY))


def test_extra_headers_are_sent_and_hidden_like_a_key(server):
    headers = {
        "x-gate": "Bearer gate-0123456789abcdef",
        "x-cache": "true",
        "authorization": "Basic YWRh",
    }
    server.play(error(403, "gate-0123456789abcdef is not true"))
    failure = failure_of(
        ask, server, "openai", exchange := Exchange(), provider={"headers": headers}
    )
    assert headers.items() <= server.requests[0].headers.items()
    assert "[hidden] is not true" in str(failure)
    assert "gate-" not in exchange.response + repr(Endpoint("openai", "", headers=headers))


@pytest.mark.parametrize(
    ("api", "body"),
    [
        ("gemini", {"error": {"message": "Your prepayment credits are depleted.", "code": 429}}),
        ("gemini", {"error": {"message": "Your project has exceeded its monthly spending cap."}}),
        ("openai", {"error": "Your team has either used all available credits or reached its"}),
    ],
)
def test_spent_credit_that_has_no_code_is_not_waited_for(server, api, body):
    server.play(Reply(body, 429))
    failure = failure_of(ask, server, api)
    assert kind(failure) == "permanent" and "Check the account's credit" in str(failure)


@pytest.mark.parametrize("tier", ["-FreeTier", ""])
def test_a_free_gemini_key_is_named_as_the_cause(server, tier):
    quota = {"quotaId": f"GenerateRequestsPerDayPerProjectPerModel{tier}", "quotaValue": "20"}
    server.play(error(429, "You exceeded your quota. " * 30, details=[{"violations": [quota]}]))
    failure = failure_of(ask, server, "gemini")
    assert failure.permanent and "daily quota is used up" in str(failure)
    assert ("free key, which allows 20 requests a day" in str(failure)) == bool(tier)
