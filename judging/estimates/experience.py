"""Correct the figures of imagined runs by those of a Ring's real ones."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from statistics import median, median_low

from judging.estimates.figures import Estimate, Figures
from tournaments.depths import STANDARD, Depth
from tournaments.track_record.past_runs import PastRun

# Whether the drafts agree, and the task's length -> the figures of imagined runs
Guess = Callable[[bool, int], Figures]


def correct(guess: Guess, agree: bool, length: int, past: Sequence[PastRun]) -> Figures:
    """Take calls and time from the runs that went this way, and what a call costs from all.

    A way that no run has gone yet keeps its imagined calls, at the pace of the other.
    """
    now = guess(agree, length)
    if not (past and now.mean_calls):
        return now
    usual_length = median_low(run.length for run in past)
    then = {way: guess(way, usual_length) for way in {run.agreed for run in past}}
    alike = [run.calls for run in past if run.agreed == agree]
    calls = median_low(alike) if alike else now.mean_calls
    # What real answers add to a call does not grow with the task, so it is added, not multiplied.
    surplus = median(run.cost / run.calls - _cost_a_call(then[run.agreed]) for run in past)
    cost = max(Decimal(0), _cost_a_call(now) + surplus) * Decimal(calls)
    # The rows of a batch wait for each other.
    timed = [run for run in past if not run.bulk] or past
    if own := [run.seconds for run in timed if run.agreed == agree]:
        seconds = median_low(own)
    else:
        seconds = now.seconds * median(run.seconds / then[run.agreed].seconds for run in timed)
    # A contest comes on top of the drafts, however fast the few runs that had one happened to be.
    if not agree and (without := [run.seconds for run in timed if run.agreed]):
        seconds = max(seconds, median_low(without))
    return Figures(calls, cost, seconds, now.largest, len(past))


def align_depths(
    estimates: Mapping[Depth, Estimate], imagine: Callable[[Depth], Estimate]
) -> dict[Depth, Estimate]:
    """Scale the depths that have no runs by one that has, so that all can be compared."""
    tried = [depth for depth, each in estimates.items() if each.agreeing.runs]
    if len(tried) in (0, len(estimates)):
        return dict(estimates)
    known = STANDARD if STANDARD in tried else tried[0]
    real, imagined = estimates[known], imagine(known)
    return {
        depth: each
        if depth in tried
        else replace(
            each,
            agreeing=_scale(each.agreeing, real.agreeing, imagined.agreeing),
            differing=_scale(each.differing, real.differing, imagined.differing),
            scaled_from=known,
        )
        for depth, each in estimates.items()
    }


def _scale(guess: Figures, real: Figures, imagined: Figures) -> Figures:
    calls = guess.mean_calls * real.mean_calls / (imagined.mean_calls or 1)
    cost = guess.cost * real.cost / imagined.cost if imagined.cost else guess.cost
    seconds = guess.seconds * real.seconds / (imagined.seconds or 1)
    return Figures(calls, cost, seconds, guess.largest, real.runs)


def _cost_a_call(figures: Figures) -> Decimal:
    return figures.cost / Decimal(figures.mean_calls)
