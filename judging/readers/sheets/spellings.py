"""The ways in which people write numbers and dates. Each reader gives None for any other text."""

from __future__ import annotations

import math
import re
from datetime import datetime
from functools import lru_cache

EMPTY = frozenset(("", "-", "–", "—", "na", "n/a", "#n/a", "null", "none", "nan", "?"))
ERROR = re.compile(r"#[A-Z/0]+[!?]")  # a spreadsheet's
YEAR = re.compile(r"(?:19|20)\d\d")
_SIGNS = "$€£¥₹₩₽₺₪￥"
_MONEY = (
    rf"(?:US|CA|AU|NZ|HK|[ACR])?[{_SIGNS}]"
    r"|\\"  # the yen sign of Shift-JIS
    "|USD|EUR|GBP|JPY|CHF|CAD|AUD|CNY|INR|SEK|NOK|DKK|PLN|CZK|BRL|MXN|kr|zł|Kč|円|元"
)
# After a digit, a lone letter is more often part of a code (12A), and so it needs a space.
UNIT = (
    rf"{_MONEY}|%|°[CF]?|[kmµμ]g|[kcmµμ]m|k?m[²³23]|[mµμn]s|m[lL]|[kMG]Wh?|[kKMGT]i?B|[kMG]?Hz"
    r"|km/h|m/s|mph|lbs?|oz|ft|min|sec|hrs?|hours?|days?|years?|pcs|(?<!\d)[gmshtlLWV]"
)
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})\.\d{1,20}", re.ASCII)
_FLOAT = re.compile(r"[-+]?(?:(?:[1-9]\d*|0)(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,3})?", re.ASCII)
_CODE = re.compile(r"\+[\d ]{8,}|\d{1,3}(?:\.\d{3}){3}")  # a telephone, or an IP address
_ENGLISH = re.compile(
    r"(?:0|[1-9]\d{0,14}|[1-9]\d{0,2}(?:[, '’]\d{3}){1,4}|[1-9]\d?(?:,\d\d){1,4},\d{3})(?:\.\d+)?",
    re.ASCII,
)
_SIGNED = re.compile(
    rf"(?P<lead>[-+(]?)(?P<before>{_MONEY})? *(?P<inner>[-(]?)(?P<digits>\d(?:[\d.,'’ ]*\d)?)"
    rf"(?P<early>[-)]?)(?: ?(?P<after>{UNIT}))?(?P<late>[-)]?)"
)
_NO_MONEY = re.compile(rf"(?:{_MONEY}) *-|- +(?:{_MONEY})")  # an accountant's zero
_NEGATIVE = {"": False, "+": False, "-": True, "()": True}
_SWAPPED = str.maketrans(",.", ".,")
_NARROWED = str.maketrans(
    "０１２３４５６７８９．，－＋％−–\xa0\u202f\u2009", "0123456789.,-+%--   "
)
_ISO = re.compile(r"(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d(?:\.\d+)?)", re.ASCII)
_MOMENT = re.compile(r"(.{6,20}?)(?:,?[ T](\d\d?):(\d\d)(:\d\d(?:\.\d+)?)?(?: ?([AaPp])[Mm])?)?")
_PLAIN = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
# Its century is not known, so it is never read as a date.
SHORT_DATE = re.compile(r"\d\d?([/ -])(?:\d\d?|[A-Za-z]{3})\1\d\d(?:,? \d\d?:.*)?")
_DIGIT = re.compile(r"\d")
_TIME = re.compile(r"(?:\d{4}-\d\d-\d\d[ T])?\d+:\d\d[\d:.,+Z -]*")


def read_number(cell: str, comma: bool = False) -> int | float | None:
    """Read a number as people write it. With `comma`, it has a decimal comma."""
    if len(cell) > 40:
        return None
    if not cell.isascii():
        cell = cell.translate(_NARROWED)
    if cell.isascii() and cell.isdigit():  # A leading zero makes it a code, and not a number.
        return int(cell) if len(cell) < 16 and (cell[0] != "0" or cell == "0") else None
    plain = cell.translate(_SWAPPED) if comma else cell
    if _PLAIN_NUMBER.fullmatch(plain):
        return float(plain)
    if _CODE.fullmatch(cell):
        return None
    if (plain.lstrip("-")[:1] == "." or "e" in plain.lower()) and _FLOAT.fullmatch(plain):
        return float(plain) if math.isfinite(float(plain)) else None
    if not (found := _SIGNED.fullmatch(cell)):
        return 0 if _NO_MONEY.fullmatch(cell) else None
    digits = found["digits"].translate(_SWAPPED) if comma else found["digits"]
    sign = found["lead"] + found["inner"] + found["early"] + found["late"]
    if sign not in _NEGATIVE or not _ENGLISH.fullmatch(digits):
        return None
    digits = re.sub(r"[^\d.]", "", digits)
    value = float(digits) if "." in digits else int(digits)
    return -value if _NEGATIVE[sign] else value


def read_unit(cell: str) -> str:
    """Read the currency or the unit that stands beside a number."""
    if cell[0].isdigit() and cell[-1].isdecimal() and " " not in cell and "m" not in cell:
        return ""
    found = _SIGNED.fullmatch(cell.translate(_NARROWED))
    return " ".join(filter(None, (found["before"], found["after"]))) if found else ""


def is_sign(unit: str) -> bool:
    return unit in _SIGNS


def read_truth(cell: str) -> str | None:
    return cell.lower() if cell.lower() in ("true", "false") else None


def read_day_first(cell: str) -> str | None:
    return _read_moment(cell, *_PLAIN, "%d %m %Y")


def read_month_first(cell: str) -> str | None:
    if "." in cell[:6]:  # Those who write dates with dots put the day first.
        return _read_moment(cell, *_PLAIN)
    return _read_moment(cell, *_PLAIN, "%m %d %Y")


def is_value(cell: str) -> bool:
    """Say whether a cell is a number, date, time or formula, however it is to be read."""
    if "\0" in cell or cell.isdecimal():
        return True
    if not _DIGIT.search(cell):
        return False
    if read_number(cell) is not None or read_number(cell, comma=True) is not None:
        return True
    return bool(
        _TIME.fullmatch(cell)
        or SHORT_DATE.fullmatch(cell)
        or read_day_first(cell)
        or read_month_first(cell)
    )


def is_word(cell: str) -> bool:
    return cell.lower() not in EMPTY and not is_value(cell) and not ERROR.fullmatch(cell)


@lru_cache(maxsize=4096)
def _read_day(text: str, formats: tuple[str, ...]) -> str | None:
    words = re.findall(r"[^\W_]+", text)
    if len(words) != 3:
        return None
    for each in formats:
        try:
            return datetime.strptime(" ".join(words), each).date().isoformat()
        except ValueError:
            continue
    return None


def _read_moment(cell: str, *formats: str) -> str | None:
    if iso := _ISO.fullmatch(cell):  # The usual case, and several times as quick.
        return _read_day(iso[1], _PLAIN) and f"{iso[1]} {iso[2]}"
    found = _MOMENT.fullmatch(cell) if len(cell) < 50 else None
    if not found or ":" in found[1] or not (day := _read_day(found[1], formats)):
        return None
    if not found[2]:
        return day
    hour = int(found[2])
    if found[5]:
        hour = hour % 12 + (12 if found[5] in "Pp" else 0)
    return f"{day} {hour:02}:{found[3]}{found[4] or ':00'}"
