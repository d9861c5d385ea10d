"""Requests and replies against the types of the providers' own SDKs.

The SDKs take seconds to import, so only the tests import them.
"""

import json
from collections.abc import Iterator

import pytest
from pydantic import ConfigDict, TypeAdapter, ValidationError

from judging.providers import Exchange, Picture, PrefixEnd
from tests.judging.providers.shapes import ALL, SCHEMA, ask

PICTURE = Picture("image/png", b"not really a picture")
RICH = {
    "user": ["Task", PrefixEnd(), "See", PICTURE, PrefixEnd(), "Now"],
    "schema": SCHEMA,
    "effort": "high",
}


def requests_of(server, api, preset, *models):
    """The plainest and the richest that we send."""
    server.play(ALL[api]())
    for model in models:
        for options in {}, RICH:
            ask(server, api, preset=preset, model=model, **options)
    return [request.body for request in server.requests]


def check(kind, bodies):
    adapter = TypeAdapter(list[kind], config=ConfigDict(extra="forbid"))

    def read(value):  # Pydantic checks an Iterable only as it is read.
        if isinstance(value, dict):
            return {name: read(each) for name, each in value.items()}
        return [read(each) for each in value] if isinstance(value, list | Iterator) else value

    assert read(adapter.validate_python(bodies)) == bodies
    for right, wrong in ('"text": "Now"', '"txt": "Now"'), ('"high"', '"hard"'), ("max_", "most_"):
        with pytest.raises(ValidationError):
            read(adapter.validate_python(json.loads(json.dumps(bodies).replace(right, wrong))))


def built(kind, *values, **options):
    adapter = TypeAdapter(kind)
    return [adapter.dump_json(adapter.validate_python(v), **options).decode() for v in values]


def assert_both_are_read(server, api, plain, frames):
    for reply in plain, "".join(f"data: {frame}\r\n\r\n" for frame in frames):
        server.play(reply)
        assert ask(server, api, used := Exchange()) == "Hello"
        assert (used.input_tokens, used.cache_read_tokens, used.output_tokens) == (30, 20, 9)


def test_openai_chat_requests(server):
    from openai.types.chat.completion_create_params import CompletionCreateParamsStreaming

    bodies = requests_of(server, "openai", "openai", "gpt-5.5", "gpt-6-sol")
    check(CompletionCreateParamsStreaming, bodies)
    assert bodies[-1]["prompt_cache_options"] == {"mode": "explicit"}


def test_openai_chat_replies(server):
    from openai.types.chat import ChatCompletion, ChatCompletionChunk

    usage = {"prompt_tokens": 30, "completion_tokens": 9, "total_tokens": 39}
    usage["prompt_tokens_details"] = {"cached_tokens": 20}
    base = {"id": "c", "created": 1, "model": "m"}
    end = {"index": 0, "finish_reason": "stop"}
    choice = end | {"message": {"role": "assistant", "content": "Hello"}}
    reply = base | {"object": "chat.completion", "choices": [choice], "usage": usage}
    deltas = {"role": "assistant"}, {"content": "Hel"}, {"content": "lo"}
    chunks = [{"choices": [{"index": 0, "delta": delta}]} for delta in deltas]
    chunks += [{"choices": [end | {"delta": {}}]}, {"choices": [], "usage": usage}]
    base["object"] = "chat.completion.chunk"
    frames = built(ChatCompletionChunk, *(base | chunk for chunk in chunks))
    assert_both_are_read(server, "openai", *built(ChatCompletion, reply), [*frames, "[DONE]"])


def test_openai_responses_requests(server):
    from openai.types.responses.response_create_params import ResponseCreateParamsStreaming

    bodies = requests_of(server, "responses", "openai", "gpt-5.5-pro", "gpt-6-sol")
    check(ResponseCreateParamsStreaming, bodies)
    assert {body["store"] for body in bodies} == {False}


