"""A Ring's luck figure and call estimate, found by playing the real rules with imagined judges."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from statistics import median_low

from tournaments.protocol.replies import Audit, Ballot, Draft, Reading, Reply, Revision, Work
from tournaments.protocol.rules3.ring.course import play_from
from tournaments.protocol.rules3.spec import Spec
from tournaments.protocol.states import State
from tournaments.protocol.wants import Want

_FIRST, _SECOND, _TIE = Ballot(verdict="a"), Ballot(verdict="b"), Ballot(verdict="tie")
# Trials stop once they have imagined so many calls. Larger Rings get fewer, and say so.
_MOST_CALLS = 16_000
_TRIALS = range(100, 1001)

Calls = Counter[tuple[str, Work]]
Judge = Callable[[Spec, Want], Ballot]


@dataclass(frozen=True)
class Luck:
    percent: float  # how often the imagined judges reached Consensus
    trials: int


@dataclass(frozen=True)
class Estimate:
    usual: int  # calls to models and programs
    largest: int
    by_seat: dict[tuple[str, Work], float]  # mean calls in a usual run


def luck(spec: Spec) -> Luck:
    """With judges who flip a coin."""
    return _luck(for_luck(spec), _coin)


def luck_of_taste(spec: Spec) -> Luck:
    """With judges who each keep to an arbitrary taste. They never flip, so they agree more."""
    return _luck(for_luck(spec), _taste)


def for_luck(spec: Spec) -> Spec:
    """Without what cannot change who wins, given that imagined authors keep their drafts."""
    idle = {"combine": False, "revision": False, "auditor": "", "editor": ""}
    of_one_run = {
        "seed": 0,
        "answer_form": "open",
        "tolerance": "",
        "incumbent": None,
        "members": (),
        "options": stand_ins(len(spec.options)),
        "option_checks": (),
    }
    return _unnamed(spec.model_copy(update=idle | of_one_run))


def stand_ins(number: int) -> tuple[str, ...]:
    """Options for imagined judges, who read nothing."""
    return tuple(f"Option {n}" for n in range(number))


def _unnamed(spec: Spec) -> Spec:
    """Simulations are slow and are kept by spec, so Rings of one shape share them."""
    number = {seat.name: f"n{n}" for n, seat in enumerate(spec.seats)}
    seats = tuple(seat.model_copy(update={"name": number[seat.name]}) for seat in spec.seats)
    posts = {post: number.get(getattr(spec, post), "") for post in ("auditor", "editor")}
    return spec.model_copy(update={"seats": seats, "steps": 0, **posts})


@lru_cache(maxsize=256)
def _luck(spec: Spec, judge: Judge) -> Luck:
    trials = agreed = imagined = 0
    while trials < _TRIALS.start or (imagined < _MOST_CALLS and trials + 1 < _TRIALS.stop):
        state, calls = _imagine(spec, trials, judge, revise=False)
        agreed += bool(state.result and state.result.kind == "consensus")
        trials, imagined = trials + 1, imagined + calls.total()
    return Luck(100 * agreed / trials, trials)


def estimate(spec: Spec) -> Estimate:
    found = _estimate(unnamed := _unnamed(spec))
    names = {each.name: seat.name for each, seat in zip(unnamed.seats, spec.seats, strict=True)}
    by_seat = {(names[seat], work): mean for (seat, work), mean in found.by_seat.items()}
    return Estimate(found.usual, found.largest, by_seat)


@lru_cache(maxsize=256)
def _estimate(spec: Spec) -> Estimate:
    usual = [_imagine(spec, seed, _fair, revise=False)[1] for seed in range(31)]
    long = [_imagine(spec, seed, _stubborn, revise=True)[1] for seed in range(8)]
    mean = {key: n / len(usual) for key, n in sum(usual, Calls()).items()}
    people = {seat.name for seat in spec.seats if seat.person}
    totals = [sum(n for key, n in each.items() if key[0] not in people) for each in usual + long]
    return Estimate(median_low(totals[: len(usual)]), max(totals), mean)


def _imagine(spec: Spec, seed: int, judge: Judge, revise: bool) -> tuple[State, Calls]:
    spec, calls = spec.model_copy(update={"seed": seed}), Calls()

    def reply(want: Want) -> Reply:
        calls[want.seat, want.work] += 1
        if want.work == "judge":
            return judge(spec, want)
        if want.work == "audit":
            return Audit(objections=())
        if want.work == "map":
            return Reading(points=())
        if want.work in ("submit", "combine"):
            return Draft(text=want.key)
        return Revision(action="revise" if revise else "keep", text=want.key)

    return play_from(spec, reply), calls


def _coin(spec: Spec, want: Want) -> Ballot:
    return _FIRST if spec.lot("coin", want.key)[0] % 2 else _SECOND


def _better(spec: Spec, want: Want, *taste: object) -> Ballot:
    a, b = (spec.lot("merit", want.solutions[side].text, *taste) for side in "ab")
    return _FIRST if a > b else _SECOND


def _taste(spec: Spec, want: Want) -> Ballot:
    return _better(spec, want, want.seat)


def _fair(spec: Spec, want: Want) -> Ballot:
    """Sees which solution is better on half of its ballots, and guesses on the rest."""
    return _better(spec, want) if spec.lot("sees", want.key)[0] % 2 else _coin(spec, want)


def _stubborn(spec: Spec, want: Want) -> Ballot:
    """Drags a run out: every match is called the same in one order, so most of the panel is heard,
    and the winner changes from match to match."""
    ballot = _better(spec, want, want.match) if spec.seed else _TIE
    return ballot.model_copy(update={"same": want.key.endswith("ab")})
