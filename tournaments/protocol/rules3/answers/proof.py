"""What code can prove about an answer beside the expected one: equal, different, or neither."""

from __future__ import annotations

import re
from dataclasses import replace
from fractions import Fraction

from tournaments.protocol.rules3.answers import moments, notation, read_answer
from tournaments.protocol.rules3.answers.answer import Answer
from tournaments.protocol.rules3.answers.tolerance import Tolerance
from tournaments.protocol.rules3.spec import AnswerForm, Known

_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
_LONGEST_MOMENT = 200
_DECIMALS = re.compile(r"\.(\d{1,30})(?!\d)")
# A workbook holds 15 digits, so its third is not quite 1/3.
_CELL_DIGITS, _CELL_ERROR = 15, Tolerance(Fraction(1, 10**12), percent=True)


def prove(known: Known, said: str, form: AnswerForm, tolerance: str = "") -> bool | None:
    """Return True if the answer is the expected one, False if it is not, and None if unsure."""
    given, expected = (read_answer(text, form, tolerance) for text in (said, known.answer))
    if not (given and expected):
        return None
    shown = read_answer(known.shown or None, form, tolerance)
    if given.equals(expected) or (shown and given.equals(shown)):
        return True
    if max(len(said), len(known.answer)) > _LONGEST_MOMENT:
        return None
    one, two = (notation.bare(text).lower() for text in (said, known.answer))
    if one in _TRUTHS and two in _TRUTHS:
        return _TRUTHS[one] == _TRUTHS[two]
    for compare in moments.compare_dates, moments.compare_times:
        if (is_same := compare(one, two)) is not None:
            return is_same
    if _is_letter(given) and _is_letter(expected) and given.value != expected.value:
        return False
    return _prove_numbers(known, said, tolerance)


def _prove_numbers(known: Known, said: str, tolerance: str) -> bool | None:
    given, exact = (read_answer(text, "number", tolerance) for text in (said, known.answer))
    if not (given and exact and given.contradicts(exact)):
        return None
    if tolerance:
        return False
    places, known_places = _count_places(said), _count_places(known.answer)
    is_full = len(re.sub(r"\D", "", known.answer).lstrip("0")) >= _CELL_DIGITS
    if is_full and known_places and replace(given, tolerance=_CELL_ERROR).equals(exact):
        return True
    if known.shown:
        return places > _count_places(known.shown) and _rounds_to(exact, given, places)
    # Whether 0.33 will do for 1/3 depends on the task, which code cannot read.
    is_rounded = places > 1 and _rounds_to(exact, given, places)
    is_finer = known_places > 1 and _rounds_to(given, exact, known_places)
    return None if is_rounded or is_finer else False


def _rounds_to(exact: Answer, rounded: Answer, places: int) -> bool:
    return replace(rounded, tolerance=Tolerance(Fraction(1, 2 * 10**places))).equals(exact)


def _count_places(text: str) -> int:
    found = _DECIMALS.search(text)
    return len(found[1]) if found else 0


def _is_letter(answer: Answer) -> bool:
    return isinstance(answer.value, str) and bool(re.fullmatch("[a-z]", answer.value))
