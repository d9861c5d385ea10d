"""Anthropic's Messages format, which Bedrock and Vertex also serve."""

from __future__ import annotations

from typing import Any
from urllib.parse import quote

from judging.failures import Unreadable
from judging.providers.calls import Exchange, Picture, Prompt
from judging.providers.errors import CapReached, declined, out_of_context, unfinished
from judging.providers.formats.blocks import Block, blocks_of, plain_text
from judging.providers.line import Line
from judging.providers.loose_json import count, dig, items, string, text_blocks, total
from judging.providers.streams import Assembly
from judging.providers.terms import Terms
from rings.config.endpoints import Endpoint

_VERSION = "2026-10-21"


def complete(line: Line, prompt: Prompt, terms: Terms) -> str:
    endpoint, body = line.endpoint, _body(prompt, terms)
    url = f"{_root(endpoint)}/v1/messages"
    if endpoint.vendor == "vertex":
        model = quote(body.pop("model"), safe="@", errors="replace")
        method = "streamRawPredict" if terms.stream else "rawPredict"
        url = f"{endpoint.address}/publishers/anthropic/models/{model}:{method}"
        body["anthropic_version"] = _VERSION
    reply = line.post(url, headers_for(endpoint), body, prompt, _Events())
    match reason := string(reply, "stop_reason"):
        case "end_turn" | "stop_sequence":
            return text_blocks(items(reply, "content"))
        case "max_tokens":
            raise CapReached
        case "model_context_window_exceeded":
            raise out_of_context()
        case "schema_enforcement_failed":
            raise Unreadable("The reply did not keep to the JSON shape that was asked for.")
        case "refusal":
            raise declined(f"{string(reply, 'stop_details', 'category') or 'no reason given'}.")
    raise unfinished(reason) if "content" in reply else line.strange("has no content")


def headers_for(endpoint: Endpoint) -> dict[str, str]:
    if endpoint.vendor == "vertex":
        return endpoint.key_header("x-goog-api-key")
    if endpoint.vendor in ("anthropic", "bedrock"):
        return {"anthropic-version": _VERSION, **endpoint.bearer()}
    if endpoint.vendor == "azure":  # It would take a Bearer token for one of Entra's.
        return {"anthropic-version": "2023-06-01", **endpoint.key_header("x-api-key")}
    # Compatible servers may know only the older version, and differ on where the key goes.
    keys = endpoint.key_header("x-api-key") | endpoint.bearer()
    return {"anthropic-version": "2023-06-01", **keys}


def _root(endpoint: Endpoint) -> str:
    if endpoint.vendor == "azure" and endpoint.api != "anthropic":
        return f"{endpoint.azure_resource}/anthropic"
    if endpoint.vendor in ("azure", "bedrock") and endpoint.root == endpoint.origin:
        return f"{endpoint.root}/anthropic"
    return endpoint.root


def _body(prompt: Prompt, terms: Terms) -> dict[str, Any]:
    by_role = blocks_of(prompt, terms.profile.caching)
    content = {role: _content(blocks) for role, blocks in by_role.items()}
    body: dict[str, Any] = {
        "model": prompt.model,
        "max_tokens": terms.cap,
        "messages": [{"role": "user", "content": content["user"]}],
    }
    if "system" in content:
        body["system"] = content["system"]
    config: dict[str, Any] = {}
    if terms.schema is not None:
        config["format"] = {"type": "json_schema", "schema": terms.schema}
    if terms.effort == "none":
        body["thinking"] = {"type": "disabled"}
    elif terms.effort and terms.profile.thinking == "budget":
        body["thinking"] = {"type": "enabled", "budget_tokens": terms.thinking_budget}
    elif terms.effort:
        config["effort"] = terms.effort
        if terms.profile.thinking == "adaptive":
            body["thinking"] = {"type": "adaptive"}
    if config:
        body["output_config"] = config
    if terms.stream:
        body["stream"] = True
    return body


def _content(blocks: list[Block]) -> str | list[dict[str, Any]]:
    if (text := plain_text(blocks)) is not None:
        return text
    sent: list[dict[str, Any]] = []
    for block in blocks:
        if isinstance(block.content, Picture):
            picture = block.content
            source = {"type": "base64", "media_type": picture.media_type, "data": picture.base64}
            sent.append({"type": "image", "source": source})
        elif block.content.strip():  # A block of nothing but blanks is refused.
            sent.append({"type": "text", "text": block.content})
        if block.marked and sent:
            sent[-1]["cache_control"] = {"type": "ephemeral"}
    return sent


class _Events(Assembly):
    ending = "stop_reason"

    def add(self, frame: Any) -> None:
        self.ended = string(frame, "type") == "message_stop"
        news = dig(frame, "delta") or dig(frame, "content_block")
        self.write(string(news, "text"), string(news, "thinking"))
        self.keep(
            stop_reason=string(news, "stop_reason"),
            stop_details=dig(news, "stop_details"),
            model=string(frame, "message", "model"),
        )
        # The first event has the input's counts. Later ones give totals, or null.
        usage = dig(frame, "usage") or dig(frame, "message", "usage")
        if isinstance(usage, dict):
            known = {name: value for name, value in usage.items() if value}
            self.keep(usage=usage | self.members.get("usage", {}) | known)

    def whole(self) -> dict[str, Any]:
        content = [{"type": "text", "text": "".join(self.texts)}]
        if self.thoughts:
            content.insert(0, {"type": "thinking", "thinking": "".join(self.thoughts)})
        return {"content": content, **self.members}

    def count(self, reply: Any, exchange: Exchange) -> None:
        usage = dig(reply, "usage")
        read = count(usage, "cache_read_input_tokens")
        written = count(usage, "cache_creation_input_tokens")
        # Unlike the other formats, this one leaves the cache out of its input count.
        fresh = count(usage, "input_tokens")
        exchange.input_tokens = total(exchange.input_tokens, fresh, read, written)
        exchange.output_tokens = total(exchange.output_tokens, count(usage, "output_tokens"))
        exchange.cache_read_tokens += read or 0
        exchange.cache_write_tokens += written or 0
