"""Google's generateContent format."""

from __future__ import annotations

from typing import Any
from urllib.parse import quote, urlencode

from judging.failures import Failure
from judging.providers.calls import Exchange, Prompt
from judging.providers.errors import cut_off, declined, unfinished
from judging.providers.line import Line
from judging.providers.loose_json import count, dig, items, parse, string, total

# Each hop is billed, so a reply that never ends must be stopped.
MAX_HOPS = 8
_BLOCKED = {
    "BLOCKLIST",
    "ESCALATION",
    "LANGUAGE",
    "PROHIBITED_CONTENT",
    "RECITATION",
    "SAFETY",
    "SPII",
}


def complete(line: Line, prompt: Prompt) -> str:
    model = quote(prompt.model.removeprefix("models/"), safe="", errors="replace")
    url = f"{line.endpoint.root}/v1beta/models/{model}:generateContent"
    body = _body(prompt)
    text = ""
    for _ in range(MAX_HOPS):
        response = line.post(url, line.endpoint.key_header("x-goog-api-key"), body)
        _count(dig(parse(response.text), "usageMetadata"), line.exchange)
        candidate = _candidate(line, line.checked(response))
        parts = items(candidate, "content", "parts")
        text += "".join(string(part, "text") for part in parts if not dig(part, "thought"))
        reason, token = string(candidate, "finishReason"), string(candidate, "continuationToken")
        if reason == "STOP":
            return text
        if reason != "CONTINUATION" or not token:
            raise _failure(reason, prompt)
        if (line.exchange.output_tokens or 0) >= prompt.max_tokens:
            raise cut_off(prompt.max_tokens)
        body["continuationToken"] = token
    raise Failure(f"The reply was still unfinished after {MAX_HOPS} requests.", permanent=True)


def list_models(line: Line) -> list[str]:
    names: list[str] = []
    query = {"pageSize": "1000"}
    while True:
        url = f"{line.endpoint.root}/v1beta/models?{urlencode(query)}"
        page = line.get(url, line.endpoint.key_header("x-goog-api-key"))
        # Google leaves out empty members, so an empty page is an empty object.
        for model in line.listed(page, "models") if page else []:
            if "generateContent" in items(model, "supportedGenerationMethods"):
                names.append(string(model, "name").removeprefix("models/"))
        token = string(page, "nextPageToken")
        if token in ("", query.get("pageToken")):
            return names
        query["pageToken"] = token


def _body(prompt: Prompt) -> dict[str, Any]:
    config: dict[str, Any] = {"maxOutputTokens": prompt.max_tokens}
    if prompt.schema is not None:
        config |= {"responseMimeType": "application/json", "responseJsonSchema": prompt.schema}
    body: dict[str, Any] = {
        "contents": [{"role": "user", "parts": [{"text": prompt.conversation[-1].text}]}],
        "generationConfig": config,
    }
    if prompt.system:
        body["systemInstruction"] = {"parts": [{"text": prompt.conversation[0].text}]}
    return body


def _count(usage: Any, exchange: Exchange) -> None:
    """Add one hop's tokens to those of the hops before it."""
    output = count(usage, "candidatesTokenCount"), count(usage, "thoughtsTokenCount")
    read = count(usage, "promptTokenCount")
    exchange.input_tokens = total(exchange.input_tokens, read)
    # Counts of zero are left out, so a prompt count alone means that nothing was written.
    exchange.output_tokens = total(exchange.output_tokens, *output, None if read is None else 0)
    exchange.cache_read_tokens += count(usage, "cachedContentTokenCount") or 0


def _candidate(line: Line, reply: dict[str, Any]) -> dict[str, Any]:
    if blocked := string(reply, "promptFeedback", "blockReason"):
        raise declined(f"the prompt was blocked ({blocked}).")
    candidate = dig(reply, "candidates", 0)
    if not isinstance(candidate, dict):
        raise line.strange("has no candidates")
    return candidate


def _failure(reason: str, prompt: Prompt) -> Failure:
    if reason == "MAX_TOKENS":
        return cut_off(prompt.max_tokens)
    if reason in _BLOCKED:
        return declined(f"the reply was blocked ({reason}).")
    if reason == "PUP_LIMITED_DISABLED":
        return declined(f"the account is limited ({reason}).")
    return unfinished(reason)
