"""Where the servers that speak OpenAI's two formats are reached, and what those formats share."""

from __future__ import annotations

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from judging.providers.calls import Exchange, Prompt
from judging.providers.formats.blocks import cache_key
from judging.providers.loose_json import count, dig, total
from judging.providers.terms import Terms
from rings.config.endpoints import Endpoint


@dataclass(frozen=True)
class Dialect:
    """What a provider spells in its own way for every model. The rest is in a model's profile."""

    key_header: str = ""  # Empty for a Bearer token.
    path: str = "/v1"  # Added to an address that has no path.
    nests_effort: bool = False
    always: dict[str, Any] = field(default_factory=dict)
    with_schema: dict[str, Any] = field(default_factory=dict)
    without_thinking: dict[str, Any] = field(default_factory=dict)


_DIALECTS = {
    "azure": Dialect(key_header="api-key", path="/openai/v1"),
    "groq": Dialect(path="/openai/v1"),
    "deepseek": Dialect(without_thinking={"thinking": {"type": "disabled"}}),
    "fireworks": Dialect(path="/inference/v1"),
    "openrouter": Dialect(
        path="/api/v1",
        nests_effort=True,
        # Left alone, OpenRouter drops the middle of a long prompt, and the schema, in silence.
        always={"plugins": [{"id": "context-compression", "enabled": False}]},
        with_schema={"provider": {"require_parameters": True}},
    ),
}
_TICKS_A_DOLLAR = 10**10


def route(endpoint: Endpoint) -> tuple[Dialect, str, dict[str, str]]:
    """The dialect, the address that paths are added to, and the headers."""
    dialect, base = _DIALECTS.get(endpoint.vendor, Dialect()), endpoint.address
    if endpoint.vendor == "azure" and endpoint.azure_resource != base:
        base = endpoint.azure_resource + dialect.path
    elif base == endpoint.origin:
        base += dialect.path
    headers = endpoint.key_header(dialect.key_header) if dialect.key_header else endpoint.bearer()
    return dialect, base, headers


def mark_for(terms: Terms) -> dict[str, Any]:
    """The members that mark a block as a prefix's end. Most models need none."""
    profile = terms.profile
    if profile.caching and profile.cache_mark == "prompt_cache_breakpoint":
        return {"prompt_cache_breakpoint": {"mode": "explicit"}}
    if profile.caching and profile.cache_mark == "cache_control" and profile.api == "openai":
        return {"cache_control": {"type": "ephemeral"}}
    return {}


def cache_members(prompt: Prompt, terms: Terms) -> dict[str, Any]:
    profile, members = terms.profile, dict[str, Any]()
    if not (profile.caching and profile.cache_key):
        return members
    if prompt.has_prefix:
        members["prompt_cache_key"] = cache_key(prompt)
    if profile.cache_mark == "prompt_cache_breakpoint":
        # Or what never repeats would be cached too, which costs extra.
        members["prompt_cache_options"] = {"mode": "explicit"}
    return members


def count_usage(usage: Any, exchange: Exchange, reading: str, writing: str) -> None:
    """`reading` and `writing` are the format's names for the two counts."""
    read, written = count(usage, reading), count(usage, writing)
    if read is not None and written is not None:
        # xAI leaves reasoning out of the output count, but not out of the total.
        written = max(written, (count(usage, "total_tokens") or 0) - read)
    exchange.input_tokens = total(exchange.input_tokens, read)
    exchange.output_tokens = total(exchange.output_tokens, written)
    details = dig(usage, f"{reading}_details")
    exchange.cache_read_tokens += (
        count(details, "cached_tokens")
        or count(usage, "prompt_cache_hit_tokens")  # DeepSeek
        or count(usage, "cached_tokens")  # Together
        or 0
    )
    exchange.cache_write_tokens += count(details, "cache_write_tokens") or 0
    if (cost := _cost(usage)) is not None:
        exchange.cost = (exchange.cost or 0) + cost


def _cost(usage: Any) -> Decimal | None:
    if (ticks := _amount(dig(usage, "cost_in_usd_ticks"), _TICKS_A_DOLLAR)) is not None:  # xAI
        return ticks
    cost = _amount(dig(usage, "cost"))
    upstream = _amount(dig(usage, "cost_details", "upstream_inference_cost"))
    # With the user's own upstream key, OpenRouter's cost is only its fee. Otherwise it is all.
    if dig(usage, "is_byok") is True:
        return None if upstream is None else (cost or 0) + upstream
    if dig(usage, "is_byok") is None and cost is not None and upstream and upstream > cost:
        return cost + upstream
    return cost


def _amount(value: Any, to_a_dollar: int = 1) -> Decimal | None:
    if type(value) in (int, float) and 0 <= value < 10**6 * to_a_dollar:
        return Decimal(str(value)) / to_a_dollar
    return None
