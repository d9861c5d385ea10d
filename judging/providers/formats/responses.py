"""OpenAI's Responses format, the only one that some of its models speak."""

from __future__ import annotations

from typing import Any

from judging.providers.calls import Exchange, Picture, Prompt
from judging.providers.errors import CapReached, declined, unfinished
from judging.providers.formats.blocks import blocks_of
from judging.providers.formats.dialects import cache_members, count_usage, mark_for, route
from judging.providers.line import Line
from judging.providers.loose_json import count, dig, items, string
from judging.providers.streams import Assembly
from judging.providers.terms import Terms


def complete(line: Line, prompt: Prompt, terms: Terms) -> str:
    _, base, headers = route(line.endpoint)
    body = _body(prompt, terms)
    reply = line.post(f"{base}/responses", headers, body, prompt, _Events())
    if "output" not in reply:
        raise line.strange("has no output")
    parts = [
        part
        for item in items(reply, "output")
        # Commentary is what a model says of its work before it answers.
        if string(item, "type") == "message" and string(item, "phase") != "commentary"
        for part in items(item, "content")
    ]
    if refusal := "".join(string(part, "refusal") for part in parts):
        raise declined(refusal)
    match reason := string(reply, "incomplete_details", "reason") or string(reply, "status"):
        # Ollama calls a reply completed even when it was stopped at the cap.
        case "completed" if (count(reply, "usage", "output_tokens") or 0) == terms.cap:
            raise CapReached
        case "completed":
            return "".join(string(part, "text") for part in parts)
        case "max_output_tokens":
            raise CapReached
        case "content_filter":
            raise declined("its content filter stopped the reply.")
    raise unfinished(reason)


def _body(prompt: Prompt, terms: Terms) -> dict[str, Any]:
    mark = mark_for(terms)
    messages = [
        {"role": role, "content": [_part(b.content) | (mark if b.marked else {}) for b in blocks]}
        for role, blocks in blocks_of(prompt, bool(mark)).items()
    ]
    body: dict[str, Any] = {
        "model": prompt.model,
        "input": messages,
        "max_output_tokens": terms.cap,
        "store": False,  # Left alone, the provider keeps the task and the reply.
        **cache_members(prompt, terms),
    }
    if terms.schema is not None:
        shape = {"type": "json_schema", "name": "reply", "strict": True, "schema": terms.schema}
        body["text"] = {"format": shape}
    if terms.effort:
        body["reasoning"] = {"effort": terms.effort}
    if terms.stream:
        body["stream"] = True
    return body


def _part(content: str | Picture) -> dict[str, Any]:
    if isinstance(content, Picture):
        return {"type": "input_image", "image_url": content.data_url, "detail": "auto"}
    return {"type": "input_text", "text": content}


class _Events(Assembly):
    ending = "status"

    def add(self, frame: Any) -> None:
        match string(frame, "type"):
            case "response.output_text.delta":
                self.write(string(frame, "delta"))
            case "response.reasoning_text.delta" | "response.reasoning_summary_text.delta":
                self.write(thought=string(frame, "delta"))
            case "response.completed" | "response.incomplete" | "response.failed":
                self.ended = True
                names = ("status", "incomplete_details", "error", "output", "usage", "model")
                self.keep(**{name: dig(frame, "response", name) for name in names})

    def whole(self) -> dict[str, Any]:
        """The last event repeats the whole output, except on some gateways."""
        text = {"type": "output_text", "text": "".join(self.texts)}
        return {"output": [{"type": "message", "content": [text]}], **self.members}

    def count(self, reply: Any, exchange: Exchange) -> None:
        count_usage(dig(reply, "usage"), exchange, "input_tokens", "output_tokens")
