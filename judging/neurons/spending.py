"""What a call to a model is counted at. Whatever is not known is estimated, and never left out."""

from __future__ import annotations

from dataclasses import replace
from decimal import Decimal

from judging.providers import Endpoint, Exchange
from judging.providers.prices import price, saving
from rings.config.lineup import Member
from rings.config.presets import CAUTIOUS_PRICES
from tournaments.scheduler.usage import Spend


def spend_of(endpoint: Endpoint, member: Member, exchange: Exchange) -> Spend:
    read = (exchange.input_tokens or 0) + exchange.guessed_input_tokens
    written = (exchange.output_tokens or 0) + exchange.guessed_output_tokens
    if not (read or written or exchange.cost):
        return Spend()
    used = replace(exchange, input_tokens=read, output_tokens=written)
    billed = endpoint, member.model, used, member.prices, member.cached_price
    known = price(*billed)
    cost = price(endpoint, member.model, used, CAUTIOUS_PRICES) if known is None else known
    guessed = exchange.guessed_input_tokens or exchange.guessed_output_tokens
    return Spend(
        input_tokens=read,
        output_tokens=written,
        cost=cost or Decimal(0),
        cached_tokens=exchange.cache_read_tokens,
        saved=saving(*billed) or Decimal(0),
        estimated=known is None or bool(guessed and cost),
        cautious=known is None,
    )
