"""Put a request to a neuron of any kind, within its deadline."""

from __future__ import annotations

from collections.abc import Callable

from django.db import close_old_connections

from judging.neurons import http, model, python
from judging.neurons.call_state import Answer, Asking

_KINDS: dict[str, Callable[[Asking], Answer]] = {
    "model": model.ask,
    "http": http.ask,
    "python": python.ask,
}


def ask(asking: Asking) -> Answer:
    close_old_connections()  # A call holds no connection of the pool.
    return _KINDS[asking.member.kind](asking)
