"""`model` neurons: a prompt goes out through a provider, and a strictly read reply comes back."""

from __future__ import annotations

from functools import partial

from django.conf import settings
from django.db import close_old_connections

from judging import prompts, providers
from judging.failures import Failure, bad_input_fails
from judging.neurons.call_state import Answer, Asking
from judging.neurons.relisting import read_list_if_due
from judging.neurons.spending import spend_of
from judging.providers import Exchange, Part, Picture, PrefixEnd
from judging.providers.token_guesses import guess_input
from judging.replies.model_replies import read_reply
from rings.config.endpoints import endpoint_of
from rings.config.lineup import Member
from rings.models import Neuron, Provider
from tournaments.work_kinds import WORK_KINDS


def ask(asking: Asking) -> Answer:
    member, prompt = asking.member, write_prompt(asking)
    if not (provider := Provider.objects.filter(pk=member.provider_id or 0).first()):
        raise Failure("Its provider has been deleted.", permanent=True)
    with bad_input_fails(permanent=True):
        endpoint = endpoint_of(provider)
    read_list_if_due(provider, endpoint, member.model)
    learner = providers.Learner(provider, member.model)
    sent = Exchange(guessed_input_tokens=guess_input(prompt))
    if (at_first := spend_of(endpoint, member, sent)).cautious:
        member = _with_latest_prices(member)
        at_first = spend_of(endpoint, member, sent)
    asking.spend = partial(spend_of, endpoint, member, asking.exchange)
    if asking.on_send:
        asking.on_send(at_first)
    close_old_connections()  # A call holds no connection of the pool.
    text = providers.complete(endpoint, prompt, asking.exchange, learner)
    return read_reply(asking.request, text)


def _with_latest_prices(member: Member) -> Member:
    """A price that an admin gives ends the cautious one at once, in runs under way too."""
    same = Neuron.objects.filter(provider=member.provider_id, model=member.model)
    if not (neuron := same.filter(pk=member.neuron_id or 0).exclude(input_price=None).first()):
        return member
    prices = {
        "prices": (neuron.input_price, neuron.output_price),
        "cached_price": neuron.cached_price,
    }
    return member.model_copy(update=prices)


def write_prompt(asking: Asking) -> providers.Prompt:
    member, request = asking.member, asking.request
    words = prompts.wording(
        request,
        member.bias,
        settings.SECRET_KEY,
        len(asking.pictures),
        asking.pictures_left_out,
        asking.allowance,
    )
    asking.shared = words.shared
    return providers.Prompt(
        model=member.model,
        system=words.system,
        user=_parts(words, asking.pictures),
        schema=prompts.schema(request),
        max_tokens=member.max_tokens,
        more_room=asking.more_room,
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
