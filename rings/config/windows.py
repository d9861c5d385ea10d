"""A model's context window, and how much of a task's files fits in it."""

from __future__ import annotations

from functools import lru_cache
from urllib.parse import urlsplit

from rings.config.presets import CONTEXT_TOKENS, PRESETS
from rings.models import Neuron, Provider

UNKNOWN_WINDOW = 128_000  # tokens
PROGRAM_ROOM = 400_000  # characters
_CHARACTERS_A_TOKEN = 4
# These may cut a long prompt in silence, where other servers refuse it.
_CUTTING = {name: urlsplit(PRESETS[name].base_url).port for name in ("ollama", "lmstudio")}


def window_of(neuron: Neuron) -> int:
    """Give the tokens that a model takes in one call, prompt and reply together."""
    provider = neuron.provider if neuron.kind == "model" else None
    if neuron.context_tokens or not provider:
        return neuron.context_tokens or CONTEXT_TOKENS
    if _may_cut(provider):
        return CONTEXT_TOKENS
    listed: int | None = provider.windows.get(neuron.model)
    if listed or not provider.base_url.startswith("https://"):
        return listed or UNKNOWN_WINDOW
    return _in_price_list(neuron.model, provider.base_url) or UNKNOWN_WINDOW


def file_room(neuron: Neuron) -> int:
    """Give the characters of files that a neuron takes whole: for a model, half of its window."""
    if neuron.kind != "model":
        return PROGRAM_ROOM
    return window_of(neuron) // 2 * _CHARACTERS_A_TOKEN


def _may_cut(provider: Provider) -> bool:
    by_name = provider.api == "ollama" or provider.preset in _CUTTING
    return by_name or urlsplit(provider.base_url).port in _CUTTING.values()


@lru_cache(maxsize=1024)
def _in_price_list(model: str, address: str) -> int | None:
    # The import takes most of a second, which runs on local models need never pay.
    from genai_prices.data_snapshot import get_snapshot

    # Unlike its price, a model's window is much the same behind any gateway.
    for host, name in (address, model), (None, model.rpartition("/")[2]):
        try:
            _, found = get_snapshot().find_provider_model(name.lower(), None, None, host)
        except LookupError:
            continue
        if found.context_window:
            return found.context_window
    return None
