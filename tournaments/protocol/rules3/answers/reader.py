"""Reading a short answer, so that it can be compared with another.

Whatever is not understood has to match as text, since a wrong "same" ends a run with a false
Consensus, while a wrong "different" only sends the pair to the judges.

Exports are verified for ever, so this is exact arithmetic on tables of its own. An algebra
library would round, give up after a time, and read more with each version.
"""

from __future__ import annotations

import re
from functools import lru_cache

from tournaments.protocol.rules3.answers import notation, numbers, units
from tournaments.protocol.rules3.answers.answer import Answer
from tournaments.protocol.rules3.spec import AnswerForm

_LONGEST_ANSWER, _LONGEST_NUMBER = 1_000, 200
# In a text answer, "3.10" may be a version, "007" a code, "1/2" a date and "1,5" a list.
_MAY_BE_A_CODE = re.compile(r"(?<![\d.,])0\d|\.\d*0(?!\d)|\d[/eE ][-+]?\d|\d\^|\+|,(?!\d{3}(?!\d))")
_OPTION = r"(?:(?:option|choice|letter|answer) )"
_LETTER = re.compile(rf"{_OPTION}?(?:\(([a-z])\)|([a-z])\)?)|\[([a-l])\]")
# Not "B. Franklin" or "E. coli", whose letters are initials.
_LETTER_AND_WORDS = re.compile(rf"(?:{_OPTION}?\(?([a-l])\)[.:]?|{_OPTION}([a-l])(?:[.:]| -)) (.+)")
_MORE_THAN_ITS_WORDS = re.compile(
    r"^(?:and|or|is|was|to|through|[^\w$€£-])(?![a-z])|(?<![\w'])[a-l]\)|\b(?:and|or) [a-l]\b"
    r"|\b(?:not|wrong|incorrect|option)\b"
)


def read(answer: str, form: AnswerForm) -> Answer | None:
    if len(answer) > _LONGEST_ANSWER:
        text = units.folded(" ".join(answer.split()))
        return Answer(text) if text else None
    return _read(answer, form)


def is_plain_number(answer: str) -> bool:
    """As "twelve" is, and "Three Musketeers" is not."""
    found = read(answer, "number")
    return bool(found and not isinstance(found.value, str) and found.unit == units.NO_UNIT)


@lru_cache(maxsize=4096)  # A run is played afresh after every reply.
def _read(answer: str, form: AnswerForm) -> Answer | None:
    if not (text := notation.bare(answer)).strip(".…"):
        return None
    number = numbers.read(text) if len(text) <= _LONGEST_NUMBER else None
    if number and form == "number":
        return number
    if number and not _MAY_BE_A_CODE.search(text):
        return number.as_text()
    text = units.folded(text)
    return _option(text) or Answer(_close_up(text))


def _close_up(text: str) -> str:
    text = re.sub(r"([(\[{]) | ([)\]}])| ?([+=×·]) ?", r"\1\2\3", text)
    # Between digits a bare comma may be inside a number, unless it is a list's only separator.
    is_list = re.fullmatch(r"[(\[{].*[)\]}]", text) and not re.search(r"\d,\d", text)
    return re.sub(r" ?, ?" if is_list else r"(?<!\d) ?, ?|, (?!\d)", ",", text)


def _option(text: str) -> Answer | None:
    parts = [_LETTER.fullmatch(part) for part in re.split(r",? (?:and|&) |, ?", text)]
    if all(parts):
        letters = ["".join(found.groups("")) for found in parts if found]
        return Answer(", ".join(sorted(letters) if _are_picked(letters) else letters))
    found = _LETTER_AND_WORDS.fullmatch(text)
    if found and not _MORE_THAN_ITS_WORDS.search(found[3]):
        return Answer(found[1] or found[2], name=found[3])
    return None


def _are_picked(letters: list[str]) -> bool:
    """Say whether these are a few of a question's options. All of them would be a ranking."""
    picked = {*letters}
    are_few = len(picked) == len(letters) and picked < {*"abcde"}
    return are_few and picked != {*"abcde"[: len(picked)]}
