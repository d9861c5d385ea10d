"""Pictures, cache marks and effort, in each provider's own terms."""

import json

import pytest

from judging.providers import Exchange, Picture, PrefixEnd
from tests.judging.providers.shapes import ALL, ask, failure_of, kind

PICTURE = Picture("image/png", b"not really a picture")
EPHEMERAL = {"cache_control": {"type": "ephemeral"}}
BREAKPOINT = {"prompt_cache_breakpoint": {"mode": "explicit"}}
SHARED = ["Ta", "sk", PrefixEnd(), " A"]


def sent(server, api, **options):
    server.play(ALL[api]())
    ask(server, api, **options)
    return server.requests[-1].body


def text(words, mark=None):
    return {"type": "text", "text": words, **(mark or {})}


@pytest.mark.parametrize("api", ALL)
def test_a_picture_is_sent_but_not_recorded(server, api):
    body = sent(server, api, exchange=(exchange := Exchange()), user=["See", PICTURE, "Now"])
    assert json.dumps(body).count(PICTURE.base64) == 1
    note = "[a picture of 20 bytes]"
    assert exchange.request == json.dumps(body).replace(PICTURE.base64, note)


def test_ollama_gets_its_pictures_beside_the_text(server):
    message = sent(server, "ollama", user=["See", PICTURE, PrefixEnd(), " it"])["messages"][1]
    assert message == {"role": "user", "content": "See it", "images": [PICTURE.base64]}


@pytest.mark.parametrize(
    ("api", "model", "content"),
    [
        ("openai", "gpt-5.5", "Task A"),
        ("openai", "llama", "Task A"),
        ("openai", "gpt-5.6-sol", [text("Task", BREAKPOINT), text(" A")]),
        ("openai", "openai/gpt-6-luna", [text("Task", BREAKPOINT), text(" A")]),
        ("openai", "anthropic/claude-opus-5", [text("Task", EPHEMERAL), text(" A")]),
        ("anthropic", "m", [text("Task", EPHEMERAL), text(" A")]),
        ("ollama", "m", "Task A"),
    ],
)
def test_a_prefix_is_marked_only_where_that_is_needed(server, api, model, content):
    assert sent(server, api, model=model, user=SHARED)["messages"][-1]["content"] == content


def test_calls_with_one_prefix_share_a_cache_key(server):
    users = SHARED, [*SHARED, "B"], ["Other", PrefixEnd()], "No mark"
    bodies = [sent(server, "openai", preset="openai", user=user) for user in users]
    first, second, other, unmarked = (body.get("prompt_cache_key") for body in bodies)
    assert first == second != other and other and unmarked is None
    assert "prompt_cache_key" not in sent(server, "openai", user=SHARED)


def test_anthropic_gets_four_marks_at_most_and_no_blank_block(server):
    user = [part for n in "12345" for part in (n, PrefixEnd())] + [PICTURE, "\n"]
    blocks = sent(server, "anthropic", user=user)["messages"][0]["content"]
    assert ["cache_control" in block for block in blocks] == [False, *[True] * 4, False]
    body = sent(server, "anthropic", user=[PrefixEnd(), "U"])
    assert body["system"] == [text("S", EPHEMERAL)]


BUDGET = {"thinking": {"type": "enabled", "budget_tokens": 12288}}
EFFORT = {"output_config": {"effort": "medium"}}


@pytest.mark.parametrize(
    ("api", "preset", "model", "members"),
    [
        ("openai", "", "m", {"reasoning_effort": "medium"}),
        ("openai", "openrouter", "m", {"reasoning": {"effort": "medium"}}),
        ("responses", "", "m", {"reasoning": {"effort": "medium"}}),
        ("anthropic", "", "claude-haiku-4-5-20251001", BUDGET),
        ("anthropic", "", "claude-sonnet-4-20250514", BUDGET),
        ("anthropic", "", "claude-opus-4-8", EFFORT | {"thinking": {"type": "adaptive"}}),
        ("anthropic", "", "claude-opus-5-5", EFFORT),
        ("gemini", "", "gemini-2.5-pro", {"thinkingConfig": {"thinkingBudget": 12288}}),
        ("gemini", "", "gemini-4-argon", {"thinkingConfig": {"thinkingLevel": "MEDIUM"}}),
        ("ollama", "", "m", {"think": "medium"}),
    ],
)
def test_effort_is_asked_for_and_given_room(server, api, preset, model, members):
    plain, body = (
        sent(server, api, preset=preset, model=model, effort=effort, max_tokens=2000)
        for effort in ("", "medium")
    )
    assert "14288" in json.dumps(body) and "14288" not in json.dumps(plain)
    plain, body = (each.get("generationConfig", each) for each in (plain, body))
    assert {name: value for name, value in body.items() if name not in plain} == members


def test_an_unknown_effort_is_not_sent(server):
    assert kind(failure_of(ask, server, "openai", effort="most")) == "permanent"
    assert not server.requests