def test_openai_responses_replies(server):
    from openai.types import responses as types

    usage = {"input_tokens": 30, "output_tokens": 9, "total_tokens": 39}
    usage["input_tokens_details"] = {"cached_tokens": 20, "cache_write_tokens": 0}
    usage["output_tokens_details"] = {"reasoning_tokens": 7}
    message = {"type": "message", "id": "m", "role": "assistant", "status": "completed"}
    message["content"] = [{"type": "output_text", "text": "Hello", "annotations": []}]
    begun = {"id": "r", "object": "response", "created_at": 1, "model": "m", "output": []}
    begun |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
    output = [{"type": "reasoning", "id": "t", "summary": []}, message]
    reply = begun | {"status": "completed", "output": output, "usage": usage}
    delta = {"type": "response.output_text.delta", "item_id": "m", "logprobs": []}
    delta |= {"output_index": 1, "content_index": 0}
    events = [
        {"type": "response.created", "response": begun | {"status": "in_progress"}},
        delta | {"delta": "Hel"},
        delta | {"delta": "lo"},
        {"type": "response.completed", "response": reply},
    ]
    kind = types.ResponseCreatedEvent | types.ResponseTextDeltaEvent | types.ResponseCompletedEvent
    frames = built(kind, *(each | {"sequence_number": n} for n, each in enumerate(events)))
    assert_both_are_read(server, "responses", *built(types.Response, reply), frames)


def test_anthropic_requests(server):
    from anthropic._constants import ANTHROPIC_API_VERSION
    from anthropic.types.message_create_params import MessageCreateParamsStreaming

    models = "claude-haiku-4-5", "claude-opus-4-8", "claude-opus-5-6"
    check(MessageCreateParamsStreaming, requests_of(server, "anthropic", "anthropic", *models))
    assert server.requests[0].headers["anthropic-version"] == ANTHROPIC_API_VERSION


def test_anthropic_replies(server):
    from anthropic.types import Message, RawMessageStreamEvent

    usage = {"input_tokens": 10, "cache_read_input_tokens": 20, "output_tokens": 1}
    begun = {"id": "m", "type": "message", "role": "assistant", "model": "m", "content": []}
    thinking = {"type": "thinking", "thinking": "", "signature": ""}
    reply = begun | {"stop_reason": "end_turn", "usage": usage | {"output_tokens": 9}}
    reply["content"] = [thinking, {"type": "text", "text": "Hello"}]

    def block(index, start, *deltas):
        yield {"type": "content_block_start", "index": index, "content_block": start}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}

    halves = [{"type": "text_delta", "text": text} for text in ("Hel", "lo")]
    frames = built(
        RawMessageStreamEvent,
        {"type": "message_start", "message": begun | {"usage": usage}},
        *block(0, thinking, {"type": "thinking_delta", "thinking": "Hmm"}),
        *block(1, {"type": "text", "text": ""}, *halves),
        {
            "type": "message_delta",
            "delta": {"stop_reason": "end_turn"},
            "usage": {"output_tokens": 9},
        },
        {"type": "message_stop"},
    )
    assert_both_are_read(server, "anthropic", *built(Message, reply), frames)


def test_gemini_requests(server):
    from google.genai import types

    for body in requests_of(server, "gemini", "gemini", "gemini-2.5-pro", "gemini-4-argon"):
        assert set(body) == {"contents", "systemInstruction", "generationConfig"}
        contents = [
            (types.Content, each) for each in (*body["contents"], body["systemInstruction"])
        ]
        for kind, ours in [*contents, (types.GenerationConfig, body["generationConfig"])]:
            theirs = kind.model_validate_json(json.dumps(ours))
            assert theirs.model_dump(mode="json", by_alias=True, exclude_none=True) == ours


def test_gemini_replies(server):
    from google.genai.types import GenerateContentResponse

    usage = {"prompt_token_count": 30, "cached_content_token_count": 20}
    usage |= {"candidates_token_count": 2, "thoughts_token_count": 7}

    def piece(*parts, **ending):
        candidate = {"content": {"role": "model", "parts": parts}, **ending}
        counted = usage if ending else {"prompt_token_count": 30}
        return {"candidates": [candidate], "usage_metadata": counted}

    thought = {"text": "Hmm", "thought": True}
    plain, *frames = built(
        GenerateContentResponse,
        piece(thought, {"text": "Hello"}, finish_reason="STOP"),
        piece(thought),
        piece({"text": "Hel"}),
        piece({"text": "lo"}, finish_reason="STOP"),
        by_alias=True,
        exclude_none=True,
    )
    assert_both_are_read(server, "gemini", plain, frames)
