"""The models of a provider that can chat, with what it says that belongs in their profiles."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, urlencode

from judging.failures import Failure
from judging.providers.errors import Rejected
from judging.providers.formats import anthropic, ollama
from judging.providers.formats.dialects import route
from judging.providers.line import Line
from judging.providers.loose_json import count, dig, items, string
from rings.config.profiles import UNDATED, Facts, check_facts
from rings.errors import BadInput
from rings.text import storable

Models = Iterator[tuple[str, Facts]]

# Most lists give nothing but names. These make or read something other than text, complete text
# without chatting, or answer only when they are given tools.
_NOT_CHAT = re.compile(
    r"embed|whisper|dall-e|moderation|transcribe|rerank|realtime|computer-use|deep-research"
    r"|turbo-instruct|prompt-guard|llama-guard|orpheus|^(davinci|babbage)"
    r"|\b(tts|audio|image|imagine|video|sora|live|lyria|banana)\b",
    re.I,
)
_CHAT_FLAGS: list[tuple[str, ...]] = [
    ("capabilities", "completion_chat"),  # Mistral
    ("capabilities", "chat_completion"),  # Azure, behind a gateway
    ("supports_chat",),  # Fireworks
]
_SIGHT_FLAGS: list[tuple[str, ...]] = [
    ("capabilities", "vision"),  # Mistral
    ("capabilities", "image_input", "supported"),  # Anthropic
    ("supports_image_input",),  # Fireworks
]
_WINDOWS: list[tuple[str, ...]] = [
    ("context_length",),  # OpenRouter, Together, Fireworks
    ("context_window",),  # Groq
    ("max_context_length",),  # Mistral
    ("max_model_len",),  # vLLM
    ("meta", "n_ctx"),  # llama.cpp
    ("max_input_tokens",),  # Anthropic
    ("inputTokenLimit",),  # Gemini
]
_CAPS: list[tuple[str, ...]] = [
    ("top_provider", "max_completion_tokens"),  # OpenRouter
    ("max_completion_tokens",),  # Groq
    ("outputTokenLimit",),  # Gemini
]
_SHUTDOWNS = ("shutdown_date", "retires_at", "expiration_date", "deprecation")
_OTHER_TYPES = {"image", "video", "audio", "embedding", "moderation", "rerank", "language", "code"}


def models(line: Line) -> Models:
    api, vendor = line.endpoint.api, line.endpoint.vendor
    if vendor == "vertex":
        return _vertex(line)
    if (api, vendor) == ("anthropic", "bedrock"):
        return _bedrock(line)
    if api in ("openai", "responses"):
        return _deployments(line) if vendor == "azure" else _openai(line)
    return {"anthropic": _anthropic, "gemini": _gemini, "ollama": _ollama}[api](line)


def _openai(line: Line) -> Models:
    _, base, headers = route(line.endpoint)
    for model in line.listed(line.get(f"{base}/models", headers), "data"):
        if _chats(model):
            yield string(model, "id"), _describe(model)


def _deployments(line: Line) -> Models:
    """Azure's list of models is its whole catalogue. Only an old route lists what is deployed."""
    _, base, headers = route(line.endpoint)
    url = f"{base.removesuffix('/v1')}/deployments?api-version=2023-03-15-preview"
    try:
        page = line.get(url, headers)
    except Rejected:
        if pasted := re.search(r"/deployments/([^/]+)", line.endpoint.address):
            yield unquote(pasted[1]), {}
            return
        message = "This Azure resource does not list its deployments. Name them yourself."
        raise Failure(message, permanent=True) from None
    for each in line.listed(page, "data"):
        if not _NOT_CHAT.search(model := string(each, "model")):
            yield string(each, "id"), _keep_sound(serves=storable(model))


def _anthropic(line: Line) -> Models:
    query = {"limit": "1000"}
    while True:
        url = f"{line.endpoint.root}/v1/models?{urlencode(query)}"
        page = line.get(url, anthropic.headers_for(line.endpoint))
        for model in line.listed(page, "data"):
            if string(model, "lifecycle") != "retired":
                yield string(model, "id"), _describe(model) | _describe_claude(model)
        last = string(page, "last_id")
        if not page.get("has_more") or last in ("", query.get("after_id")):
            return
        query["after_id"] = last


