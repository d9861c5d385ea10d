"""A short answer as a number: its name, sign, currency, digits or words, scale and unit."""

from __future__ import annotations

import re
from fractions import Fraction

from tournaments.protocol.rules3.answers import number_words, units
from tournaments.protocol.rules3.answers.answer import Answer, common_currency

_CURRENCIES = {
    **{sign: sign for sign in "$€£¥₹₩₽₺₪₫₦₱฿₴₿"},
    **{code.lower(): f"${code}" for code in ("USD", "CAD", "AUD", "NZD", "HKD", "SGD", "MXN")},
    **{code.lower(): code for code in ("CHF", "SEK", "NOK", "DKK", "PLN", "BRL", "ZAR")},
    **{"us$": "$USD", "c$": "$CAD", "ca$": "$CAD", "a$": "$AUD", "au$": "$AUD", "nz$": "$NZD"},
    **{"hk$": "$HKD", "s$": "$SGD", "r$": "BRL", "eur": "€", "gbp": "£", "inr": "₹"},
    **{"jpy": "¥JPY", "yen": "¥JPY", "cny": "¥CNY", "yuan": "¥CNY", "pounds sterling": "£"},
    **{"dollar": "$", "dollars": "$", "us dollar": "$USD", "us dollars": "$USD"},
    **{"euro": "€", "euros": "€", "rupee": "₹", "rupees": "₹"},
}
_ANY_CURRENCY = "|".join(map(re.escape, sorted(_CURRENCIES, key=len, reverse=True)))
_FLAGS = re.IGNORECASE | re.ASCII
_CURRENCY = re.compile(rf" ?({_ANY_CURRENCY})(?![a-z]) ?", _FLAGS)
_NAME = re.compile(
    r"(?P<symbol>[A-Za-zα-ωΑ-Ω]+(?:_\{?[A-Za-z0-9]+\}?)?) ?= ?"
    r"|(?i:(?:it is|it's|there (?:are|is)|the (?:total|value|number) is|total:) (?:exactly )?"
    r"|exactly )"
)
_SIGN = re.compile(r"(?P<minus>- ?|minus |negative )|\+", _FLAGS)
# Tried in order, so "1,200" is twelve hundred and "1.200" is one point two, as in English.
_SPELLINGS = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        r"(?P<whole>\d*)(?:\.(?P<part>\d+))?",
        r"(?P<whole>[1-9]\d{0,2}(?P<by>[,' ])\d{3}(?:(?P=by)\d{3})*)(?:\.(?P<part>\d+))?",
        r"(?P<whole>[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(?P<part>\d+))?",
        r"(?P<whole>\d+|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,(?P<part>\d+))?",
    )
]
_DIGITS = r"\.?\d(?:[.,']?\d| (?=\d{3}(?!\d))\d)*"
_EXPONENT = r"[-+]?\d{1,3}"
_MIXED = re.compile(r"(\d+)(?: | and )(\d+)/(\d+)", re.ASCII)
_POWER = re.compile(rf"([1-9]\d{{0,2}})\^\{{({_EXPONENT})\}}", re.ASCII)
_PLAIN = re.compile(
    rf"(?P<digits>{_DIGITS})(?: ?/ ?(?P<under>{_DIGITS})"
    rf"|[eE](?P<e>{_EXPONENT})| ?[×x*·] ?10\^\{{(?P<tens>{_EXPONENT})\}})?",
    re.ASCII,
)
_SCALES = number_words.SCALES | {"千": 10**3, "百万": 10**6, "千万": 10**7}
_SCALES |= dict.fromkeys("万萬만", 10**4) | dict.fromkeys("亿億억", 10**8)
_SCALE = re.compile(rf" ?({'|'.join(_SCALES)})s?(?![^ $€£])", _FLAGS)
_SHORT_SCALE = re.compile(r" ?([A-Za-z]{1,2})(?![^ /$€£])")
_ANY_SCALES = {"k": 10**3, "bn": 10**9}
# Without a currency, these may be kelvins, metres, bytes or tonnes.
_MONEY_SCALES = _ANY_SCALES | {"m": 10**6, "mn": 10**6, "mm": 10**6, "b": 10**9, "tn": 10**12}


def read(text: str) -> Answer | None:
    named = _NAME.match(text)
    text = text[named.end() :] if named else text
    sign, text = _sign(text)
    before, text = _currency(text)
    if before and sign is None:
        sign, text = _sign(text)
    if not (found := _in_digits(text) or number_words.leading(text)):
        return None
    value, rest = _scaled(*found, money=bool(before))
    after, rest = _currency(rest)
    currency = common_currency(before, after)
    # A further digit belongs to a range, a sum, a date or a list.
    if currency is None or re.search(r"\d", re.sub(r"\^\{-?\d\}", "", rest)):
        return None
    name = (named and named["symbol"]) or ""
    return Answer(value * (sign or 1), units.read(rest, value == 1), currency, name)


def _sign(text: str) -> tuple[int | None, str]:
    if found := _SIGN.match(text):
        return -1 if found["minus"] else 1, text[found.end() :]
    return None, text


def _currency(text: str) -> tuple[str, str]:
    if found := _CURRENCY.match(text):
        return _CURRENCIES[found[1].lower()], text[found.end() :]
    return "", text


def _in_digits(text: str) -> tuple[Fraction, str] | None:
    if found := _MIXED.match(text):
        whole, over, under = map(int, found.groups())
        return (whole + Fraction(over, under), text[found.end() :]) if over < under else None
    if found := _POWER.match(text):
        return Fraction(found[1]) ** int(found[2]), text[found.end() :]
    if not (found := _PLAIN.match(text)):
        return None
    value, divisor = _decimal(found["digits"]), _decimal(found["under"] or "1")
    if value is None or not divisor:
        return None
    exponent = int(found["e"] or found["tens"] or 0)
    return value / divisor * Fraction(10) ** exponent, text[found.end() :]


def _decimal(digits: str) -> Fraction | None:
    for spelling in _SPELLINGS:
        if found := spelling.fullmatch(digits):
            part = found["part"] or ""
            return Fraction(int(re.sub(r"\D", "", found["whole"]) + part), 10 ** len(part))
    return None


def _scaled(value: Fraction, rest: str, money: bool) -> tuple[Fraction, str]:
    if short := _SHORT_SCALE.match(rest):
        after = rest[short.end() :]
        if money or _CURRENCY.match(after):
            scale = _MONEY_SCALES.get(short[1].lower())
        else:
            scale = _ANY_SCALES.get(short[1])
        if scale:
            return value * scale, after
    while found := _SCALE.match(rest):
        value, rest = value * _SCALES[found[1].lower()], rest[found.end() :]
    return value, rest
