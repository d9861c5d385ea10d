"""Anthropic's Messages format."""

from __future__ import annotations

from typing import Any
from urllib.parse import urlencode

from judging.providers.calls import Endpoint, Exchange, Prompt
from judging.providers.errors import cut_off, declined, out_of_context, unfinished
from judging.providers.line import Line
from judging.providers.loose_json import count, dig, items, parse, string, text_blocks, total


def complete(line: Line, prompt: Prompt) -> str:
    body: dict[str, Any] = {
        "model": prompt.model,
        "max_tokens": prompt.max_tokens,
        "messages": [{"role": "user", "content": prompt.conversation[-1].text}],
    }
    if prompt.system:
        body["system"] = prompt.conversation[0].text
    if prompt.schema is not None:
        body["output_config"] = {"format": {"type": "json_schema", "schema": prompt.schema}}
    response = line.post(f"{line.endpoint.root}/v1/messages", _headers(line.endpoint), body)
    _count(dig(parse(response.text), "usage"), line.exchange)
    reply = line.checked(response)
    match reason := string(reply, "stop_reason"):
        case "end_turn" | "stop_sequence":
            return text_blocks(items(reply, "content"))
        case "max_tokens":
            raise cut_off(prompt.max_tokens)
        case "model_context_window_exceeded":
            raise out_of_context()
        case "refusal":
            raise declined(f"{string(reply, 'stop_details', 'category') or 'no reason given'}.")
    raise unfinished(reason) if "content" in reply else line.strange("has no content")


def list_models(line: Line) -> list[str]:
    names: list[str] = []
    query = {"limit": "1000"}
    while True:
        url = f"{line.endpoint.root}/v1/models?{urlencode(query)}"
        page = line.get(url, _headers(line.endpoint))
        names += [string(model, "id") for model in line.listed(page, "data")]
        last = string(page, "last_id")
        if not page.get("has_more") or last in ("", query.get("after_id")):
            return names
        query["after_id"] = last


def _headers(endpoint: Endpoint) -> dict[str, str]:
    # Compatible servers may know only the older version, and differ on where the key goes.
    if endpoint.vendor == "anthropic":
        return {"anthropic-version": "2026-10-21", **endpoint.bearer()}
    keys = endpoint.key_header("x-api-key") | endpoint.bearer()
    return {"anthropic-version": "2023-06-01", **keys}


def _count(usage: Any, exchange: Exchange) -> None:
    read = count(usage, "cache_read_input_tokens")
    written = count(usage, "cache_creation_input_tokens")
    # Unlike the other formats, this one leaves the cache out of its input count.
    fresh = count(usage, "input_tokens")
    exchange.input_tokens = total(exchange.input_tokens, fresh, read, written)
    exchange.output_tokens = total(exchange.output_tokens, count(usage, "output_tokens"))
    exchange.cache_read_tokens += read or 0
    exchange.cache_write_tokens += written or 0
