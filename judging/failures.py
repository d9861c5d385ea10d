"""The ways in which a call can end without a reply. Neurons raise them; one loop decides."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from rings.errors import BadInput


class Failure(Exception):
    """The call failed. The message is the real cause, in words that the run's owner can act on.

    `permanent`: trying again cannot help. `busy`: a rate limit or overload, worth more patience
    than a fault. `retry_after`: the wait that the other side asked for, in seconds.
    """

    def __init__(
        self,
        message: str,
        *,
        permanent: bool = False,
        busy: bool = False,
        retry_after: float | None = None,
    ) -> None:
        super().__init__(message)
        self.permanent, self.busy, self.retry_after = permanent, busy, retry_after


class NotSent(Failure):
    """The request never left, so nobody can charge for it."""


class Unreadable(Failure):
    """A reply came, but it does not keep the contract. It earns one repair request."""


class CutOff(Unreadable):
    """The reply hit the output cap, so only a larger cap can help."""


class TooLong(Failure):
    """The request is more than the neuron takes, so one with less of the files may work."""

    def __init__(self, message: str) -> None:
        super().__init__(message, permanent=True)


class Unsuitable(Failure):
    """A program cannot work on this task. The message tells the user what it needs."""

    def __init__(self, message: str) -> None:
        super().__init__(message, permanent=True)


class NotMyJob(Exception):
    """The neuron does not do this kind of work (HTTP 501). This is no failure."""


@contextmanager
def bad_input_fails(permanent: bool = False) -> Iterator[None]:
    """For what refuses in the middle of a call, such as a key that cannot be read."""
    try:
        yield
    except BadInput as error:
        raise Failure(str(error), permanent=permanent) from None
