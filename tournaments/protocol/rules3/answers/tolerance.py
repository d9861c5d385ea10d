"""How far apart two numbers may be, and still be one answer."""

from __future__ import annotations

import re
from dataclasses import dataclass
from fractions import Fraction

_FORM = re.compile(r"(?P<amount>(?:\d{1,15}(?:\.\d{0,15})?|\.\d{1,15})(?:e-?\d\d?)?)(?P<share>%?)")


@dataclass(frozen=True)
class Tolerance:
    amount: Fraction = Fraction(0)
    percent: bool = False

    @classmethod
    def read(cls, text: str) -> Tolerance:
        """Raises ValueError."""
        if not (found := _FORM.fullmatch(text or "0")):
            raise ValueError("a tolerance is a number such as 0.01, or a percentage such as 0.5%")
        tolerance = cls(Fraction(found["amount"]), bool(found["share"]))
        if tolerance.percent and tolerance.amount >= 100:
            raise ValueError("a tolerance in per cent is under 100")
        return tolerance

    def covers(self, one: Fraction, two: Fraction, unit: Fraction = Fraction(1)) -> bool:
        """A percentage is of the larger number. An amount is in `unit`s."""
        scale = max(abs(one), abs(two)) / 100 if self.percent else unit
        return abs(one - two) <= self.amount * scale
