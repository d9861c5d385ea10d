"""A short answer that is nearly, but not quite, a number that its author's own Python printed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from judging.evidence.consulted import Step
from tournaments.protocol.quotes import plain

_CLOSE = Decimal("0.01")
_NUMBER = r"-?\d{1,40}(?:,\d{3}(?!\d)){0,12}(?:\.\d{1,60})?(?:e[-+]?\d{1,3})?"
_ANSWER = re.compile(rf"[^\w.-]{{0,3}}({_NUMBER}) ?(%?)[^\d]{{0,20}}")
_PRINTED = re.compile(rf"(?<![\w.]){_NUMBER}(?!\d)")


def faults(answer: str | None, steps: Sequence[Step]) -> list[str]:
    if not (answer and (given := _ANSWER.fullmatch(plain(answer)))):
        return []
    value, near = _decimal(given[1]), []
    for number, written in _printed(steps):
        for scale in (1, 100) if given[2] else (1,):
            # Code often prints a loss or a difference with the other sign.
            gap = abs(abs(_decimal(written)) * scale - abs(value))
            if 2 * gap <= _last_place(given[1]):
                return []
            if gap <= _CLOSE * abs(value):
                near.append((gap, number, written))
    if not near:
        return []
    _, number, written = min(near)
    return [
        f"Your short answer is {answer}, but your step {number} printed {written}. "
        "Mend it if it is miscopied, and keep it if you meant it."
    ]


def _printed(steps: Sequence[Step]) -> Iterator[tuple[int, str]]:
    for number, step in enumerate(steps, 1):
        if step["tool"] == "python" and not step.get("failed"):
            yield from ((number, written) for written in _PRINTED.findall(step["output"]))
            # In "7,250" the comma may also part two numbers.
            parted = step["output"].replace(",", " ")
            yield from ((number, written) for written in _PRINTED.findall(parted))


def _decimal(written: str) -> Decimal:
    return Decimal(written.replace(",", ""))


def _last_place(written: str) -> Decimal:
    """Give the unit to which a number may have been rounded: 0.01 for 3.50, and 100 for 3,700."""
    value = _decimal(written)
    exponent = (value if "." in written else value.normalize()).as_tuple().exponent
    return Decimal(1).scaleb(int(exponent))
