"""Replies with status 200, which is not yet success."""

from decimal import Decimal

import pytest

from judging.failures import Failure
from judging.providers import Exchange
from judging.providers.formats.gemini import MAX_HOPS
from tests.judging.providers.shapes import (
    GOOD,
    anthropic,
    ask,
    damaged,
    failure_of,
    gemini,
    kind,
    ollama,
    openai,
    responses,
)

HALVES = [{"type": "text", "text": "Hel"}, {"type": "text", "text": "lo"}]
THINKING = {"type": "thinking", "thinking": [{"type": "text", "text": "Hmm"}]}
THOUGHT = {"text": "Hmm", "thought": True}
BLOCKS = "SAFETY RECITATION BLOCKLIST PROHIBITED_CONTENT SPII LANGUAGE ESCALATION"
COMMENTARY = responses("Let me see. ")["output"][1] | {"phase": "commentary"}
REFUSAL = {"type": "message", "content": [{"type": "refusal", "refusal": "I cannot"}]}
CATEGORY = {"category": "reasoning_extraction"}


@pytest.mark.parametrize(
    ("api", "reply"),
    [
        ("openai", openai(reasoning="Hmm", reasoning_details=[{"text": "Hmm"}])),
        ("openai", openai(reasoning_content="Hmm", refusal=None)),
        ("openai", openai([THINKING, *HALVES])),
        ("openai", openai() | {"error": None}),
        ("openai", openai(finish="eos")),
        ("openai", openai(finish="eos_token")),
        ("responses", responses(error=None, incomplete_details=None)),
        ("responses", responses() | {"output": [COMMENTARY, *responses()["output"]]}),
        ("openai", '\n\n{"choices":[{"message":{"content":"Hello"},"finish_reason":"stop"}]}'),
        ("anthropic", anthropic([THINKING, {"type": "redacted_thinking"}, *HALVES])),
        ("anthropic", anthropic(stop="stop_sequence")),
        ("gemini", gemini([THOUGHT, {"text": "Hel"}, {"thoughtSignature": "x"}, {"text": "lo"}])),
        ("ollama", ollama(thinking="Hmm")),
    ],
)
def test_only_the_answer_is_returned(server, api, reply):
    server.play(reply)
    assert ask(server, api) == "Hello"


@pytest.mark.parametrize("api", GOOD)
def test_text_is_left_alone_unless_a_database_would_refuse_it(server, api):
    for text in ("<think>a</think> b\u2028é\n", "a</think>b", "<think>a"):
        server.play(GOOD[api](text))
        assert ask(server, api) == text
    server.play(GOOD[api]("a\0b\ud800"))
    assert ask(server, api) == "a\ufffdb\ufffd"


