"""An estimate, and its words."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from decimal import Decimal

from tournaments.reports import sentences

_UNITS = ("day", 86_400), ("hour", 3_600), ("minute", 60), ("second", 1)


@dataclass(frozen=True)
class Figures:
    """What one course of events takes. Adding two puts one after the other."""

    mean_calls: float = 0  # to models and programs
    cost: Decimal = Decimal(0)
    seconds: float = 0  # 0 where no time can be given
    largest: int = 0  # the calls, if everything drags on
    runs: int = 0  # how many of the Ring's own runs these go by

    @property
    def calls(self) -> int:
        return round(self.mean_calls)

    def __add__(self, other: Figures) -> Figures:
        return Figures(
            self.mean_calls + other.mean_calls,
            self.cost + other.cost,
            self.seconds + other.seconds,
            self.largest + other.largest,
            max(self.runs, other.runs),
        )

    def repeat(self, times: int) -> Figures:
        """Many runs wait for each other, so they get no time."""
        if times == 1:
            return self
        calls, cost = self.mean_calls * times, self.cost * times
        return Figures(calls, cost, 0, self.largest * times, self.runs)

    def __str__(self) -> str:
        said = [sentences.count(self.calls, "call")]
        said += [sentences.money(self.cost)] if self.cost else []
        said += [_describe_time(self.seconds)] if self.seconds else []
        return " and ".join(filter(None, [", ".join(said[:-1]), said[-1]]))


def side_by_side(parts: Iterable[Figures]) -> Figures:
    """Add up work that goes on at the same time."""
    listed = [*parts]
    return replace(sum(listed, Figures()), seconds=max((p.seconds for p in listed), default=0))


def _describe_time(seconds: float) -> str:
    unit, length = next(((u, n) for u, n in _UNITS if seconds >= 1.5 * n), _UNITS[-1])
    number = max(1, round(seconds / length))
    return sentences.count(round(number, -1) if number > 20 else number, unit)


@dataclass
class Estimate:
    agreeing: Figures
    differing: Figures  # The two are equal where nobody drafts.
    unpriced: set[str] = field(default_factory=set)
    pictures: int = 0  # that go with each call to a model that can see
    tool_steps: int = 0  # how many of the calls are for steps with tools
    awaits_people: bool = False
    scaled_from: str = ""  # the depth whose runs it goes by, if not its own

    @property
    def cases(self) -> list[tuple[str, Figures]]:
        if self.agreeing == self.differing:
            return [("", self.agreeing)]
        return [("if the drafts agree", self.agreeing), ("if they do not", self.differing)]

    @property
    def largest(self) -> int:
        return max(self.differing.largest, self.differing.calls, self.agreeing.calls)

    @property
    def basis(self) -> str:
        """Say what the figures go by, where that is not plain."""
        if runs := self.agreeing.runs:
            which = f"at {self.scaled_from} depth" if self.scaled_from else "like this"
            return f"Going by {sentences.count(runs, 'run')} {which}."
        said = []
        if self.agreeing.cost:
            said.append("For one-page answers. Long reasoning takes several times more.")
        if self.awaits_people and self.agreeing.seconds:
            said.append("The time that people take comes on top.")
        return " ".join(said)

    @property
    def in_words(self) -> str:
        return "about " + ", and ".join(f"{each} {when}".strip() for when, each in self.cases)

    @property
    def price_warning(self) -> str:
        return warn_of_prices(self.unpriced)

    def __str__(self) -> str:
        return " ".join(filter(None, [f"It takes {self.in_words}.", self.price_warning]))


def warn_of_prices(unpriced: set[str]) -> str:
    if not unpriced:
        return ""
    return (
        f"No price is known for {', '.join(sorted(unpriced))}, so calls count at "
        f"{sentences.cautious_price()}. An admin can give each neuron its price, or 0 if it "
        "runs on your own machine."
    )
