"""One call to a Ring's cheapest seat, outside any run, for a text that nobody will rely on."""

from __future__ import annotations

import secrets
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from django.db import close_old_connections

from judging import neurons, providers
from judging.contract import SubmitRequest, Task
from judging.failures import Failure, NotMyJob, Unsuitable, bad_input_fails
from judging.neurons.call_state import Asking
from judging.neurons.spending import spend_of
from judging.replies.thinking import without_thinking
from rings.config.endpoints import endpoint_of
from rings.config.lineup import Member
from rings.db import locks
from rings.db.transactions import writing
from rings.models import Flow, Neuron, Ring, Seat, User
from rings.text import storable
from tournaments.protocol.replies import Draft
from tournaments.scheduler import usage

SECONDS = 120


class Done(NamedTuple):
    seat: str
    text: str  # It is empty if a program declined the work.
    cost: Decimal = Decimal(0)


def do_chore(ring: Ring | Flow, seats: Sequence[Seat], user: User, text: str) -> Done:
    """Raises Failure, and never tries again. A program is asked only where no model is seated."""
    if models := [seat.neuron for seat in seats if seat.neuron.kind == "model"]:
        usage.refuse_past_cap(ring.team_id)
        return _ask_model(min(models, key=_price_chore), ring, user, text)
    return _ask_program(next(seat.neuron for seat in seats if seat.submits), text)


def _price_chore(neuron: Neuron) -> Decimal:
    typical = providers.Exchange(input_tokens=1000, output_tokens=100)
    return spend_of(_find_endpoint(neuron), Member.of(neuron), typical).cost


def _find_endpoint(neuron: Neuron) -> providers.Endpoint:
    assert neuron.provider
    with bad_input_fails(permanent=True):
        return endpoint_of(neuron.provider)


def _ask_model(neuron: Neuron, ring: Ring | Flow, user: User, text: str) -> Done:
    member = Member.of(neuron)
    prompt = providers.Prompt(
        model=member.model,
        system="",
        user=text,
        schema=None,
        max_tokens=member.max_tokens,
        context_tokens=member.context_tokens,
        timeout=min(member.timeout_seconds, SECONDS),
        effort="low" if member.effort in ("medium", "high") else member.effort,
    )
    reply, cost = complete_and_charge(neuron, ring, user, prompt)
    return Done(neuron.name, storable(without_thinking(reply)).strip(), cost)


def complete_and_charge(
    neuron: Neuron, ring: Ring | Flow, user: User, prompt: providers.Prompt
) -> tuple[str, Decimal]:
    """Gives a model's reply with its cost. The team is charged even if the call fails."""
    member, endpoint, exchange = Member.of(neuron), _find_endpoint(neuron), providers.Exchange()
    assert neuron.provider
    learner = providers.Learner(neuron.provider, member.model)
    close_old_connections()  # A call holds no connection of the pool.
    try:
        reply = providers.complete(endpoint, prompt, exchange, learner)
    finally:
        spend = spend_of(endpoint, member, exchange)
        with writing(locks.leaf(f"usage/{ring.team_id}")):
            usage.charge_to(ring.team_id, user.pk, ring.name, member.model, spend)
    return reply, spend.cost


def _ask_program(neuron: Neuron, text: str) -> Done:
    member = Member.of(neuron)
    member = member.model_copy(update={"timeout_seconds": min(member.timeout_seconds, SECONDS)})
    request = SubmitRequest(id=secrets.token_hex(12), task=Task(text=text))
    try:
        reply = neurons.ask(Asking(member, request))
    except (NotMyJob, Unsuitable):
        return Done(neuron.name, "")
    except Failure:
        raise
    except Exception as error:
        raise Failure(f"{type(error).__name__}: {error}") from error
    return Done(neuron.name, reply.text if isinstance(reply, Draft) else "")
