"""Ask a model for one reply, in any of four wire formats.

Nothing here retries. A call returns text or raises a `Failure` that says whether a retry can help.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Protocol

from judging.failures import Failure, Unreadable
from judging.providers import anthropic, gemini, ollama, openai
from judging.providers.calls import Endpoint, Exchange, Message, Part, Picture, PrefixEnd, Prompt
from judging.providers.errors import PicturesRefused, SchemaRefused
from judging.providers.line import Line
from judging.transport import shorten
from rings.text import storable

__all__ = [
    "Endpoint",
    "Exchange",
    "Message",
    "Part",
    "Picture",
    "PicturesRefused",
    "PrefixEnd",
    "Prompt",
    "complete",
    "list_models",
]

# A shorter key may be a placeholder such as "none", which an honest answer can contain.
_REAL_KEY_CHARS = 16


class _Format(Protocol):
    def complete(self, line: Line, prompt: Prompt) -> str: ...
    def list_models(self, line: Line) -> list[str]: ...


_FORMATS: dict[str, _Format] = {
    "openai": openai,
    "anthropic": anthropic,
    "gemini": gemini,
    "ollama": ollama,
}


def complete(endpoint: Endpoint, prompt: Prompt, exchange: Exchange) -> str:
    """Return the reply's text, and record the call in `exchange`, which should be a new one."""
    line = Line(endpoint, prompt.timeout, exchange)
    if prompt.schema and endpoint.api != "ollama":
        prompt = replace(prompt, schema=_unbounded(prompt.schema))
    with _format_of(line) as wire:
        try:
            text = wire.complete(line, prompt)
        except SchemaRefused:
            if prompt.schema is None:
                raise
            text = ""
        # Forced into JSON, some servers write nothing, or file the whole reply under reasoning.
        if prompt.schema is not None and not text.strip():
            text = wire.complete(line, replace(prompt, schema=None))
    text = line.hide(text) if len(endpoint.key) >= _REAL_KEY_CHARS else storable(text)
    if not text.strip():
        raise Unreadable("The model's reply has no text, apart from any reasoning.")
    return text


def list_models(endpoint: Endpoint, timeout: float = 15.0) -> list[str]:
    """The names of the models that can chat, in the provider's order."""
    line = Line(endpoint, timeout, Exchange())
    with _format_of(line) as wire:
        return list(dict.fromkeys(storable(name) for name in wire.list_models(line) if name))


def _unbounded(schema: dict[str, Any]) -> dict[str, Any]:
    """Anthropic refuses a limit on a list's length, also when it is reached in another format."""
    return {
        key: _unbounded(value) if isinstance(value, dict) else value
        for key, value in schema.items()
        if key != "maxItems"
    }


@contextmanager
def _format_of(line: Line) -> Iterator[_Format]:
    """Give the wire format, and make whatever failure it raises safe to store and show."""
    api = line.endpoint.api
    if api not in _FORMATS:
        raise Failure(f"Unknown API {api!r}. Choose from {', '.join(_FORMATS)}.", permanent=True)
    try:
        yield _FORMATS[api]
    except Failure as failure:
        failure.args = (shorten(line.hide(str(failure))),)
        raise