@pytest.mark.parametrize(
    ("api", "reply", "expected", "words"),
    [
        *[(api, GOOD[api](" \n"), "unreadable", "no text") for api in GOOD],
        *[(api, "\n\n", "busy", "without a reply") for api in GOOD],
        *[(api, "<html>Sign in</html>", "retry", "Sign in") for api in GOOD],
        *[(api, {}, "retry", f"serves the {api} API") for api in GOOD],
        ("openai", "[" * 5000, "retry", "not a JSON object"),
        ("openai", {"choices": []}, "retry", "no choices"),
        ("openai", openai(None), "unreadable", "no text"),
        ("openai", openai("", reasoning_content="{}"), "unreadable", "no text"),
        ("openai", openai([THINKING]), "unreadable", "no text"),
        ("openai", openai("", "length"), "cut off", "100 output tokens"),
        ("openai", openai("Hel", "length"), "cut off", "max_tokens"),
        ("openai", openai("Hel", "model_length"), "permanent", "context window"),
        ("openai", openai(None, "content_filter"), "permanent", "content filter"),
        ("openai", openai(None, refusal="I cannot"), "permanent", "I cannot"),
        ("openai", openai("Hel", "insufficient_system_resource"), "busy", "capacity"),
        ("openai", openai("Hel", None), "retry", "no reason given"),
        *[
            ("openai", openai("Hel", reason), "retry", reason)
            for reason in ("error", "abort", "aborted", "repetition", "tool_calls", "novel")
        ],
        ("responses", {}, "retry", "no output"),
        ("responses", responses(""), "unreadable", "no text"),
        ("responses", responses(output=[REFUSAL]), "permanent", "I cannot"),
        ("responses", responses("Hel", usage={"output_tokens": 100}), "cut off", "max_tokens"),
        ("responses", responses("Hel", "in_progress"), "retry", "in_progress"),
        *[
            ("responses", responses("H", "incomplete", incomplete_details={"reason": why}), *then)
            for why, *then in [
                ("max_output_tokens", "cut off", "max_tokens"),
                ("content_filter", "permanent", "content filter"),
                ("reasoning_deadline_exceeded", "retry", "deadline"),
            ]
        ],
        ("anthropic", anthropic([]), "unreadable", "no text"),
        ("anthropic", anthropic([THINKING]), "unreadable", "no text"),
        ("anthropic", anthropic([THINKING], "max_tokens"), "cut off", "max_tokens"),
        ("anthropic", anthropic("H", "model_context_window_exceeded"), "permanent", "window"),
        ("anthropic", anthropic([], "refusal", stop_details=None), "permanent", "declined"),
        ("anthropic", anthropic("H", "refusal", stop_details=CATEGORY), "permanent", "extraction"),
        *[
            ("anthropic", anthropic("Hel", reason), "retry", reason)
            for reason in ("tool_use", "pause_turn")
        ],
        ("anthropic", anthropic("{", "schema_enforcement_failed"), "unreadable", "JSON shape"),
        ("gemini", {"promptFeedback": {"blockReason": "OTHER"}}, "permanent", "prompt was blocked"),
        ("gemini", {"candidates": [{"finishReason": "STOP"}]}, "unreadable", "no text"),
        ("gemini", gemini(None), "unreadable", "no text"),
        ("gemini", gemini([THOUGHT], "MAX_TOKENS"), "cut off", "max_tokens"),
        ("gemini", gemini([], "PUP_LIMITED_DISABLED"), "permanent", "account is limited"),
        *[("gemini", gemini([], reason), "permanent", reason) for reason in BLOCKS.split()],
        *[
            ("gemini", gemini("Hel", reason), "retry", reason)
            for reason in ("OTHER", "MALFORMED_RESPONSE", "CONTINUATION")
        ],
        ("ollama", ollama("", "length", "Hmm", eval_count=100), "cut off", "max_tokens"),
        (
            "ollama",
            ollama("Hel", "length", prompt_eval_count=8150, eval_count=41),
            "permanent",
            "context_tokens, now 8192",
        ),
        ("ollama", ollama("", "load"), "retry", "load"),
        ("ollama", ollama("", "unload"), "retry", "unload"),
        ("ollama", {"message": {"content": "aaaa"}, "done": False}, "retry", "repeating"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_replies_that_are_no_answer(server, api, reply, expected, words):
    server.play(reply)
    failure = failure_of(ask, server, api)
    assert kind(failure) == expected
    assert words in str(failure)


TOKENS = {"prompt_tokens": 30, "completion_tokens": 9}
CACHED = {"prompt_tokens_details": {"cached_tokens": 20, "cache_write_tokens": 4}}
REASONED = {"completion_tokens_details": {"reasoning_tokens": 5}}
CLAUDE = {"input_tokens": 6, "output_tokens": 9, "cache_read_input_tokens": 20}
GOOGLE = {"promptTokenCount": 30, "cachedContentTokenCount": 20, "thoughtsTokenCount": 7}
LOCAL = {"prompt_eval_count": 30, "eval_count": 9, "prompt_eval_cached_count": 20}


def counts(exchange):
    cache = exchange.cache_read_tokens, exchange.cache_write_tokens
    return exchange.input_tokens, exchange.output_tokens, *cache


@pytest.mark.parametrize(
    ("api", "reply", "expected"),
    [
        ("openai", openai(usage=TOKENS | CACHED), (30, 9, 20, 4)),
        ("openai", openai(usage=TOKENS | {"prompt_cache_hit_tokens": 20}), (30, 9, 20, 0)),
        ("openai", openai(usage=TOKENS | {"prompt_tokens_details": None}), (30, 9, 0, 0)),
        ("openai", openai(usage=TOKENS | {"cached_tokens": 20}), (30, 9, 20, 0)),
        ("openai", openai(usage=TOKENS | REASONED | {"total_tokens": 39}), (30, 9, 0, 0)),
        # xAI counts reasoning in the total alone.
        ("openai", openai(usage=TOKENS | REASONED | {"total_tokens": 44}), (30, 14, 0, 0)),
        ("openai", openai(usage={"prompt_tokens": -1}), (None, None, 0, 0)),
        ("anthropic", anthropic(usage=CLAUDE | {"cache_creation_input_tokens": 4}), (30, 9, 20, 4)),
        ("anthropic", anthropic(usage=CLAUDE | {"cache_read_input_tokens": None}), (6, 9, 0, 0)),
        ("gemini", gemini(usage=GOOGLE | {"candidatesTokenCount": 2}), (30, 9, 20, 0)),
        ("ollama", ollama(**LOCAL), (30, 9, 20, 0)),
        ("ollama", ollama(eval_count=9), (0, 9, 0, 0)),
        *[(api, GOOD[api](), (None, None, 0, 0)) for api in ("openai", "anthropic", "gemini")],
    ],
)
def test_token_counts(server, api, reply, expected):
    server.play(reply)
    ask(server, api, exchange := Exchange())
    assert counts(exchange) == expected
    assert exchange.cost is None


@pytest.mark.parametrize(
    ("api", "reply", "expected"),
    [
        ("openai", openai("", "length", TOKENS), (30, 9)),
        ("openai", {"error": {"code": 502}, "usage": TOKENS}, (30, 9)),
        ("anthropic", anthropic([], "refusal", usage=CLAUDE), (26, 9)),
        ("gemini", gemini([], "MAX_TOKENS", GOOGLE), (30, 7)),
        ("gemini", gemini([], "SAFETY", {"promptTokenCount": 30}), (30, 0)),
        ("ollama", ollama("", "length", **LOCAL), (30, 9)),
    ],
)
def test_a_failed_call_is_still_counted(server, api, reply, expected):
    server.play(reply)
    failure_of(ask, server, api, exchange := Exchange())
    assert counts(exchange)[:2] == expected
    assert exchange.request and exchange.response


@pytest.mark.parametrize(
    ("reported", "cost"), [(0.0003, Decimal("0.0003")), (0, 0), (float("nan"), None), ({}, None)]
)
def test_a_reported_cost_is_kept(server, reported, cost):
    server.play(openai(usage={"cost": reported}))
    ask(server, "openai", exchange := Exchange())
    assert exchange.cost == cost


@pytest.mark.parametrize(
    ("usage", "upstream", "cost"),
    [
        ({"cost": 0.01, "is_byok": True}, 0.2, Decimal("0.21")),
        ({"cost": 0, "is_byok": True}, None, None),
        ({"cost": 0.2, "is_byok": False}, 0.2, Decimal("0.2")),
        ({"cost": 0.2}, 0.2, Decimal("0.2")),
        ({"cost": 0.01}, 0.2, Decimal("0.21")),
        ({"cost_in_usd_ticks": 25_000_000}, None, Decimal("0.0025")),
    ],
)
def test_a_bill_that_comes_in_two_parts_or_in_ticks(server, usage, upstream, cost):
    server.play(openai(usage=usage | {"cost_details": {"upstream_inference_cost": upstream}}))
    ask(server, "openai", exchange := Exchange())
    assert exchange.cost == cost


def test_gemini_continues_and_every_hop_counts(server):
    server.play(
        gemini("Hel", "CONTINUATION", GOOGLE, continuationToken="t"), gemini("lo", usage=GOOGLE)
    )
    assert ask(server, "gemini", exchange := Exchange()) == "Hello"
    first, second = server.requests
    assert second.body == first.body | {"continuationToken": "t"}
    assert counts(exchange) == (60, 14, 40, 0)


@pytest.mark.parametrize(
    ("usage", "hops", "expected"),
    [({"candidatesTokenCount": 60}, 2, "cut off"), (None, MAX_HOPS, "permanent")],
)
def test_gemini_does_not_continue_for_ever(server, usage, hops, expected):
    server.play(gemini("a", "CONTINUATION", usage, continuationToken="t"))
    assert kind(failure_of(ask, server, "gemini")) == expected
    assert len(server.requests) == hops


@pytest.mark.parametrize(
    ("api", "reply"),
    [
        ("openai", openai(HALVES, usage=TOKENS | CACHED)),
        ("responses", responses(usage={"input_tokens": 3})),
        ("anthropic", anthropic(usage=CLAUDE)),
        ("gemini", gemini(usage=GOOGLE)),
        ("gemini", {"error": {"code": 429, "details": [{"violations": [{"quotaId": "q"}]}]}}),
        ("ollama", ollama(**LOCAL)),
    ],
)
def test_a_malformed_reply_raises_nothing_but_failure(server, api, reply):
    for each in damaged(reply):
        server.play(each)
        try:
            assert ask(server, api).strip()
        except Failure as failure:
            assert str(failure)
