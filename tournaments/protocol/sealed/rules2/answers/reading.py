"""What a short answer says, and how it stands to another."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction

from tournaments.protocol.sealed.rules2.answers.tolerance import Tolerance
from tournaments.protocol.sealed.rules2.answers.units import NO_UNIT, POUND_WEIGHT, POUNDS, Unit


@dataclass(frozen=True)
class Reading:
    """A unit, currency or name that one answer leaves out is taken to be the other's.

    So equality is not transitive: "3" equals "3 apples" and "3 pears", which differ.
    """

    value: Fraction | str
    unit: Unit = NO_UNIT
    currency: str = ""  # "$" is any dollar, and so the start of "$USD"
    name: str = ""  # the x of "x = 9", or the words after an option's letter
    tolerance: Tolerance | None = None

    def equals(self, other: Reading) -> bool:
        one, two = self._beside(other), other._beside(self)
        if one._named_apart(two) or one._in_other_money(two):
            return False
        if one.unit.measures == two.unit.measures:
            return one._same_amount(two)
        return one._same_value(two) and (one._spells_out(two) or two._spells_out(one))

    def contradicts(self, other: Reading) -> bool:
        """Two numbers that arithmetic can tell apart, whatever a judge may say."""
        one, two = self._beside(other), other._beside(self)
        if isinstance(one.value, str) or isinstance(two.value, str) or one._named_apart(two):
            return False
        if one.unit.measures == two.unit.measures:
            return not one._same_amount(two) or one._in_other_money(two)
        # A bare 14 may well mean "2 weeks", but a bare 4 does not mean "3 apples".
        return not one._same_value(two) and {one.unit.kind, two.unit.kind} == {"thing", "none"}

    def as_close_as(self, other: Reading, tolerance: str) -> bool:
        """In the same unit, or with one left out."""
        comparable = self.unit.size == other.unit.size
        return comparable and replace(self, tolerance=Tolerance.read(tolerance)).equals(other)

    def as_text(self) -> Reading:
        """For the answer form `text`, in which nothing may be left out."""
        measures = Unit(f"{self.name}={self.currency} {self.unit.measures}".strip("= "))
        return Reading(str(self._amount()), measures if measures.measures else NO_UNIT)

    def _amount(self) -> Fraction | str:
        return self.value if isinstance(self.value, str) else self.value * self.unit.size

    def _same_amount(self, other: Reading) -> bool:
        """Between units, a tolerance is in the smaller one."""
        return self._close(self._amount(), other._amount(), min(self.unit.size, other.unit.size))

    def _same_value(self, other: Reading) -> bool:
        return self._close(self.value, other.value, Fraction(1))

    def _close(self, one: Fraction | str, two: Fraction | str, unit: Fraction) -> bool:
        if not self.tolerance or isinstance(one, str) or isinstance(two, str):
            return one == two
        return self.tolerance.covers(one, two, unit)

    def _beside(self, other: Reading) -> Reading:
        """Only the other answer can tell whether pounds are money or weight."""
        if self.unit != POUNDS:
            return self
        if other.currency:
            return replace(self, unit=NO_UNIT, currency="£")
        return replace(self, unit=POUND_WEIGHT)

    def _named_apart(self, other: Reading) -> bool:
        return bool(self.name and other.name) and self.name != other.name

    def _in_other_money(self, other: Reading) -> bool:
        return common_currency(self.currency, other.currency) is None

    def _spells_out(self, bare: Reading) -> bool:
        if bare.unit != NO_UNIT or (bare.currency and not self.currency):
            return False
        return self.unit.kind in ("measure", "thing")


def common_currency(one: str, two: str) -> str | None:
    """The more exact of the two, or None if they cannot be the same."""
    short, long = sorted((one, two), key=len)
    return long if long.startswith(short) else None
