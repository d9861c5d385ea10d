"""How the servers that speak OpenAI's two formats differ, and what the two formats share."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from judging.providers.calls import Exchange, Prompt
from judging.providers.endpoints import AZURE, Endpoint
from judging.providers.formats.blocks import cache_key
from judging.providers.loose_json import count, dig, total
from judging.providers.terms import Terms


@dataclass(frozen=True)
class Dialect:
    new_cap_name: bool = False
    key_header: str = ""  # Empty for a Bearer token.
    path: str = "/v1"  # Added to an address that has no path.
    takes_schema: bool = True
    streams_schema: bool = True
    takes_stream_options: bool = True  # The others end every stream with its usage.
    takes_cache_key: bool = False
    nests_effort: bool = False
    always: dict[str, Any] = field(default_factory=dict)
    with_schema: dict[str, Any] = field(default_factory=dict)


_DIALECTS = {
    "openai": Dialect(new_cap_name=True, takes_cache_key=True),
    "azure": Dialect(
        new_cap_name=True, takes_cache_key=True, key_header="api-key", path="/openai/v1"
    ),
    "groq": Dialect(
        new_cap_name=True, path="/openai/v1", streams_schema=False, takes_stream_options=False
    ),
    "cerebras": Dialect(new_cap_name=True, takes_cache_key=True),
    "deepseek": Dialect(takes_schema=False),
    "fireworks": Dialect(path="/inference/v1"),
    "mistral": Dialect(takes_stream_options=False, takes_cache_key=True),
    "together": Dialect(takes_stream_options=False),
    # Most of its upstreams do not list the newer name of the cap, so none would match.
    "openrouter": Dialect(
        path="/api/v1",
        nests_effort=True,
        # Left alone, OpenRouter drops the middle of a long prompt, and the schema, in silence.
        always={"plugins": [{"id": "context-compression", "enabled": False}]},
        with_schema={"provider": {"require_parameters": True}},
    ),
}
# From GPT-5.6 on, a cached prefix ends only at a mark. Earlier models find it themselves.
_TAKES_BREAKPOINTS = re.compile(r"(^|[/.])gpt-(5\.([6-9]|\d\d)|[6-9])")
_TICKS_A_DOLLAR = 10**10


def route(endpoint: Endpoint) -> tuple[Dialect, str, dict[str, str]]:
    """The dialect, the address that paths are added to, and the headers."""
    dialect, base = _DIALECTS.get(endpoint.vendor, Dialect()), endpoint.address
    if endpoint.vendor == "azure":
        # The portal shows a deployment's or a project's address. The v1 routes serve them all.
        base = re.sub(r"/openai/deployments/.*", "/openai/v1", base)
        if AZURE.match(base) or base == f"{endpoint.origin}/openai":
            base = endpoint.origin
    if base == endpoint.origin:
        base += dialect.path
    headers = endpoint.key_header(dialect.key_header) if dialect.key_header else endpoint.bearer()
    return dialect, base, headers


def mark_for(prompt: Prompt, terms: Terms) -> dict[str, Any]:
    """The members that mark a block as a prefix's end. Most models need none."""
    if terms.marks and _TAKES_BREAKPOINTS.search(prompt.model):
        return {"prompt_cache_breakpoint": {"mode": "explicit"}}
    if terms.marks and terms.api == "openai" and "claude" in prompt.model:
        return {"cache_control": {"type": "ephemeral"}}
    return {}


def cache_members(dialect: Dialect, prompt: Prompt, terms: Terms) -> dict[str, Any]:
    if not (dialect.takes_cache_key and terms.marks and prompt.has_prefix):
        return {}
    members: dict[str, Any] = {"prompt_cache_key": cache_key(prompt)}
    if _TAKES_BREAKPOINTS.search(prompt.model):
        # Or the part that never repeats would be cached too, which costs extra.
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
