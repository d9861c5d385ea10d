"""OpenAI's Chat Completions format, which most hosted and local servers also speak."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from judging.failures import Failure
from judging.providers.calls import Endpoint, Exchange, Prompt
from judging.providers.errors import cut_off, declined, out_of_context, unfinished
from judging.providers.line import Line
from judging.providers.loose_json import count, dig, items, parse, string, text_blocks, total


@dataclass(frozen=True)
class Dialect:
    cap: str = "max_tokens"
    key_header: str = ""  # Empty for a Bearer token.
    path: str = "/v1"  # Added to an address that has no path.
    takes_schema: bool = True
    always: dict[str, Any] = field(default_factory=dict)
    with_schema: dict[str, Any] = field(default_factory=dict)


_NEW_CAP = "max_completion_tokens"
_DIALECTS = {
    "openai": Dialect(cap=_NEW_CAP),
    "azure": Dialect(cap=_NEW_CAP, key_header="api-key", path="/openai/v1"),
    "groq": Dialect(cap=_NEW_CAP, path="/openai/v1"),
    "deepseek": Dialect(takes_schema=False),
    "openrouter": Dialect(
        cap=_NEW_CAP,
        path="/api/v1",
        # Left alone, OpenRouter drops the middle of a long prompt, and the schema, in silence.
        always={"plugins": [{"id": "context-compression", "enabled": False}]},
        with_schema={"provider": {"require_parameters": True}},
    ),
}
# Most listings give nothing but names, and these are the names of models that cannot chat.
_NOT_CHAT = re.compile(r"embed|whisper|dall-e|gpt-image|moderation|transcribe|rerank|\btts\b", re.I)


def complete(line: Line, prompt: Prompt) -> str:
    dialect, base, headers = _route(line.endpoint)
    url = f"{base}/chat/completions"
    body = {"model": prompt.model, "messages": prompt.messages(), dialect.cap: prompt.max_tokens}
    body |= dialect.always
    if prompt.schema is not None:
        body |= {"response_format": _response_format(dialect, prompt), **dialect.with_schema}
    response = line.post(url, headers, body)
    if response.status == 400 and "max_tokens" in body and _NEW_CAP in response.text:
        # A gateway in front of an OpenAI reasoning model: the refusal names the field to use.
        error = dig(parse(response.text), "error")
        if re.search("unsupported|not supported", string(error, "message"), re.I):
            body[_NEW_CAP] = body.pop("max_tokens")
            response = line.post(url, headers, body)
    _count(dig(parse(response.text), "usage"), line.exchange)
    choice = dig(line.checked(response), "choices", 0)
    if not isinstance(choice, dict):
        raise line.strange("has no choices")
    return _text(choice, prompt)


def list_models(line: Line) -> list[str]:
    _, base, headers = _route(line.endpoint)
    models = line.listed(line.get(f"{base}/models", headers), "data")
    return [string(model, "id") for model in models if _chats(model)]


def _route(endpoint: Endpoint) -> tuple[Dialect, str, dict[str, str]]:
    dialect = _DIALECTS.get(endpoint.vendor, Dialect())
    base = endpoint.address.removesuffix("/chat/completions")
    if re.fullmatch(r"\w+://[^/]+", base):
        base += dialect.path
    headers = endpoint.key_header(dialect.key_header) if dialect.key_header else endpoint.bearer()
    return dialect, base, headers


def _response_format(dialect: Dialect, prompt: Prompt) -> dict[str, Any]:
    if dialect.takes_schema:
        schema = {"name": "reply", "strict": True, "schema": prompt.schema}
        return {"type": "json_schema", "json_schema": schema}
    # JSON mode is refused unless the prompt has the word in it.
    return {"type": "json_object" if "json" in str(prompt.messages()).lower() else "text"}


def _count(usage: Any, exchange: Exchange) -> None:
    """Add to the counts, since a call that is sent again may have been billed twice."""
    details = dig(usage, "prompt_tokens_details")
    exchange.input_tokens = total(exchange.input_tokens, count(usage, "prompt_tokens"))
    exchange.output_tokens = total(exchange.output_tokens, count(usage, "completion_tokens"))
    exchange.cache_read_tokens += (
        count(details, "cached_tokens") or count(usage, "prompt_cache_hit_tokens") or 0
    )
    exchange.cache_write_tokens += count(details, "cache_write_tokens") or 0
    cost = dig(usage, "cost")
    if type(cost) in (int, float) and 0 <= cost < 10**6:
        exchange.cost = (exchange.cost or 0) + Decimal(str(cost))


def _text(choice: dict[str, Any], prompt: Prompt) -> str:
    if refusal := string(choice, "message", "refusal"):
        raise declined(refusal)
    match reason := string(choice, "finish_reason"):
        case "stop":
            content = dig(choice, "message", "content")
            return string(content) or text_blocks(items(content))
        case "length":
            raise cut_off(prompt.max_tokens)
        case "model_length":
            raise out_of_context()
        case "content_filter":
            raise declined("its content filter stopped the reply.")
        case "insufficient_system_resource":
            raise Failure("The provider ran out of capacity during the reply.", busy=True)
    raise unfinished(reason)


def _chats(model: Any) -> bool:
    if isinstance(chats := dig(model, "capabilities", "completion_chat"), bool):  # Mistral
        return chats
    if isinstance(chats := dig(model, "capabilities", "chat_completion"), bool):  # Azure
        return chats
    if outputs := items(model, "architecture", "output_modalities"):  # OpenRouter
        return "text" in outputs
    return not _NOT_CHAT.search(string(model, "id"))
