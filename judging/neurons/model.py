"""`model` neurons: a prompt goes out through a provider, and a strictly read reply comes back."""

from __future__ import annotations

from decimal import Decimal

from django.conf import settings
from django.db import close_old_connections

from judging import prompts, providers
from judging.failures import Failure, bad_input_fails
from judging.neurons.call_state import Answer, Asking
from judging.providers import Part, Picture, PrefixEnd
from judging.providers.endpoints import endpoint_of
from judging.providers.prices import price, saving
from judging.replies.model_replies import read_reply
from rings.config.lineup import Member
from rings.models import Provider
from tournaments.work_kinds import WORK_KINDS


def _endpoint(member: Member) -> providers.Endpoint:
    try:
        provider = Provider.objects.filter(pk=member.provider_id or 0).first()
    finally:
        close_old_connections()  # A call holds no connection of the pool.
    if not provider:
        raise Failure("Its provider has been deleted.", permanent=True)
    with bad_input_fails(permanent=True):
        return endpoint_of(provider)


def ask(asking: Asking) -> Answer:
    member, exchange = asking.member, asking.exchange
    endpoint = _endpoint(member)
    answered = False
    try:
        text = providers.complete(endpoint, _prompt(asking), exchange)
        answered = True
    finally:
        if answered or exchange.input_tokens or exchange.output_tokens:
            billed = endpoint, member.model, exchange, member.prices, member.cached_price
            asking.cost, asking.saved = price(*billed), saving(*billed) or Decimal(0)
    return read_reply(asking.request, text)


def _prompt(asking: Asking) -> providers.Prompt:
    member, request = asking.member, asking.request
    words = prompts.wording(
        request, member.bias, settings.SECRET_KEY, len(asking.pictures), asking.pictures_left_out
    )
    asking.shared = words.shared
    return providers.Prompt(
        model=member.model,
        system=words.system,
        user=_parts(words, asking.pictures),
        schema=prompts.schema(request),
        max_tokens=member.max_tokens * (2 if asking.more_room else 1),
        context_tokens=member.context_tokens,
        timeout=member.timeout_seconds,
        effort=member.judging_effort if WORK_KINDS[request.kind].judges else member.effort,
        idle_seconds=member.idle_seconds,
        on_text=asking.on_text if prompts.in_markdown(request) else None,
    )


def _parts(words: prompts.Wording, pictures: list[tuple[str, Picture]]) -> list[Part]:
    if not words.shared:
        return [words.own]
    parts: list[Part] = [words.shared]
    # Numbered, since some formats put all the pictures ahead of the text.
    for number, (place, picture) in enumerate(pictures, 1):
        parts += [f"\n\nPicture {number} is from {place}.\n", picture]
    return [*parts, PrefixEnd(), words.own]
