"""Correct the figures of imagined runs by those of a Ring's real ones."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from decimal import Decimal
from statistics import median, median_low

from judging.estimates.figures import Figures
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
    return Figures(calls, cost, seconds, now.largest, len(past))


def _cost_a_call(figures: Figures) -> Decimal:
    return figures.cost / Decimal(figures.mean_calls)
