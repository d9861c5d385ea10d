"""The models of a provider that can chat, with what it says of their sight and their windows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote, urlencode

from judging.failures import Failure
from judging.providers.errors import Rejected
from judging.providers.formats import anthropic, ollama
from judging.providers.formats.dialects import route
from judging.providers.line import Line
from judging.providers.loose_json import count, dig, items, string
from rings.config.sight import sees_pictures


class Listed(NamedTuple):
    name: str
    sees: bool | None = None
    window: int | None = None  # tokens


Models = Iterator[Listed]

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
            yield _describe(model)


def _deployments(line: Line) -> Models:
    """Azure's list of models is its whole catalogue. Only an old route lists what is deployed."""
    _, base, headers = route(line.endpoint)
    url = f"{base.removesuffix('/v1')}/deployments?api-version=2023-03-15-preview"
    try:
        page = line.get(url, headers)
    except Rejected:
        if pasted := re.search(r"/deployments/([^/]+)", line.endpoint.address):
            yield Listed(unquote(pasted[1]))
            return
        message = "This Azure resource does not list its deployments. Name them yourself."
        raise Failure(message, permanent=True) from None
    for each in line.listed(page, "data"):
        if not _NOT_CHAT.search(model := string(each, "model")):
            # A deployment's own name says nothing of its model.
            yield Listed(string(each, "id"), sees_pictures(model))


def _anthropic(line: Line) -> Models:
    query = {"limit": "1000"}
    while True:
        url = f"{line.endpoint.root}/v1/models?{urlencode(query)}"
        page = line.get(url, anthropic.headers_for(line.endpoint))
        yield from map(_describe, line.listed(page, "data"))
        last = string(page, "last_id")
        if not page.get("has_more") or last in ("", query.get("after_id")):
            return
        query["after_id"] = last


def _bedrock(line: Line) -> Models:
    """Only Claude speaks this format there."""
    page = line.get(f"{line.endpoint.origin}/v1/models", line.endpoint.bearer())
    names = (string(model, "id") for model in line.listed(page, "data"))
    return (Listed(name) for name in names if "anthropic." in name)


def _gemini(line: Line) -> Models:
    for model in _google_pages(line, f"{line.endpoint.root}/v1beta/models", "models", 1000):
        name = string(model, "name").removeprefix("models/")
        methods = items(model, "supportedGenerationMethods")
        if "generateContent" in methods and not _NOT_CHAT.search(name):
            yield Listed(name, window=_window(model))


def _vertex(line: Line) -> Models:
    url = f"{line.endpoint.origin}/v1beta1/publishers/google/models"
    for model in _google_pages(line, url, "publisherModels", 100):
        name = string(model, "name").rpartition("/")[2]
        if name.startswith("gemini") and not _NOT_CHAT.search(name):
            yield Listed(name)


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
            yield Listed(name, True if "vision" in can else None)
        elif not can and not _NOT_CHAT.search(name):
            yield Listed(name)


def _chats(model: Any) -> bool:
    if _flag(model, _CHAT_FLAGS) is False or string(model, "type") in _OTHER_TYPES:  # Together
        return False
    outputs = items(model, "architecture", "output_modalities")  # OpenRouter
    return (not outputs or "text" in outputs) and not _NOT_CHAT.search(string(model, "id"))


def _describe(model: Any) -> Listed:
    return Listed(string(model, "id"), _sees(model), _window(model))


def _window(model: Any) -> int | None:
    return next((tokens for path in _WINDOWS if (tokens := count(model, *path))), None)


def _sees(model: Any) -> bool | None:
    if inputs := items(model, "architecture", "input_modalities"):  # OpenRouter
        return "image" in inputs
    return _flag(model, _SIGHT_FLAGS)


def _flag(model: Any, paths: list[tuple[str, ...]]) -> bool | None:
    return next((flag for path in paths if isinstance(flag := dig(model, *path), bool)), None)