def _bedrock(line: Line) -> Models:
    """Only Claude speaks this format there."""
    page = line.get(f"{line.endpoint.origin}/v1/models", line.endpoint.bearer())
    names = (string(model, "id") for model in line.listed(page, "data"))
    return ((name, {}) for name in names if "anthropic." in name)


def _gemini(line: Line) -> Models:
    for model in _google_pages(line, f"{line.endpoint.root}/v1beta/models", "models", 1000):
        name = string(model, "name").removeprefix("models/")
        methods = items(model, "supportedGenerationMethods")
        if "generateContent" in methods and not _NOT_CHAT.search(name):
            yield name, _describe(model)


def _vertex(line: Line) -> Models:
    url = f"{line.endpoint.origin}/v1beta1/publishers/google/models"
    for model in _google_pages(line, url, "publisherModels", 100):
        name = string(model, "name").rpartition("/")[2]
        if name.startswith("gemini") and not _NOT_CHAT.search(name):
            yield name, {}


def _google_pages(line: Line, url: str, member: str, size: int) -> Iterator[Any]:
    query = {"pageSize": str(size)}
    while True:
        page = line.get(f"{url}?{urlencode(query)}", line.endpoint.key_header("x-goog-api-key"))
        if page:  # Google leaves out empty members, so an empty page is an empty object.
            yield from line.listed(page, member)
        token = string(page, "nextPageToken")
        if token in ("", query.get("pageToken")):
            return
        query["pageToken"] = token


def _ollama(line: Line) -> Models:
    page = line.get(f"{ollama.base(line.endpoint)}/tags", line.endpoint.bearer())
    for model in line.listed(page, "models"):
        name, can = string(model, "name"), items(model, "capabilities")
        if "completion" in can:
            # This list may leave out a model's vision, so only a yes is taken from it.
            yield name, {"pictures": True} if "vision" in can else {}
        elif not can and not _NOT_CHAT.search(name):
            yield name, {}


def _chats(model: Any) -> bool:
    if _flag(model, _CHAT_FLAGS) is False or string(model, "type") in _OTHER_TYPES:  # Together
        return False
    outputs = items(model, "architecture", "output_modalities")  # OpenRouter
    return (not outputs or "text" in outputs) and not _NOT_CHAT.search(string(model, "id"))


def _describe(model: Any) -> Facts:
    day = next((said[:10] for name in _SHUTDOWNS if (said := string(model, name))), None)
    return _keep_sound(
        window=_find_count(model, _WINDOWS),
        cap=_find_count(model, _CAPS),
        pictures=_sees(model),
        shutdown=day or (UNDATED if string(model, "lifecycle") == "deprecated" else None),
    )


def _describe_claude(model: Any) -> Facts:
    def can(*path: str) -> bool | None:
        return _flag(model, [("capabilities", *path, "supported")])

    takes_budget = can("thinking", "types", "enabled") and not can("thinking", "types", "adaptive")
    return _keep_sound(
        cap=count(model, "max_tokens"),
        schemas=can("structured_outputs"),
        thinking="budget" if takes_budget else None,
    )


def _keep_sound(**said: object) -> Facts:
    """One odd value in a list must not cost the others."""
    facts: Facts = {}
    for name, fact in said.items():
        if fact is not None:
            with suppress(BadInput):
                facts |= check_facts({name: fact})
    return facts


def _find_count(model: Any, paths: list[tuple[str, ...]]) -> int | None:
    return next((tokens for path in paths if (tokens := count(model, *path))), None)


def _sees(model: Any) -> bool | None:
    if inputs := items(model, "architecture", "input_modalities"):  # OpenRouter
        return "image" in inputs
    return _flag(model, _SIGHT_FLAGS)


def _flag(model: Any, paths: list[tuple[str, ...]]) -> bool | None:
    return next((flag for path in paths if isinstance(flag := dig(model, *path), bool)), None)
