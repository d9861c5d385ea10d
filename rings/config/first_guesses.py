"""What a model is taken to support, by its name and its provider's, until more is known."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from rings.config.endpoints import Endpoint
from rings.config.presets import CONTEXT_TOKENS, PRESETS

_NEW_CAP = {"cap_name": "max_completion_tokens"}
_BY_VENDOR: dict[str, dict[str, Any]] = {
    "openai": {**_NEW_CAP, "cache_key": True, "store_option": True},
    "azure": {**_NEW_CAP, "cache_key": True},
    "groq": {**_NEW_CAP, "streamed_schemas": False, "stream_options": False},
    "cerebras": {**_NEW_CAP, "cache_key": True},
    "deepseek": {"json_mode": True},
    "mistral": {"stream_options": False, "cache_key": True},
    "together": {"stream_options": False},
}
_CUTTING = {name: urlsplit(PRESETS[name].base_url).port for name in ("ollama", "lmstudio")}

_RESPONSES_ONLY = re.compile(r"^(gpt-|o\d).*-pro\b|codex")
_MISTRALS = re.compile(r"(mi|mini|magi|code|dev)stral")
# Up to 4.5, Claude's thinking has a budget. From 4.6 it has an effort, and from 5 it is always on.
_TAKES_BUDGET = re.compile(r"claude-3|claude-[a-z]+-4(?![-.][6-9]\b)|^(models/)?gemini-2")
_THINKS_IF_ASKED = re.compile(r"claude-[a-z]+-4")
# From GPT-5.6 on, a cached prefix ends only at a mark. Earlier models find it themselves.
_TAKES_BREAKPOINTS = re.compile(r"(^|[/.])gpt-(5\.([6-9]|\d\d)|[6-9])")
# A wrong yes is costly, since some servers drop a picture in silence. So an unknown name is a no.
_SEEING = re.compile(
    r"claude|gemini|gpt-(4o|4\.[15]|4-turbo|[5-9])|\bo[134]\b|grok-[4-9]"
    r"|gemma-?[3-9]|llama-?4|pixtral|(mistral|magistral)-(small|medium)(-latest|-?3|-2[5-9])"
    r"|mistral-large-(latest|3|2512)|ministral-(3\b|\d+b-(latest|2512))|nova-(2-)?(lite|pro)"
    r"|vision|llava|moondream|minicpm-v|vlm?\b|\binternvl"
)
_BLIND_KIN = re.compile(r"\bo[13]-(mini|preview)|audio|search|gemma-?3n|gemma-?3[-:](1b|270m)")


@lru_cache(maxsize=1024)
def guess_facts(api: str, base_url: str, preset: str, model: str, serves: str) -> Mapping[str, Any]:
    endpoint, name = Endpoint(api, base_url, preset=preset), (serves or model).lower()
    api = _choose_api(endpoint, name, is_sure=bool(serves))
    facts: dict[str, Any] = {"api": api, **_BY_VENDOR.get(endpoint.vendor, {})}
    if endpoint.vendor == "azure" and _MISTRALS.search(name):
        facts = {"api": api, "stream_options": False}
    facts["pictures"] = bool(_SEEING.search(name)) and not _BLIND_KIN.search(name)
    if _TAKES_BUDGET.search(name):
        facts["thinking"] = "budget"
    elif _THINKS_IF_ASKED.search(name):
        facts["thinking"] = "adaptive"
    if _TAKES_BREAKPOINTS.search(name):
        facts["cache_mark"] = "prompt_cache_breakpoint"
    elif "claude" in name:
        facts["cache_mark"] = "cache_control"
    may_cut = api == "ollama" or preset in _CUTTING or _port(base_url) in _CUTTING.values()
    if may_cut and not endpoint.is_ollama_cloud(model):
        facts |= {"cuts_prompts": True, "window": CONTEXT_TOKENS}
    return facts


def _choose_api(endpoint: Endpoint, name: str, is_sure: bool) -> str:
    """`is_sure` means that the name is the model's, and not one that its deployment was given."""
    match endpoint.api, endpoint.vendor:
        case "openai", "openai" if _RESPONSES_ONLY.search(name):
            return "responses"
        case "gemini", "vertex" if name.startswith("claude"):
            return "anthropic"
        case _, "azure" if "claude" in name:
            return "anthropic"
        case _, "azure" if endpoint.root.endswith("/anthropic") and not is_sure:
            return "anthropic"
    return endpoint.api


def _port(address: str) -> int | None:
    try:
        return urlsplit(address).port
    except ValueError:  # The call will say what is wrong with the address.
        return None
