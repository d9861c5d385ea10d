"""A spreadsheet's count of days, as a date, a time or a duration.

Dates are given in ISO form. The order of day and month that a sheet shows depends on the computer
that opens it, and 01/02/2026 would leave the reader to guess.
"""

from __future__ import annotations

import math
import re
from datetime import datetime, timedelta

from judging.readers.sheets import cells

_DAY = 86_400_000  # milliseconds
_LAST_DAY = 2_957_000


def make_cell(days: float, codes: str, from_1904: bool) -> str:
    """Make a date's cell, or nothing. `codes` is the format, in lower case and without literals."""
    if not math.isfinite(days) or abs(days) > _LAST_DAY:
        return ""
    codes = re.sub("am/pm|a/p", "", codes)
    step = 1 if "0" in codes else 1000
    moment = round(days * _DAY / step) * step
    has_date = bool(re.search("[yd]|mmm", codes)) or not re.search(r"[hs\[]", codes)
    if "[" in codes or (not has_date and "h" not in codes and days < 366):
        return _make_duration(days, moment, codes)
    if days < 0:
        return ""
    if days < 1 and not (from_1904 and has_date):
        clock = _write_clock(moment).zfill(8)
        if moment % 60_000 and not has_date and "s" not in codes:
            return cells.make_figure(clock[:5], cells.TEXT, clock, role=cells.ROUNDED)
        return clock if moment or not has_date else ""
    if not has_date and days < 366:  # A sum of hours, of which the sheet shows only the last day's.
        return _make_duration(days, moment, codes)
    # Excel takes 1900 for a leap year.
    start = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30 if days >= 61 else 31)
    when = start + timedelta(milliseconds=moment)
    text = when.date().isoformat()
    if moment % _DAY:
        text += f" {_write_clock(moment % _DAY):0>8}" if step > 1 else f" {when.time()}".rstrip("0")
    if has_date and not re.search("[dhs]", codes):
        month = when.strftime("%B" if "mmmm" in codes else "%b") if "m" in codes else ""
        year = str(when.year) if "y" in codes else ""
        return cells.make_figure(f"{month} {year}".strip(), cells.TEXT, text)
    return text


def _make_duration(days: float, moment: int, codes: str) -> str:
    """Give the table a number of hours, minutes or seconds, so that durations can be added up."""
    sign, moment = "-" if moment < 0 else "", abs(moment)
    if "h" in codes:
        text, unit, length = _write_clock(moment), "hours", 24
        if "s" not in codes and not moment % 60_000:
            text = text[:-3]
    elif "m" in codes:
        text, unit, length = (
            f"{moment // 60_000}:{_write_seconds(moment % 60_000)}",
            "minutes",
            1440,
        )
    else:
        text, unit, length = _write_seconds(moment), "seconds", 86_400
    return cells.make_figure(sign + text, cells.NUMBER, f"{days * length:.12g}", unit)


def _write_clock(moment: int) -> str:
    minutes, rest = divmod(moment, 60_000)
    return f"{minutes // 60}:{minutes % 60:02}:{_write_seconds(rest)}"


def _write_seconds(moment: int) -> str:
    seconds, rest = divmod(moment, 1000)
    return f"{seconds:02}.{rest:03}".rstrip("0") if rest else f"{seconds:02}"
