"""Try a neuron with one small request, outside any run."""

from __future__ import annotations

import secrets

from judging import neurons, providers
from judging.contract import SubmitRequest, Task
from judging.failures import Failure, NotMyJob, Unreadable, Unsuitable
from judging.neurons.call_state import Answer, Asking
from rings.config.lineup import Member
from rings.config.presets import MAX_TOKENS
from rings.models import Neuron
from tournaments.protocol.replies import Draft, clip

SECONDS = 120
_TASK = Task(text="What is 17 + 25?", answer_form="number")
_SHAPE = {
    "type": "object",
    "properties": {"answer": {"type": "integer"}},
    "required": ["answer"],
    "additionalProperties": False,
}


def probe_neuron(neuron: Neuron) -> str:
    """Says what came back, or raises Failure."""
    if neuron.kind == "human":
        raise Failure("A person cannot be tested. Teams, “Send me a test e-mail” tries the mail.")
    member = Member.of(neuron)
    member = member.model_copy(update={"timeout_seconds": min(member.timeout_seconds, SECONDS)})
    try:
        reply = _ask(member)
    except (NotMyJob, Unsuitable):
        return "It is reachable, and does not do sums."
    except Failure:
        raise
    except Exception as error:
        raise Failure(f"{type(error).__name__}: {error}") from error
    assert isinstance(reply, Draft)
    return f"Asked “{_TASK.text}”, it said “{clip(reply.answer or reply.text, 200)}”."


def _ask(member: Member) -> Answer:
    request = SubmitRequest(id=secrets.token_hex(12), task=_TASK)
    try:
        return neurons.ask(Asking(member, request))
    except Unreadable as fault:
        if member.kind != "model":
            raise
        # A model that leaves out the short answer would get a repair request in a run, too.
        again = request.model_copy(update={"context": {"repair": str(fault)}})
        return neurons.ask(Asking(member, again))


def probe_model(endpoint: providers.Endpoint, model: str) -> str | None:
    """Why this model cannot be called, if so. A model list often comes without a valid key.

    It asks as a run does, with a stream, a schema and a new neuron's cap: any can be refused.
    """
    system = 'Reply with one JSON object, such as {"answer": 7}.'
    prompt = providers.Prompt(model, system, _TASK.text, _SHAPE, MAX_TOKENS, timeout=SECONDS)
    try:
        providers.complete(endpoint, prompt, providers.Exchange())
    except Failure as failure:
        return str(failure)
    return None
