"""Numbers, lists and answers as people write them."""

from __future__ import annotations

import re
from collections.abc import Iterable

from tournaments.protocol.rules3.answers import read_answer
from tournaments.reports.sentences import gist
from tournaments.reports.shape import Written
from tournaments.text.markup import plain

_NUMBERS = "none one two three four five six seven eight nine ten eleven twelve"
# Fewer digits may be a year, and a leading zero makes a code.
_LONG_NUMBER = re.compile(r"(?<![\d.,/^])[1-9]\d{4,29}(?![\d,/])")
_MONEY = re.compile(r"([$€£¥₹]) ?\d[\d,]{0,40}(?:\.\d{1,9})?(?: ?(?:[mb]illion|bn|[MBKk])\b)?")
_SENTENCE_END = re.compile(r"[.!?][*_]*(?= )|$(?!\n[-=]+$)", re.MULTILINE)
_MORE_THAN_WORDS = re.compile(r"[`\\[]|\$.*\$|^\d+\.$")


def spell(number: int) -> str:
    words = _NUMBERS.split()
    return words[number] if number < len(words) else str(number)


def spell_with(number: int, one: str, more: str) -> str:
    return f"{spell(number)} {one if number == 1 else more}"


def join_names(names: Iterable[str]) -> str:
    *first, last = [*names] or [""]
    return f"{', '.join(first)} and {last}" if first else last


def start_sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def end_sentence(text: str) -> str:
    return text if text.rstrip("”’\"')").endswith((*".!?…。",)) else f"{text}."


def flatten(text: str) -> str:
    """Makes one line of a neuron's words, without Markdown's marks."""
    return " ".join(filter(None, map(plain, text.splitlines()))) or text.strip()


def below_headline(text: str, headline: str | None) -> str:
    """Drops an opening that says only what the headline above it has just said."""
    said, text = _bare(headline or ""), text.lstrip("\n")
    end = _SENTENCE_END.search(text, len(said))
    if not (said and end):
        return text
    opening, rest = text[: end.end()], text[end.end() :]
    # A headline sets no formula, code or link, and "1." may open a list.
    if _MORE_THAN_WORDS.search(opening) or _bare(opening) != said:
        return text
    return rest.lstrip(" ").lstrip("\n")


def _bare(line: str) -> str:
    return plain(line).rstrip(".").lower()


def write_answer(solution: Written, form: str) -> str:
    """Gives a solution's short answer, or nothing if it has none."""
    answer = flatten(solution.answer or "")
    return write_number(answer, solution.text) if form == "number" else answer


def name_solution(solution: Written, form: str) -> str:
    return write_answer(solution, form) if form == "number" and solution.answer else gist(solution)


def write_number(answer: str, text: str = "") -> str:
    """Groups a long number's digits, and gives a bare one the currency that `text` gives it."""
    grouped = _LONG_NUMBER.sub(lambda found: f"{int(found[0]):,}", answer)
    if not re.fullmatch(r"\d{2,3}(,\d{3})+(\.\d+)?|\d(,\d{3}){2,}(\.\d+)?", grouped):
        return grouped
    bare = read_answer(answer, "number")
    amounts = {found[0]: found[1] for found in _MONEY.finditer(text)}
    signs = {
        sign
        for amount, sign in amounts.items()
        if bare and (read := read_answer(amount, "number")) and read.value == bare.value
    }
    return signs.pop() + grouped if len(signs) == 1 else grouped
