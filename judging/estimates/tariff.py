"""What one call is assumed to cost, and how long it is assumed to take."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from judging.providers import Endpoint, Exchange
from judging.providers.prices import price
from judging.providers.token_guesses import BYTES_A_TOKEN, TOKENS_A_PICTURE
from rings.config.lineup import Member
from rings.config.presets import CAUTIOUS_PRICES
from rings.models import Neuron
from tournaments.files.allowances import allowance_of
from tournaments.files.attachments import File
from tournaments.work_kinds import WORK_KINDS

# Besides the kinds of work: a ballot on a pair whose length is known, and a look at the files.
_TOKENS = {"pair": (500, 200), "look": (800, 80)}
_TOKENS |= {name: kind.tokens for name, kind in WORK_KINDS.items() if kind.tokens}
_SECONDS_A_CALL, _TOKENS_A_SECOND = 1, 50


@dataclass
class Tariff:
    pictures: int = 0  # that go with each call to a model that can see
    files: Sequence[File] = ()
    unpriced: set[str] = field(default_factory=set)  # the models met so far that have no price

    def charge(self, neuron: Neuron, work: str, length: int) -> Decimal:
        """Price one call, which reads `length` characters besides what its kind of work does."""
        if neuron.kind != "model" or not (provider := neuron.provider):
            return Decimal(0)
        read, written = _TOKENS[work]
        member = Member.of(neuron)
        if member.sees_pictures and (work not in WORK_KINDS or WORK_KINDS[work].has_files):
            read += self.pictures * TOKENS_A_PICTURE
        length += allowance_of(member, self.files, work).length if work != "relate" else 0
        usage = Exchange(input_tokens=read + length // BYTES_A_TOKEN, output_tokens=written)
        # Whether there is a key bears on the price, and what it is does not.
        key = (
            "set" if provider.sealed_key or provider.api_key_env or provider.sealed_headers else ""
        )
        endpoint = Endpoint(provider.api, provider.base_url, key, provider.preset)
        if (each := price(endpoint, neuron.model, usage, member.prices)) is None:
            self.unpriced.add(neuron.model)
            each = price(endpoint, neuron.model, usage, CAUTIOUS_PRICES)
        return each or Decimal(0)


def time_wave(neurons: Iterable[Neuron], work: str) -> float:
    """Give the seconds that the slowest of these takes, leaving people out."""
    kinds = {neuron.kind for neuron in neurons} - {"human"}
    writing = _TOKENS[work][1] / _TOKENS_A_SECOND if "model" in kinds else 0
    return _SECONDS_A_CALL + writing if kinds else 0
