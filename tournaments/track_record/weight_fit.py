"""From judges' votes on known pairs to their weights, as the manual's track record describes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from tournaments.track_record.odds import tail
from tournaments.track_record.regression import regress

# With fewer, even a good judge is unlikely to beat chance, so failing to says nothing.
ENOUGH_TO_TELL = 20
# A judge heard on this many pairs has its fitted weight in full, and on fewer, that share of it.
FULL_TRUST = 40
# How often judges who only guess may be taken for better, all of them together.
_FALSE_ALARMS = 0.05
# Under this share of the average, a vote hardly ever settles a match, and only costs calls.
_LEAST_WORTH_ASKING = 0.25

Votes = Mapping[str, int]  # 1 for the better text, -1 for the worse, 0 for no vote
Record = dict[int, int]  # one judge's votes, by the number of the pair


@dataclass(frozen=True)
class Judge:
    identity: str
    configured: int  # thousandths
    fixed: bool = False
    needed: bool = False  # never fitted down to zero


def fit(judges: Sequence[Judge], pairs: Sequence[Votes], fewest: int = 1) -> list[int] | None:
    """Gives weights with which `fewest` judges keep a vote, or None if no judge beats chance."""
    # An admin who turns a judge down distrusts it, so the others must be able to do without it.
    average = fmean(judge.configured for judge in judges)
    records = {
        n: record
        for n, judge in enumerate(judges)
        if not (judge.fixed and judge.configured < average / 2)
        and (record := {at: p[judge.identity] for at, p in enumerate(pairs) if judge.identity in p})
    }
    proven = [each for each in records.values() if _beats_chance(each, among=len(records))]
    if not proven:
        return None
    # They are left out of the regression, where the others' lead would hide their mistakes.
    guessing = {n for n, record in records.items() if _only_guesses(record, proven, len(records))}
    if not (merits := _merits(judges, records, guessing, fewest)):
        return None

    fitted = _scale(judges, merits)
    weights = [judge.configured for judge in judges]
    for n, record in records.items():
        exposed = n in guessing and len(record) >= ENOUGH_TO_TELL
        trust = 0 if judges[n].fixed else 1 if exposed else min(1, len(record) / FULL_TRUST)
        weights[n] = round(weights[n] + trust * (fitted[n] - weights[n]))
    return weights


def no_better_than_chance(right: int, wrong: int, among: int) -> bool:
    """Whether one of so many judges could have got this record by guessing."""
    return tail(right, right + wrong) * among > _FALSE_ALARMS


def _beats_chance(record: Record, among: int) -> bool:
    cast = Counter(record.values())
    return not no_better_than_chance(cast[1], cast[-1], among)


def _only_guesses(record: Record, proven: Sequence[Record], among: int) -> bool:
    """A judge who is right more often than wrong has to be outdone on the very same pairs."""
    if sum(record.values()) <= 0:
        return True
    return not _beats_chance(record, among) and any(_outdoes(each, record) for each in proven)


def _outdoes(one: Record, other: Record) -> bool:
    ahead = [one[at] > other[at] for at in one.keys() & other.keys() if one[at] != other[at]]
    return tail(sum(ahead), len(ahead)) <= _FALSE_ALARMS


def _merits(
    judges: Sequence[Judge], records: Mapping[int, Record], guessing: set[int], fewest: int
) -> dict[int, float]:
    """Rates each judge who was heard. It gives nothing if none has any merit."""
    rated = [n for n in records if n not in guessing]
    heard_on = sorted({at for n in rated for at in records[n]})
    votes = [tuple(records[n].get(at, 0) for n in rated) for at in heard_on]
    found = regress(votes, [judges[n].configured for n in rated])
    merits = dict.fromkeys(records, 0.0) | dict(zip(rated, found, strict=True))
    if not (least := _LEAST_WORTH_ASKING * fmean(merits.values())):
        return {}
    merits = {n: merit if merit >= least else 0 for n, merit in merits.items()}
    given = {n: judge.configured for n, judge in enumerate(judges)}
    learned = given | {n: merit for n, merit in merits.items() if not judges[n].fixed}
    dropped = [n for n in given if given[n] and not learned[n]]
    dropped.sort(key=lambda n: (not judges[n].needed, -sum(records[n].values())))
    for place, n in enumerate(dropped, sum(map(bool, learned.values()))):
        if judges[n].needed or place < fewest:
            merits[n] = least
    return merits


def _scale(judges: Sequence[Judge], merits: Mapping[int, float]) -> dict[int, float]:
    """Shares out the weight that these judges were configured with."""
    scale = sum(judges[n].configured for n in merits) / sum(merits.values())
    # The others keep their proportion to a fixed judge, or they would outvote a better one.
    fixed = [n for n in merits if judges[n].fixed]
    if earned := sum(merits[n] for n in fixed):
        scale = min(scale, sum(judges[n].configured for n in fixed) / earned)
    return {n: merit * scale for n, merit in merits.items()}
