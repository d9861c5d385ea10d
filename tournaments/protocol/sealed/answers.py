"""When two one-line answers are the same answer (rule 2).

The comparison in this file is that of rules 1, and can never change. Rules 2 have their own.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple, Protocol

from tournaments.protocol.sealed.rules2 import answers as rules2
from tournaments.protocol.sealed.rules2.answers.tolerance import Tolerance
from tournaments.protocol.sealed.spec import AnswerForm, Spec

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


class Comparable(Protocol):
    """An answer as some rules read it. It compares only with others read by the same rules."""

    @property
    def value(self) -> Fraction | str: ...

    def equals(self, other: Any) -> bool: ...

    def contradicts(self, other: Any) -> bool: ...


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


def read_answer(
    answer: str | None, form: AnswerForm, rules: int, tolerance: str = ""
) -> Comparable | None:
    """None equals nothing: the answer is missing, or the task is open."""
    if rules == 1 or answer is None or form == "open":
        return normalise(answer, form)
    found = rules2.read(answer, form)
    return replace(found, tolerance=Tolerance.read(tolerance)) if found and tolerance else found


def read_under(spec: Spec, answer: str | None) -> Comparable | None:
    return read_answer(answer, spec.answer_form, spec.rules, spec.tolerance)


def belongs(answer: Comparable, group: Sequence[Comparable], rules: int) -> bool:
    if any(map(answer.contradicts, group)):
        return False
    if rules == 1:
        return any(map(answer.equals, group))
    # With every member, or "3" would bring "3 apples" and "3 pears" together.
    return answer in group or (bool(group) and all(map(answer.equals, group)))


def form_of(expected: str, rules: int) -> AnswerForm:
    """The form in which to ask for an answer that is known."""
    if not (read := normalise(expected, "number")):
        return "open"
    if not isinstance(read.value, str) or (rules > 1 and rules2.is_plain_number(expected)):
        return "number"
    return "text"


def normalise(answer: str | None, form: AnswerForm) -> Answer | None:
    """As rules 1 read it."""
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
