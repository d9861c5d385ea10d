"""`model` neurons: a prompt goes out through a provider, and a strictly read reply comes back."""

from __future__ import annotations

from typing import Any

from django.db import close_old_connections

from judging import prompts, providers
from judging.contract import AuditRequest, JudgeRequest, RelateRequest, ReviewRequest
from judging.failures import Failure, Unreadable
from judging.neurons.asking import Answer, Asking
from judging.prices import price
from judging.reading import read_model_object, read_prose, validate
from rings.errors import BadInput
from rings.lineup import Member
from rings.models import Provider

_SIDES = {"first": "a", "second": "b"}
_LIKENESS = {"same": True, "different": False}


def endpoint_of(provider: Provider) -> providers.Endpoint:
    return providers.Endpoint(provider.api, provider.base_url, provider.key(), provider.preset)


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
    )
    answered = False
    try:
        text = providers.complete(endpoint, prompt, exchange)
        answered = True
    finally:
        if answered or exchange.input_tokens or exchange.output_tokens:
            asking.cost = price(endpoint, member.model, exchange, member.prices)
    if isinstance(request, JudgeRequest):
        return _ballot(request, text)
    if prompts.phase(request) == "look":
        return validate("submit", _filled_in(read_model_object(text)))
    if isinstance(request, ReviewRequest):
        return _review(request, text)
    if isinstance(request, RelateRequest | AuditRequest):
        shown = (
            [request.solution.text]
            if request.kind == "audit"
            else [request.a.statement, request.b.statement]
        )
        return validate(request.kind, _filled_in(read_model_object(text, shown)))
    try:
        given = _filled_in(read_model_object(text))
    except Unreadable:
        # Some servers ignore the schema, and a small model then cannot be talked into JSON.
        if request.kind == "submit" and "repair" in request.context:
            return read_prose(text)
        raise
    return validate(request.kind, given)


def _filled_in(given: dict[str, Any]) -> dict[str, Any]:
    """A weak model may hand the prompt's blanks back."""
    blanks = (prompts.BLANK, [prompts.BLANK])
    return {
        name: [_filled_in(v) if isinstance(v, dict) else v for v in value]
        if isinstance(value, list)
        else value
        for name, value in given.items()
        if value not in blanks
    }


def _ballot(request: JudgeRequest, text: str) -> Answer:
    given = _filled_in(read_model_object(text, untrusted=[request.a.text, request.b.text]))
    verdict = str(given.get("verdict")).strip().lower()
    if verdict not in (*_SIDES, "tie", "neither"):
        raise Unreadable("The reply's `verdict` must be first, second, tie or neither.")
    same = _LIKENESS.get(str(given.get("conclusions")).strip().lower())
    return validate("judge", given | {"verdict": _SIDES.get(verdict, verdict), "same": same})


def _review(request: ReviewRequest, text: str) -> Answer:
    handoff = request.handoff
    untrusted = [handoff.framing, *(each.text for each in (handoff.solution, *handoff.dissent))]
    given = _filled_in(read_model_object(text, untrusted))
    decision = str(given.get("decision")).strip().lower()
    if decision not in ("accept", "refuse"):
        raise Unreadable("The reply's `decision` must be accept or refuse.")
    return validate("review", given | {"accept": decision == "accept"})
