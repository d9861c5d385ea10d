"""Times of day and dates, compared only where every way of reading them agrees."""

from __future__ import annotations

import re

_MONTHS = "january february march april may june july august september october november december"
_MONTH = {name[:cut]: n for n, name in enumerate(_MONTHS.split(), 1) for cut in (3, 4, None)}
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_DATES = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        r"(?P<year>\d{4})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)",
        rf"{_DAY}(?: of |[ -])(?P<month>[a-z]+)\.?,?[ -](?P<year>\d{{4}})",
        rf"(?P<month>[a-z]+)\.? {_DAY},? (?P<year>\d{{4}})",
    )
]
_EITHER_ORDER = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})", re.ASCII)
_CLOCK = re.compile(r"(\d\d?)(?::([0-5]\d)(?::([0-5]\d))?)?(?: ?([ap])\.?m\.?)?", re.ASCII)

Moment = tuple[int, int, int]


def compare_dates(one: str, two: str) -> bool | None:
    first, second = _list_dates(one), _list_dates(two)
    if not (first and second):
        return None
    return False if first.isdisjoint(second) else len(first | second) == 1 or None


def compare_times(one: str, two: str) -> bool | None:
    first, second = _read_time(one), _read_time(two)
    if not (first and second):
        return None
    if first == second:
        return True
    (h1, m1, s1), (h2, m2, s2) = first, second
    is_seconds_cut = (h1, m1) == (h2, m2) and min(one.count(":"), two.count(":")) < 2
    # "2:30" may be in the afternoon, or minutes and seconds, or a ratio.
    is_half_a_day = abs(h1 - h2) == 12 and (m1, s1) == (m2, s2) and not ("m" in one and "m" in two)
    is_shifted = (0, h1, m1) == second or (0, h2, m2) == first
    is_one_ratio = bool(m1) and h1 * m2 == h2 * m1 and one.count(":") == two.count(":") == 1
    return None if is_seconds_cut or is_half_a_day or is_shifted or is_one_ratio else False


def _list_dates(text: str) -> set[Moment]:
    """List the days that a text could mean. For 01/03/2026 there are two."""
    if found := _EITHER_ORDER.fullmatch(text):
        one, two, year = map(int, found.group(1, 3, 4))
        return {(year, month, day) for month, day in ((one, two), (two, one)) if month <= 12}
    if not (found := next(filter(None, (each.fullmatch(text) for each in _DATES)), None)):
        return set()
    month = int(found["month"]) if found["month"].isdigit() else _MONTH.get(found["month"])
    return {(int(found["year"]), month, int(found["day"]))} if month and month <= 12 else set()


def _read_time(text: str) -> Moment | None:
    if not (found := _CLOCK.fullmatch(text)) or not (found[2] or found[4]):
        return None
    hours, minutes, seconds = (int(part or 0) for part in found.groups()[:3])
    if found[4]:
        hours = hours % 12 + 12 * (found[4] == "p")
    return hours, minutes, seconds
