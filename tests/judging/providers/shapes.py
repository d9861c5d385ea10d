"""Replies in each wire format, and short ways to make a call."""

import copy

import pytest

from judging.failures import CutOff, Failure, Unreadable
from judging.providers import Endpoint, Exchange, Learner, Prompt, complete
from rings.models import Provider
from tests.support.server import Reply

KEY = "sk-test-0123456789/abcdefghij"
SCHEMA = {"type": "object", "properties": {}, "required": [], "additionalProperties": False}


def openai(content="Hello", finish="stop", usage=None, **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish}
    return {"choices": [choice], "usage": usage}


def anthropic(content="Hello", stop="end_turn", **more):
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
    return {"type": "message", "content": blocks, "stop_reason": stop, **more}


def gemini(content="Hello", finish="STOP", usage=None, **more):
    parts = [{"text": content}] if isinstance(content, str) else content
    candidate = {"content": {"parts": parts}, "finishReason": finish, **more}
    return {"candidates": [candidate], "usageMetadata": usage}


def ollama(content="Hello", reason="stop", thinking="", **more):
    message = {"content": content, "thinking": thinking}
    return {"message": message, "done": True, "done_reason": reason, **more}


def responses(content="Hello", status="completed", **more):
    message = {"type": "message", "content": [{"type": "output_text", "text": content}]}
    return {"status": status, "output": [{"type": "reasoning", "summary": []}, message], **more}


GOOD = {"openai": openai, "anthropic": anthropic, "gemini": gemini, "ollama": ollama}
ALL = GOOD | {"responses": responses}


def error(status, message="No", /, headers=None, **members):
    return Reply({"error": {"message": message, **members}}, status, headers or {})


def ask(server, api, exchange=None, *, preset="", key=KEY, path="", provider=None, **changes):
    prompt = {"model": "m", "system": "S", "user": "U", "schema": None, "max_tokens": 100}
    settings = dict(provider or {})
    unsaved = Provider(api=api, base_url=server.url + path, preset=preset)
    unsaved.stream = settings.pop("stream", True)
    prompt = Prompt(**prompt | {"context_tokens": 8192, "timeout": 20} | changes)
    endpoint = Endpoint(api, unsaved.base_url, key, preset, **settings)
    return complete(endpoint, prompt, exchange or Exchange(), Learner(unsaved, prompt.model))


def failure_of(function, *args, **kwargs):
    with pytest.raises(Failure) as caught:
        function(*args, **kwargs)
    return caught.value


def kind(failure):
    if isinstance(failure, Unreadable):
        return "cut off" if isinstance(failure, CutOff) else "unreadable"
    return "permanent" if failure.permanent else "busy" if failure.busy else "retry"


def damaged(data):
    """Copies of `data`, each with one member replaced by something else."""
    yield from (None, True, 1e300, "x", [[]], {"x": {}})
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            for value in damaged(data[key]):
                changed = copy.copy(data)
                changed[key] = value
                yield changed
