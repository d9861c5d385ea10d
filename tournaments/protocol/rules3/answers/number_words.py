"""Numbers in English words."""

from __future__ import annotations

import re
from fractions import Fraction

_UP_TO_19 = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen "
    "fourteen fifteen sixteen seventeen eighteen nineteen"
)
_FROM_20 = "twenty thirty forty fifty sixty seventy eighty ninety"
_SMALL = {word: n for n, word in enumerate(_UP_TO_19.split())}
_TENS = {word: 10 * n for n, word in enumerate(_FROM_20.split(), 2)}
_PARTS = {
    **{"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6},
    **{"seventh": 7, "eighth": 8, "ninth": 9, "tenth": 10},
}
_GROUPS = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
SCALES = {"dozen": 12, "hundred": 100, "lakh": 10**5, "crore": 10**7, **_GROUPS}
WORDS = frozenset({*_SMALL, *_TENS, *_PARTS, *SCALES})

_DIGIT = "|".join(list(_SMALL)[:10])
_ONE_TO_NINE = "|".join(list(_SMALL)[1:10])
_TO_99 = rf"(?:(?:{'|'.join(_TENS)})(?:[ -](?:{_ONE_TO_NINE}))?|{'|'.join(_SMALL)})\b"
_HUNDREDS = rf"(?:(?:a|{_TO_99}) hundred\b(?: (?:and )?{_TO_99})?|{_TO_99})"
_GROUP = rf"(?:{'|'.join(_GROUPS)})\b"
_PART = rf"(?P<count>an?|{_ONE_TO_NINE})[ -](?P<part>{'|'.join(_PARTS)})(?P<plural>s?)\b"
_FRACTION = re.compile(rf"(?:{_PART}|half\b)(?: (?:of )?an?\b)?")
_WHOLE = re.compile(
    rf"(?:{_HUNDREDS}|a(?= (?:{'|'.join(SCALES)})\b))"
    rf"(?: {_GROUP},? (?:and )?{_HUNDREDS})*(?: {_GROUP})?"
)
_DECIMALS = re.compile(rf" point((?: (?:{_DIGIT})\b)+)")


def leading(text: str) -> tuple[Fraction, str] | None:
    """The number with which the text starts, and the rest."""
    words = _lower_ascii(text)
    if fraction := _fraction(words, 0):
        return fraction[0], text[fraction[1] :]
    if not (found := _WHOLE.match(words)) or (whole := _whole(found[0])) is None:
        return None
    value, end = Fraction(whole), found.end()
    if found[0].rpartition(" ")[2] in SCALES:  # "A million and a half" is not 1,000,000.5.
        return value, text[end:]
    if decimals := _DECIMALS.match(words, end):
        if whole >= 1000:  # The scale that may follow would be that of the last group alone.
            return None
        digits = "".join(str(_SMALL[word]) for word in decimals[1].split())
        return value + Fraction(f"0.{digits}"), text[decimals.end() :]
    if whole < 1000 and words.startswith(" and ", end) and (part := _fraction(words, end + 5)):
        return value + part[0], text[part[1] :]
    return value, text[end:]


def _lower_ascii(text: str) -> str:
    """Of the same length, which `lower` does not promise."""
    return "".join(sign.lower() if sign.isascii() else sign for sign in text)


def _fraction(words: str, start: int) -> tuple[Fraction, int] | None:
    if not (found := _FRACTION.match(words, start)):
        return None
    count, parts = _SMALL.get(found["count"], 1), _PARTS[found["part"] or "half"]
    if count >= parts or (count > 1) != bool(found["plural"]):
        return None
    return Fraction(count, parts), found.end()


def _whole(words: str) -> int | None:
    total, group, last_scale = 0, 0, 10**15
    for word in re.findall(r"[a-z]+", words):
        if word == "hundred":
            group *= 100
        elif word in _GROUPS:
            if group * _GROUPS[word] >= last_scale:
                return None
            total, group, last_scale = total + group * _GROUPS[word], 0, _GROUPS[word]
        elif word != "and":
            group += _SMALL.get(word, _TENS.get(word, 1))
    return total + group if group < last_scale else None
