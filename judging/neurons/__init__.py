"""Put a request to a neuron of any kind, within its deadline."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait

from judging.failures import Failure
from judging.neurons import http, model, python
from judging.neurons.asking import Asking
from tournaments.protocol.replies import Reply

_KINDS: dict[str, Callable[[Asking], Reply]] = {
    "model": model.ask,
    "http": http.ask,
    "python": python.ask,
}


def ask(asking: Asking, heartbeat: Callable[[], None] = lambda: None, every: float = 10) -> Reply:
    """The call gets a thread of its own, since nothing can interrupt a program that hangs."""
    member, reply = asking.member, Future[Reply]()
    if member.kind == "model":
        asking.endpoint = model.endpoint_of(member)

    def call() -> None:
        try:
            reply.set_result(_KINDS[member.kind](asking))
        except SystemExit as stop:
            reply.set_exception(Failure(f"It exited with {stop.code!r}.", permanent=True))
        except Exception as error:
            reply.set_exception(error)

    threading.Thread(target=call, daemon=True).start()
    # The extra second lets a transport's own timeout speak first: it knows more.
    deadline = time.monotonic() + member.timeout_seconds + 1
    while not wait([reply], min(every, deadline - time.monotonic())).done:
        if time.monotonic() >= deadline:
            raise Failure(f"No reply within {member.timeout_seconds} seconds.")
        heartbeat()
    return reply.result()
