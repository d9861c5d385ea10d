"""A neuron's settings as a run freezes them, so that editing a Ring never changes a run."""

from __future__ import annotations

from decimal import Decimal

from pydantic import BaseModel, ConfigDict

from rings.config.presets import CONTEXT_TOKENS, IDLE_SECONDS
from rings.config.profiles import profile_of
from rings.models import Neuron

PROGRAM_ROOM = 400_000  # characters
_CHARACTERS_A_TOKEN = 4
_DETAILS = {"python": "Python program", "http": "HTTP program", "human": "Person"}


class Member(BaseModel):
    """A provider's address and key are not frozen: they are read together, at each call."""

    model_config = ConfigDict(frozen=True)

    neuron_id: int | None  # None for a guest
    identity: str
    kind: str
    # Calls in one lane share `slots` places: a provider's, or a program's own.
    lane: str
    slots: int
    timeout_seconds: int
    provider_id: int | None
    model: str
    bias: str
    max_tokens: int | None  # None leaves it to the model's profile, as it is at each call.
    context_tokens: int
    prices: tuple[Decimal, Decimal] | None
    url: str
    program: str
    # A lineup from the first release has none of these.
    effort: str = ""
    judging_effort: str = ""
    sees_pictures: bool = False
    idle_seconds: int = IDLE_SECONDS
    cached_price: Decimal | None = None
    file_room: int = 0  # characters of files that it takes whole. Earlier releases set none.
    shortenings: int = 0  # how often the run has found a request too long for it

    @classmethod
    def of(cls, neuron: Neuron) -> Member:
        provider = neuron.provider if neuron.kind == "model" else None
        lane = f"provider/{provider.pk}" if provider else f"neuron/{neuron.pk}"
        low, high = neuron.input_price, neuron.output_price
        profile = profile_of(provider, neuron.model) if provider else None
        window = neuron.context_tokens or (profile.window if profile else CONTEXT_TOKENS)
        sees = neuron.sees_pictures
        if sees is None:
            sees = bool(profile and profile.pictures)
        return cls(
            neuron_id=neuron.pk,
            identity=neuron.identity if neuron.pk else "",
            kind=neuron.kind,
            lane="people" if neuron.kind == "human" else lane,
            slots=(provider or neuron).max_concurrency,
            timeout_seconds=neuron.timeout_seconds,
            provider_id=provider.pk if provider else None,
            model=neuron.model,
            bias=neuron.bias,
            max_tokens=neuron.max_tokens,
            context_tokens=window,
            prices=None if low is None or high is None else (low, high),
            url=neuron.url,
            program=neuron.program,
            effort=neuron.effort,
            judging_effort=neuron.judging_effort or neuron.effort,
            sees_pictures=neuron.kind == "model" and sees,
            idle_seconds=neuron.idle_seconds or IDLE_SECONDS,
            cached_price=neuron.cached_price,
            file_room=window // 2 * _CHARACTERS_A_TOKEN if provider else PROGRAM_ROOM,
        )

    @property
    def detail(self) -> str:
        """What it is, fit for pages. An address may hold a token, so never that."""
        return self.model if self.kind == "model" else _DETAILS[self.kind]
