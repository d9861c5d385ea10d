"""From judges' votes on known pairs to their weights. docs/track-record.md has it in words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from tournaments.track_record.odds import tail

# A judge heard on this many pairs has its fitted weight in full, and on fewer, that share of it.
FULL_TRUST = 40
# How often judges who only guess may be taken for better, all of them together.
_FALSE_ALARMS = 0.05
_PULL_TO_CONFIGURED, _PULL_TO_NOTHING = 2.0, 0.1
# Under this share of the average, a vote hardly ever settles a match, and only costs calls.
_LEAST_WORTH_ASKING = 0.25

Vector = NDArray[np.float64]
Votes = Mapping[str, int]  # 1 for the better text, -1 for the worse, 0 for no vote


@dataclass(frozen=True)
class Judge:
    identity: str
    configured: int  # thousandths
    fixed: bool = False
    needed: bool = False  # never fitted down to zero


def fit(judges: Sequence[Judge], pairs: Sequence[Votes]) -> list[int] | None:
    """None if no judge beats chance."""
    # An admin who turns a judge down distrusts it, so the others must be able to do without it.
    average = sum(judge.configured for judge in judges) / len(judges)
    ids = [None if j.fixed and j.configured < average / 2 else j.identity for j in judges]
    cast = [Counter(pair[id_] for pair in pairs if id_ and id_ in pair) for id_ in ids]
    tried = [votes for votes in cast if votes]
    if not any(tail(v[1], v[1] + v[-1]) * len(tried) <= _FALSE_ALARMS for v in tried):
        return None
    weights = np.array([judge.configured for judge in judges], float)
    votes = np.array([[pair.get(id_ or "", 0) for id_ in ids] for pair in pairs], float)
    heard = np.array([each.total() for each in cast])
    merit = np.where(heard > 0, _regress(votes, weights / np.linalg.norm(weights)), 0)
    if not merit.any():
        return None
    least = _LEAST_WORTH_ASKING * merit[heard > 0].mean()
    needed = np.array([judge.needed and judge.configured > 0 for judge in judges])
    merit = np.where(merit < least, least * needed, merit)
    merit[heard == 0] = 0
    fitted = merit / merit.sum() * weights[heard > 0].sum()
    fixed = np.array([judge.fixed for judge in judges])
    # The others keep their proportion to a fixed judge, or they would outvote a better one.
    if fitted[fixed].sum() > (allowed := weights[fixed & (heard > 0)].sum()):
        fitted *= allowed / fitted[fixed].sum()
    trust = np.minimum(1, heard / FULL_TRUST) * ~fixed
    return [round(weight) for weight in weights + trust * (fitted - weights)]


def _regress(votes: Vector, configured: Vector) -> Vector:
    """A logistic regression, so a judge who only repeats another's votes adds nothing by it."""

    def loss(merit: Vector) -> tuple[float, Vector]:
        lead, astray = votes @ merit, merit - configured * (configured @ merit)
        pull = _PULL_TO_CONFIGURED * astray + _PULL_TO_NOTHING * merit
        return np.logaddexp(0, -lead).sum() + pull @ merit / 2, pull - votes.T @ expit(-lead)

    bounds = [(0, None)] * len(configured)
    merit: Vector = minimize(loss, configured, jac=True, method="L-BFGS-B", bounds=bounds).x
    return merit
