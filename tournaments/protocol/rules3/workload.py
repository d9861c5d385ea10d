"""The calls and waves that a Ring's run takes, found by playing it with imagined neurons."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from tournaments.protocol.replies import Ballot, Work
from tournaments.protocol.rules3.imagined import Neurons, is_first_better, strip_names
from tournaments.protocol.rules3.spec import Spec
from tournaments.protocol.wants import Want

_SEEDS, _LONG_SEEDS = range(15), range(6)


@dataclass(frozen=True)
class Workload:
    """The means over several runs."""

    calls: dict[tuple[str, Work], float]  # by seat, people too
    waves: dict[Work, float]


def imagine_workload(spec: Spec, camps: int, maps: bool = True) -> Workload:
    """Play drafts that fall into so many camps, before judges who are right 9 times in 10."""
    found = _average(unnamed := strip_names(spec), camps, maps)
    names = {each.name: seat.name for each, seat in zip(unnamed.seats, spec.seats, strict=True)}
    return Workload({(names[s], work): n for (s, work), n in found.calls.items()}, found.waves)


def count_most_calls(spec: Spec) -> int:
    """Count the calls to models and programs in the longest of several runs that drag on."""
    return _count_most(strip_names(spec))


@lru_cache(maxsize=512)
def _average(spec: Spec, camps: int, maps: bool) -> Workload:
    runs = [Neurons(_judge_well, camps, maps=maps).play(spec, seed) for seed in _SEEDS]
    calls = sum((run.calls for run in runs), Counter[tuple[str, Work]]())
    waves = sum((run.waves for run in runs), Counter[Work]())
    return Workload(
        {key: n / len(runs) for key, n in calls.items()},
        {work: n / len(runs) for work, n in waves.items()},
    )


@lru_cache(maxsize=256)
def _count_most(spec: Spec) -> int:
    people = {seat.name for seat in spec.seats if seat.person}
    runs = (Neurons(_drag_out, revise=True).play(spec, seed) for seed in _LONG_SEEDS)
    return max(sum(n for (seat, _), n in run.calls.items() if seat not in people) for run in runs)


def _judge_well(spec: Spec, want: Want) -> Ballot:
    a, b = want.solutions["a"], want.solutions["b"]
    combined = [each.text.startswith("combine") for each in (a, b)]
    first = combined[0] if any(combined) else is_first_better(spec, want)
    errs = int.from_bytes(spec.lot("errs", want.key)) % 10 == 0
    return Ballot(verdict="b" if first == errs else "a", same=_are_same(want))


def _drag_out(spec: Spec, want: Want) -> Ballot:
    """Object to everything, and back another text in each match."""
    first = is_first_better(spec, want, want.match)
    return Ballot(verdict="a" if first else "b", same=_are_same(want), objection="It is wrong.")


def _are_same(want: Want) -> bool:
    a, b = want.solutions["a"].answer, want.solutions["b"].answer
    return bool(a) and a == b
