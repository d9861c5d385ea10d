"""Google's generateContent format, on the Gemini API and on Vertex."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from judging.failures import Failure
from judging.providers.calls import Exchange, Picture, Prompt
from judging.providers.errors import CapReached, declined, unfinished
from judging.providers.formats.blocks import blocks_of
from judging.providers.line import Line
from judging.providers.loose_json import count, dig, items, string, total
from judging.providers.streams import Assembly
from judging.providers.terms import Terms
from rings.config.endpoints import Endpoint

# Each hop is billed, so a reply that never ends must be stopped.
MAX_HOPS = 8
_ENDING = ("finishReason", "continuationToken")
_BLOCKED = {
    "BLOCKLIST",
    "ESCALATION",
    "LANGUAGE",
    "MODEL_ARMOR",
    "PROHIBITED_CONTENT",
    "RECITATION",
    "SAFETY",
    "SPII",
}


def complete(line: Line, prompt: Prompt, terms: Terms) -> str:
    url, headers = _url(line.endpoint, prompt, terms), line.endpoint.key_header("x-goog-api-key")
    body, text = _body(prompt, terms), ""
    most_tokens = (line.exchange.output_tokens or 0) + terms.cap
    for _ in range(MAX_HOPS):
        hop = replace(prompt, on_text=prompt.on_text and _after(text, prompt.on_text))
        candidate = _candidate(line, line.post(url, headers, body, hop, _Pieces()))
        text += _text(candidate, thought=False)
        reason, token = string(candidate, "finishReason"), string(candidate, "continuationToken")
        if reason == "STOP":
            return text
        if reason != "CONTINUATION" or not token:
            raise _failure(reason)
        if (line.exchange.output_tokens or 0) >= most_tokens:
            raise CapReached
        body["continuationToken"] = token
    raise Failure(f"The reply was still unfinished after {MAX_HOPS} requests.", permanent=True)


def _url(endpoint: Endpoint, prompt: Prompt, terms: Terms) -> str:
    model = quote(prompt.model.removeprefix("models/"), safe="", errors="replace")
    method = "streamGenerateContent?alt=sse" if terms.stream else "generateContent"
    if endpoint.vendor == "vertex":
        return f"{endpoint.address}/publishers/google/models/{model}:{method}"
    return f"{endpoint.root}/v1beta/models/{model}:{method}"


def _body(prompt: Prompt, terms: Terms) -> dict[str, Any]:
    config: dict[str, Any] = {"maxOutputTokens": terms.cap}
    if terms.schema is not None:
        config |= {"responseMimeType": "application/json", "responseJsonSchema": terms.schema}
    if terms.effort == "none":
        config["thinkingConfig"] = {"thinkingBudget": 0}
    elif terms.effort and terms.profile.thinking == "budget":
        config["thinkingConfig"] = {"thinkingBudget": terms.thinking_budget}
    elif terms.effort:
        config["thinkingConfig"] = {"thinkingLevel": terms.effort.upper()}
    # Gemini finds a repeated prefix by itself.
    parts = {
        role: [_part(block.content) for block in blocks]
        for role, blocks in blocks_of(prompt, marks=False).items()
    }
    body: dict[str, Any] = {
        "contents": [{"role": "user", "parts": parts["user"]}],
        "generationConfig": config,
    }
    if "system" in parts:
        body["systemInstruction"] = {"parts": parts["system"]}
    return body


def _part(content: str | Picture) -> dict[str, Any]:
    if isinstance(content, Picture):
        return {"inlineData": {"mimeType": content.media_type, "data": content.base64}}
    return {"text": content}


def _after(earlier: str, on_text: Callable[[str], None]) -> Callable[[str], None]:
    return lambda text: on_text(earlier + text)


def _candidate(line: Line, reply: dict[str, Any]) -> dict[str, Any]:
    if blocked := string(reply, "promptFeedback", "blockReason"):
        raise declined(f"the prompt was blocked ({blocked}).")
    candidate = dig(reply, "candidates", 0)
    if not isinstance(candidate, dict):
        raise line.strange("has no candidates")
    return candidate


def _text(candidate: Any, thought: bool) -> str:
    parts = items(candidate, "content", "parts")
    return "".join(string(part, "text") for part in parts if bool(dig(part, "thought")) == thought)


def _failure(reason: str) -> Failure:
    if reason == "MAX_TOKENS":
        return CapReached()
    if reason in _BLOCKED:
        return declined(f"the reply was blocked ({reason}).")
    if reason == "PUP_LIMITED_DISABLED":
        return declined(f"the account is limited ({reason}).")
    return unfinished(reason)


class _Pieces(Assembly):
    """This format has no last frame: the stream just closes."""

    ending = "finishReason"

    def add(self, frame: Any) -> None:
        candidate = dig(frame, "candidates", 0)
        self.write(_text(candidate, thought=False), _text(candidate, thought=True))
        self.keep(
            **{name: string(candidate, name) for name in _ENDING},
            **{name: dig(frame, name) for name in ("promptFeedback", "modelVersion")},
        )
        if count(frame, "usageMetadata", "promptTokenCount") is not None:
            self.keep(usageMetadata=frame["usageMetadata"])

    def whole(self) -> dict[str, Any]:
        members = dict(self.members)
        ending = {name: members.pop(name, None) for name in _ENDING}
        candidate = {"content": {"parts": [{"text": "".join(self.texts)}]}, **ending}
        return {"candidates": [candidate], **members}

    def count(self, reply: Any, exchange: Exchange) -> None:
        usage = dig(reply, "usageMetadata")
        output = count(usage, "candidatesTokenCount"), count(usage, "thoughtsTokenCount")
        read = count(usage, "promptTokenCount")
        exchange.input_tokens = total(exchange.input_tokens, read)
        # Counts of zero are left out, so a prompt count alone means that nothing was written.
        exchange.output_tokens = total(exchange.output_tokens, *output, None if read is None else 0)
        exchange.cache_read_tokens += count(usage, "cachedContentTokenCount") or 0
