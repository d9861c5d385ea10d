"""Runs that the real rules play with imagined neurons, to learn how a Ring behaves."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from tournaments.protocol.replies import (
    Audit,
    Ballot,
    Draft,
    Gap,
    ProposedCamp,
    Reading,
    Reply,
    Revision,
    Work,
)
from tournaments.protocol.rules3.ring.course import play_from
from tournaments.protocol.rules3.spec import Spec
from tournaments.protocol.wants import Want

Judge = Callable[[Spec, Want], Ballot]


@dataclass(frozen=True)
class Imagined:
    is_consensus: bool
    calls: Counter[tuple[str, Work]]  # by seat
    waves: Counter[Work]


@dataclass(frozen=True)
class Neurons:
    """How the seats behave. A text's short answer is the number of its camp."""

    judge: Judge
    camps: int = 0  # that the drafts fall into. With 0, each draft is one.
    revise: bool = False  # Whoever is asked writes a new text, which starts a camp.
    maps: bool = True

    def play(self, spec: Spec, seed: int) -> Imagined:
        spec = spec.model_copy(update={"seed": seed})
        calls, waves = Counter[tuple[str, Work]](), dict[str, Work]()

        def reply(want: Want) -> Reply:
            if want.work == "map" and not self.maps:
                return Gap(gap="declined")
            calls[want.seat, want.work] += 1
            waves[want.wave] = want.work
            return self._answer(spec, want, calls)

        result = play_from(spec, reply).result
        return Imagined(bool(result and result.winner), calls, Counter(waves.values()))

    def _answer(self, spec: Spec, want: Want, calls: Counter[tuple[str, Work]]) -> Reply:
        if want.work == "judge":
            return self.judge(spec, want)
        if want.work == "audit":
            return Audit(objections=())
        if want.work == "map":
            return _map_camps(want)
        if want.work == "combine":
            return Draft(text=want.key, answer=want.shown["solution"]["answer"])
        number = calls.total()
        if want.work == "submit":
            return Draft(text=want.key, answer=str(number % self.camps if self.camps else number))
        if self.revise:
            return Revision(action="revise", text=want.key, answer=str(number))
        return Revision(action="keep")


def _map_camps(want: Want) -> Reading:
    camps = defaultdict(list)
    for each in want.shown["solutions"]:
        camps[each["answer"]].append(each["label"])
    return Reading(points=(), camps=tuple(ProposedCamp(labels=tuple(c)) for c in camps.values()))


def is_first_better(spec: Spec, want: Want, *taste: object) -> bool:
    """Rank the two texts by a seeded lot, which is another for each taste."""
    a, b = (spec.lot("merit", want.solutions[side].text, *taste) for side in "ab")
    return a > b


def stand_ins(number: int) -> tuple[str, ...]:
    """Make up options for imagined judges, who read nothing."""
    return tuple(f"Option {n}" for n in range(number))


def strip_names(spec: Spec) -> Spec:
    """Number the seats. Simulations are kept by spec, so Rings of one shape then share them."""
    number = {seat.name: f"n{n}" for n, seat in enumerate(spec.seats)}
    seats = tuple(seat.model_copy(update={"name": number[seat.name]}) for seat in spec.seats)
    posts = {post: number.get(getattr(spec, post), "") for post in ("auditor", "editor")}
    return spec.model_copy(update={"seats": seats, "steps": 0, **posts})
