"""Try a neuron or a model with one small request, outside any run. The team is charged for it."""

from __future__ import annotations

import io
import secrets
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from judging import neurons, providers
from judging.contract import JudgeRequest, Solution, SubmitRequest, Task
from judging.failures import Failure, NotMyJob, Unreadable, Unsuitable, bad_input_fails
from judging.neurons.call_state import Answer, Asking
from judging.neurons.model import write_prompt
from judging.neurons.spending import spend_of
from rings.config.endpoints import endpoint_of
from rings.config.lineup import Member
from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput
from rings.models import Neuron, Provider, User
from rings.models.neurons import PRICE_FIELDS
from tournaments.protocol.replies import Draft, clip
from tournaments.scheduler import usage

SECONDS = 120
_IN_USAGE = "(tests of models)"  # in place of a Ring's name
_BALLOT_SECONDS = 300  # A local model may have to load, and then writes slowly.
_TASK = Task(text="What is 17 + 25?", answer_form="number")
_PAIR = Solution(text="It is 42.", answer="42"), Solution(text="It is 32.", answer="32")


def probe_neuron(neuron: Neuron, user: User | None = None) -> str:
    """Says what came back, or raises Failure."""
    if neuron.kind == "human":
        raise Failure("A person cannot be tested. Teams, “Send me a test e-mail” tries the mail.")
    if neuron.kind == "model":
        with bad_input_fails(permanent=True):
            usage.refuse_past_cap(neuron.team_id)
    member = Member.of(neuron)
    member = member.model_copy(update={"timeout_seconds": min(member.timeout_seconds, SECONDS)})
    try:
        reply = _ask(member, neuron.team_id, user)
    except (NotMyJob, Unsuitable):
        return "It is reachable, and does not do sums."
    except Failure:
        raise
    except Exception as error:
        raise Failure(f"{type(error).__name__}: {error}") from error
    assert isinstance(reply, Draft)
    return f"Asked “{_TASK.text}”, it said “{clip(reply.answer or reply.text, 200)}”."


def _ask(member: Member, team_id: int, user: User | None) -> Answer:
    def ask_and_charge(request: SubmitRequest) -> Answer:
        asking = Asking(member, request)
        try:
            return neurons.ask(asking)
        finally:
            _charge(team_id, user, member, asking.spend())

    request = SubmitRequest(id=secrets.token_hex(12), task=_TASK)
    try:
        return ask_and_charge(request)
    except Unreadable as fault:
        if member.kind != "model":
            raise
        # A model that leaves out the short answer would get a repair request in a run, too.
        return ask_and_charge(request.model_copy(update={"context": {"repair": str(fault)}}))


def probe_models(provider: Provider, models: Sequence[str], user: User) -> None:
    """Fills the profiles of a provider that is not stored yet, or raises BadInput.

    A list of models often comes without a valid key, so only a call shows that one works.
    """
    usage.refuse_past_cap(provider.team_id)
    tests = [_ModelTest(provider, model) for model in models]
    with ThreadPoolExecutor(provider.max_concurrency) as pool:
        faults = list(pool.map(_ModelTest.run, tests))
    for test in tests:
        spend = spend_of(test.endpoint, test.member, test.exchange)
        _charge(provider.team_id, user, test.member, spend)
    if said := [f"{model}: {fault}" for model, fault in zip(models, faults, strict=True) if fault]:
        raise BadInput("\n".join(said))


class _ModelTest:
    """A real ballot, with all else that a run may send and a server refuse."""

    def __init__(self, provider: Provider, model: str) -> None:
        priced = provider.team.neuron_set.filter(provider__base_url=provider.base_url, model=model)
        prices = priced.exclude(input_price=None).values(*PRICE_FIELDS).first() or {}
        neuron = Neuron(provider=provider, model=model, timeout_seconds=_BALLOT_SECONDS, **prices)
        self.member, self.endpoint = Member.of(neuron), endpoint_of(provider)
        self.exchange, self._learner = providers.Exchange(), providers.Learner(provider, model)

    def run(self) -> str | None:
        """Says why the model cannot be called, if so. It needs no database."""
        try:
            try:
                self._call(with_picture=self.member.sees_pictures)
            except providers.PicturesRefused:
                self._call(with_picture=False)
        except Failure as failure:
            return str(failure)
        return None

    def _call(self, with_picture: bool) -> None:
        request = JudgeRequest(id=secrets.token_hex(12), task=_TASK, a=_PAIR[0], b=_PAIR[1])
        pictures = [("a blank page", _draw_blank_page())] if with_picture else []
        prompt = write_prompt(Asking(self.member, request, pictures=pictures))
        if not prompt.has_prefix:  # This one is too short for a provider to cache and charge for.
            opening = "This is a short test.\n\n", providers.PrefixEnd()
            prompt = replace(prompt, user=(*opening, *prompt.user))
        providers.complete(self.endpoint, prompt, self.exchange, self._learner)


def _draw_blank_page() -> providers.Picture:
    from PIL import Image

    Image.new("RGB", (64, 64), "white").save(content := io.BytesIO(), "PNG")
    return providers.Picture("image/png", content.getvalue())


def _charge(team_id: int, user: User | None, member: Member, spend: usage.Spend) -> None:
    if member.kind == "model" and spend != usage.Spend():
        with writing(locks.leaf(f"usage/{team_id}")):
            usage.charge_to(team_id, user.pk if user else None, _IN_USAGE, member.model, spend)
