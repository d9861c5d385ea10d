"""OpenAI's Chat Completions format, which most hosted and local servers also speak."""

from __future__ import annotations

from typing import Any

from judging.failures import Failure
from judging.providers.calls import Exchange, Picture, Prompt
from judging.providers.errors import CapReached, declined, out_of_context, unfinished
from judging.providers.formats.blocks import Block, blocks_of, plain_text
from judging.providers.formats.dialects import Dialect, cache_members, count_usage, mark_for, route
from judging.providers.frames import DONE
from judging.providers.line import Line
from judging.providers.loose_json import dig, items, string, text_blocks
from judging.providers.streams import Assembly
from judging.providers.terms import Terms

_RUNAWAY_BLANKS = 100


def complete(line: Line, prompt: Prompt, terms: Terms) -> str:
    dialect, base, headers = route(line.endpoint)
    body = _body(dialect, prompt, terms)
    reply = line.post(f"{base}/chat/completions", headers, body, prompt, _Chunks())
    choice = dig(reply, "choices", 0)
    if not isinstance(choice, dict):
        raise line.strange("has no choices")
    if refusal := string(choice, "message", "refusal"):
        raise declined(refusal)
    text = _text(dig(choice, "message", "content"))
    match reason := string(choice, "finish_reason"):
        case "stop" | "eos" | "eos_token" | "end_turn" | "stop_sequence":
            return text
        case "length" if terms.schema and text.isspace() and len(text) > _RUNAWAY_BLANKS:
            return ""  # JSON mode allows blanks without end, and a larger cap would buy more.
        case "length":
            raise CapReached
        case "model_length":
            raise out_of_context()
        case "content_filter":
            raise declined("its content filter stopped the reply.")
        case "insufficient_system_resource":
            raise Failure("The provider ran out of capacity during the reply.", busy=True)
    raise unfinished(reason)


def _body(dialect: Dialect, prompt: Prompt, terms: Terms) -> dict[str, Any]:
    mark, profile = mark_for(terms), terms.profile
    messages = [
        {"role": role, "content": _content(blocks, mark)}
        for role, blocks in blocks_of(prompt, bool(mark)).items()
    ]
    body = {"model": prompt.model, "messages": messages, profile.cap_name: terms.cap}
    body |= dialect.always | cache_members(prompt, terms)
    if profile.store_option:
        body["store"] = False  # Left alone, a project's own setting may keep the task and reply.
    if terms.schema is not None:
        body |= {"response_format": _response_format(prompt, terms), **dialect.with_schema}
    if terms.effort == "none" and dialect.without_thinking:
        body |= dialect.without_thinking
    elif terms.effort and dialect.nests_effort:
        body["reasoning"] = {"effort": terms.effort}
    elif terms.effort:
        body["reasoning_effort"] = terms.effort
    if terms.stream:
        body["stream"] = True
        if profile.stream_options:
            body["stream_options"] = {"include_usage": True}
    return body


def _content(blocks: list[Block], mark: dict[str, Any]) -> str | list[dict[str, Any]]:
    if (text := plain_text(blocks)) is not None:
        return text
    return [_part(each.content) | (mark if each.marked else {}) for each in blocks]


def _part(content: str | Picture) -> dict[str, Any]:
    if isinstance(content, Picture):
        return {"type": "image_url", "image_url": {"url": content.data_url}}
    return {"type": "text", "text": content}


def _response_format(prompt: Prompt, terms: Terms) -> dict[str, Any]:
    if not terms.profile.json_mode:
        schema = {"name": "reply", "strict": True, "schema": terms.schema}
        return {"type": "json_schema", "json_schema": schema}
    # JSON mode is refused unless the prompt has the word in it.
    has_word = any("json" in message.text.lower() for message in prompt.conversation)
    return {"type": "json_object" if has_word else "text"}


def _text(content: Any) -> str:
    """Mistral's reasoning models give a list of blocks."""
    return string(content) or text_blocks(items(content))


class _Chunks(Assembly):
    ending = "finish_reason"

    def __init__(self) -> None:
        super().__init__()
        self._refusal = ""

    def add(self, frame: Any) -> None:
        self.ended = frame is DONE
        delta = dig(frame, "choices", 0, "delta")
        thought = string(delta, "reasoning_content") or string(delta, "reasoning")
        for block in items(delta, "content"):
            thought += text_blocks(items(block, "thinking"))
        self.write(_text(dig(delta, "content")), thought)
        self._refusal = (self._refusal + string(delta, "refusal"))[:1000]
        self.keep(
            finish_reason=string(frame, "choices", 0, "finish_reason"),
            usage=dig(frame, "usage") or dig(frame, "x_groq", "usage"),
            model=string(frame, "model"),
        )

    def whole(self) -> dict[str, Any]:
        members = dict(self.members)
        more = {"reasoning": "".join(self.thoughts), "refusal": self._refusal}
        message = {"content": "".join(self.texts)} | {k: v for k, v in more.items() if v}
        choice = {"message": message, "finish_reason": members.pop("finish_reason", None)}
        return {"choices": [choice], **members}

    def count(self, reply: Any, exchange: Exchange) -> None:
        count_usage(dig(reply, "usage"), exchange, "prompt_tokens", "completion_tokens")
