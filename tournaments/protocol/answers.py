"""When two one-line answers are the same answer (rule 2)."""

from __future__ import annotations

import re
import unicodedata
from fractions import Fraction
from typing import NamedTuple

from tournaments.protocol.spec import AnswerForm

_NUMBER = re.compile(r"(?P<sign>[-+]?)(?P<digits>[\d.,']*\d)(?:/(?P<under>\d+))?(?P<unit>\D*)")
# Tried in order, so "1,200" is twelve hundred and "1.200" is one point two, as in English.
_SPELLINGS = [
    re.compile(r"(?P<whole>\d*)(?:\.(?P<part>\d+))?"),
    re.compile(r"(?P<whole>(?!0)\d{1,3}(?:[,']\d{2,3})*[,']\d{3})(?:\.(?P<part>\d+))?"),
    re.compile(r"(?P<whole>\d+|\d{1,3}(?:[.']\d{3})+)(?:,(?P<part>\d+))?"),
]
# Only a matching pair is Markdown. The star of "A*" is part of the answer.
_EMPHASIS = re.compile(r"(\*\*|`)(?P<inner>[^`]+)\1")
_LONGEST_NUMBER = 200


class Answer(NamedTuple):
    value: Fraction | str
    unit: str = ""
    currency: str = ""

    def equals(self, other: Answer) -> bool:
        return (self.value, self.unit) == (other.value, other.unit) and not self.contradicts(other)

    def contradicts(self, other: Answer) -> bool:
        """Two numbers that arithmetic can tell apart, whatever a judge may say."""
        if isinstance(self.value, str) or isinstance(other.value, str) or self.unit != other.unit:
            return False
        return self.value != other.value or len({self.currency, other.currency} - {""}) > 1


def normalise(answer: str | None, form: AnswerForm) -> Answer | None:
    """None equals nothing: the answer is missing, or the task is open."""
    if answer is None or form == "open":
        return None
    # Not NFKC, which would make 10² equal to 102.
    words = unicodedata.normalize("NFC", answer).casefold().split()
    text = " ".join(words).removesuffix(".")
    if marked := _EMPHASIS.fullmatch(text):
        text = marked["inner"].strip().removesuffix(".")
    if form == "number" and len(text) <= _LONGEST_NUMBER and (number := _number(text)):
        return number
    return Answer(text) if text else None


def _number(text: str) -> Answer | None:
    if re.search(r"\d ?[,.] \d|\d [,.]\d", text):  # "3, 4" is two numbers.
        return None
    currency = "".join(sign for sign in text if unicodedata.category(sign) == "Sc")
    text = re.sub(r"(?<=\d) (?=\d{3}(?!\d))", "'", text).replace("−", "-").replace("’", "'")
    text = re.sub(r"(?<!\d) | (?!\d)", "", "".join(sign for sign in text if sign not in currency))
    found = _NUMBER.fullmatch(text)
    if not found or not (under := int(found["under"] or 1)):
        return None
    for spelling in _SPELLINGS:
        if parts := spelling.fullmatch(found["digits"]):
            part = parts["part"] or ""
            digits = int(found["sign"] + re.sub(r"\D", "", parts["whole"]) + part)
            return Answer(Fraction(digits, 10 ** len(part) * under), found["unit"], currency)
    return None
