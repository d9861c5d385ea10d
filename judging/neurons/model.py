"""`model` neurons: a prompt goes out through a provider, and a strictly read reply comes back."""

from __future__ import annotations

from django.db import close_old_connections

from judging import prompts, providers
from judging.failures import Failure
from judging.neurons.call_state import Answer, Asking
from judging.providers.endpoints import endpoint_of
from judging.providers.prices import price
from judging.replies.model_replies import read_reply
from rings.config.lineup import Member
from rings.errors import BadInput
from rings.models import Provider


def _endpoint(member: Member) -> providers.Endpoint:
    try:
        provider = Provider.objects.filter(pk=member.provider_id or 0).first()
    finally:
        close_old_connections()  # A call holds no connection of the pool.
    if not provider:
        raise Failure("Its provider has been deleted.", permanent=True)
    try:
        return endpoint_of(provider)
    except BadInput as error:
        raise Failure(str(error), permanent=True) from None


def ask(asking: Asking) -> Answer:
    member, request, exchange = asking.member, asking.request, asking.exchange
    endpoint = _endpoint(member)
    prompt = providers.Prompt(
        model=member.model,
        system=prompts.system(request, member.bias),
        user=prompts.user(request),
        schema=prompts.schema(request),
        max_tokens=member.max_tokens * (2 if asking.more_room else 1),
        context_tokens=member.context_tokens,
        timeout=member.timeout_seconds,
        effort=member.judging_effort if request.kind == "judge" else member.effort,
        idle_seconds=member.idle_seconds,
    )
    answered = False
    try:
        text = providers.complete(endpoint, prompt, exchange)
        answered = True
    finally:
        if answered or exchange.input_tokens or exchange.output_tokens:
            asking.cost = price(
                endpoint, member.model, exchange, member.prices, member.cached_price
            )
    return read_reply(request, text)
