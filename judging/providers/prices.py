"""What a call cost, in US dollars. An unknown price is None, never zero."""

from __future__ import annotations

from dataclasses import replace
from decimal import Decimal

from judging import transport
from judging.failures import Failure, bad_input_fails
from judging.providers import Endpoint, Exchange
from rings.config import price_list
from rings.config.presets import PRESETS

LIST_ADDRESS = "https://genai-prices.pydantic.dev/v1/prices"


def price(
    endpoint: Endpoint,
    model: str,
    exchange: Exchange,
    override: tuple[Decimal, Decimal] | None = None,
    cached_price: Decimal | None = None,
) -> Decimal | None:
    """`override` is the price of a million input tokens and of a million output tokens.

    `cached_price` goes with it, for a million input tokens that were read from a cache.
    """
    if override is not None:
        counts = exchange.input_tokens, exchange.output_tokens
        billed = [(rate, tokens) for rate, tokens in zip(override, counts, strict=True) if rate]
        if cached_price is not None:
            cached = min(exchange.cache_read_tokens, exchange.input_tokens or 0)
            billed.append((cached_price - override[0], cached))
        # A price of zero needs no count.
        if all(tokens is not None for _, tokens in billed):
            return sum((rate * (tokens or 0) for rate, tokens in billed), Decimal(0)) / 1_000_000
    if exchange.cost is not None:
        return exchange.cost
    if endpoint.is_local and not endpoint.is_ollama_cloud(model):
        return Decimal(0)
    return _list_price(endpoint, model, exchange)


def saving(
    endpoint: Endpoint,
    model: str,
    exchange: Exchange,
    override: tuple[Decimal, Decimal] | None = None,
    cached_price: Decimal | None = None,
) -> Decimal | None:
    """What the cache saved. It is negative where filling the cache cost extra."""
    if not (exchange.cache_read_tokens or exchange.cache_write_tokens):
        return Decimal(0)
    # Both sides by the same prices, so a cost that the provider reported is left out.
    cached = replace(exchange, cost=None)
    fresh = replace(cached, cache_read_tokens=0, cache_write_tokens=0)
    paid, full = (price(endpoint, model, each, override, cached_price) for each in (cached, fresh))
    return None if paid is None or full is None else full - paid


def refresh_list() -> int:
    """Downloads the latest list prices, and returns how many models they cover."""
    reply = transport.send("GET", LIST_ADDRESS, timeout=30)
    if reply.status != 200:
        raise Failure(f"The price list's server answered {reply.status}.")
    with bad_input_fails():
        return price_list.store(reply.text)


def _list_price(endpoint: Endpoint, model: str, exchange: Exchange) -> Decimal | None:
    if exchange.input_tokens is None or exchange.output_tokens is None:
        return None
    preset = PRESETS.get(endpoint.vendor)
    hosted = (
        (preset.needs_key or preset.sign_in) if preset else endpoint.address.startswith("https://")
    )
    if not hosted:
        return None

    # The import takes most of a second, which runs on local models need never pay.
    from genai_prices import Usage, calc_price

    price_list.load()
    model = model.removeprefix("models/")
    try:
        usage = Usage(
            input_tokens=exchange.input_tokens,
            output_tokens=exchange.output_tokens,
            cache_read_tokens=exchange.cache_read_tokens,
            cache_write_tokens=exchange.cache_write_tokens,
        )
        # Never by the model's name alone: the same model costs different amounts elsewhere.
        if preset:
            found = calc_price(usage, model, provider_id=endpoint.vendor)
        else:
            found = calc_price(usage, model, provider_api_url=endpoint.address)
    except (LookupError, ValueError):  # ValueError: the counts contradict each other.
        return None
    # The list gives no prices for some models, and those would come out as free.
    if not found.total_price and not model.endswith(":free"):
        return None if exchange.input_tokens or exchange.output_tokens else Decimal(0)
    return found.total_price
