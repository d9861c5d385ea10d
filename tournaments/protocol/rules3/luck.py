"""A Ring's luck: how often judges who know nothing reach Consensus, where every draft is a camp."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

from tournaments.protocol.replies import Ballot
from tournaments.protocol.rules3.imagined import (
    Judge,
    Neurons,
    is_first_better,
    stand_ins,
    strip_names,
)
from tournaments.protocol.rules3.spec import Spec
from tournaments.protocol.wants import Want

_FIRST, _SECOND = Ballot(verdict="a"), Ballot(verdict="b")
# Trials stop once they have imagined so many calls. Larger Rings get fewer, and say so.
_MOST_CALLS = 16_000
_TRIALS = range(100, 1001)


@dataclass(frozen=True)
class Luck:
    percent: float  # how often the imagined judges reached Consensus
    trials: int


def luck(spec: Spec) -> Luck:
    """Try the Ring with judges who flip a coin."""
    return _luck(for_luck(spec), flip_coin)


def luck_of_taste(spec: Spec) -> Luck:
    """Try the Ring with judges who each keep to an arbitrary taste, and so agree more."""
    return _luck(for_luck(spec), follow_taste)


def for_luck(spec: Spec) -> Spec:
    """Leave out what cannot change who wins, given that imagined authors keep their drafts."""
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
    return strip_names(spec.model_copy(update=idle | of_one_run))


@lru_cache(maxsize=256)
def _luck(spec: Spec, judge: Judge) -> Luck:
    # A map that sets every draft apart changes nothing here, so no time is spent on one.
    neurons = Neurons(judge, maps=False)
    trials = agreed = calls = 0
    while trials < _TRIALS.start or (calls < _MOST_CALLS and trials + 1 < _TRIALS.stop):
        run = neurons.play(spec, trials)
        trials, agreed, calls = trials + 1, agreed + run.is_consensus, calls + run.calls.total()
    return Luck(100 * agreed / trials, trials)


def flip_coin(spec: Spec, want: Want) -> Ballot:
    return _FIRST if spec.lot("coin", want.key)[0] % 2 else _SECOND


def follow_taste(spec: Spec, want: Want) -> Ballot:
    return _FIRST if is_first_better(spec, want, want.seat) else _SECOND
