"""The exact counts in a finding's statement, as against its estimates, codes and years."""

from __future__ import annotations

import re
from decimal import Decimal

NUMBER = r"(?:(?<![\w.])-)?[0-9]+(?:,[0-9]{3}(?![0-9]))*(?:\.[0-9]+)?"
MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july", "august", "september"),
    *("october", "november", "december"),
)
_MONTH = "|".join([*MONTHS, "sept", *(month[:3] for month in MONTHS)])
_PERIOD = (
    rf"q[1-4]|[1-4]q|h[12]|fy|cy|(?:{_MONTH})\.?(?: \d\d?(?:st|nd|rd|th)?)?|year|fiscal|calendar"
    r"|quarter|half|spring|summer|autumn|fall|winter|early|mid|late|(?:end|start|beginning) of"
)
_A_YEAR = r"(?:19|20)\d\d\b"
_YEAR = re.compile(
    rf"\b(?:(?:{_PERIOD})(?: of|,)?|in|since|until|during|throughout) '?{_A_YEAR}"
    rf"(?:,? (?:and|or|to|vs\.?|versus) {_A_YEAR}(?! \w+s\b))*"
    # "For 2026" is a year, and "for 2026 users" a count.
    rf"|\b(?:for|from|to|by|before|after|through|between|the|vs\.?) {_A_YEAR}(?! \w+(?:s|ed)\b)"
    rf"(?: (?:and|to) {_A_YEAR})?"
    rf"|\b{_A_YEAR}(?= (?:q[1-4]|h[12])\b|'s\b)",
    re.IGNORECASE,
)
# After these words, a number is an estimate or a name.
_NO_COUNT = (
    "about|around|over|under|than|nearly|almost|roughly|some|least|approximately"
    "|http|status|code|error|port|line|id|pid|version"
)
# A whole number that stands alone, and not as part of an address, a time or a date.
_COUNT = re.compile(
    rf"(?P<exempt>\b(?:{_NO_COUNT}) |~ ?)?"
    r"(?<![\w.,:/#-])(?P<digits>\d{1,3}(?:,\d{3})++|\d{3,}+)(?![\w%+]|[.,:/-]\d)",
    re.IGNORECASE,
)


def counts_in(statement: str) -> list[str]:
    found = _COUNT.finditer(without_years(statement))
    return [count["digits"] for count in found if not count["exempt"]]


def without_years(text: str) -> str:
    return _YEAR.sub(lambda found: re.sub(_A_YEAR, "", found[0]), text)


def numbers_in(text: str) -> set[Decimal]:
    return {Decimal(number.replace(",", "")) for number in re.findall(NUMBER, text)}
