"""Finding a quote as a reader would: whatever its typography, in whole words and numbers.

The map of drafts rests on this, so a change to what is found is a change to the rules.
"""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

_LONGEST_NUMBER, _CONTEXT = 60, 1_000  # characters
# Not NFKC, which would make 10⁶ equal to 106.
_PLAIN = {
    **{"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"},
    **{"ĳ": "ij", "Ĳ": "IJ", "œ": "oe", "Œ": "OE", "…": "...", "µ": "μ", "\u2009": "\u202f"},
    **dict.fromkeys("‘’‚‛ʼ′‹›", "'"),
    **dict.fromkeys("“”„‟″«»", '"'),
    **dict.fromkeys("‐‑‒–—―−", "-"),
    **dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", ""),
}
_TYPOGRAPHY = re.compile(f"[{''.join(_PLAIN)}]")
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_POWER = re.compile(r"([⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+)(?=(\d?))")
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # scripts that put no space between words
_TOKEN = re.compile(rf"(\s*)(-?\.?\d+(?:[.,]\d+)*|[^\W\d_{_UNSPACED}]+|\S)")
_BROKEN_WORD = re.compile(r"(?<=[^\W\d_])-[^\S\n]*\n[^\S\n]*([^\W\d_]\S*)")
_NUMBER = re.compile(
    r"(?<=:\d\d[.,])\d+|(?<=\d:)\d\d(?!\d)"  # A time is true without its fraction of a second.
    r"|(?:(?<![\w)\]-])-[$€£]?)?(?:(?<![\w.])\.)?\d+"
    r"(?:[.,']\d+|[\u00a0\u202f]\d{3}(?!\d))*(?:[eE][-+]?\d+|\^-?\d+|[¼-¾⅐-⅞])?"
    r"(?:\s(?:thousand|[mb]illion|trillion)\b|(?:k|bn)\b)?"
)
_WITH_COMMAS = re.compile(r"\D*(?:\d{1,3}(?:,\d\d)*(?:,\d{3})+(?:\.\d+)?|[\d.]+,\d+)(?![\d,.])")
_ELLIPSIS = re.compile(r"\[?\.{3,}\]?")


class Place(NamedTuple):
    line: int  # counted from 0
    column: int
    words: str  # the text's own, so that what is shown as a quote always is one


def plain(text: str) -> str:
    """Take the typography out of a text. Every line stays a line."""
    if text.isascii():
        return text
    # At the end of a line, a soft hyphen shows.
    text = re.sub(r"\u00ad(?=\s)", "-", unicodedata.normalize("NFC", text))
    text = _TYPOGRAPHY.sub(lambda sign: _PLAIN[sign[0]], text)
    return _POWER.sub(lambda power: f"^{power[1].translate(_RAISED)}{power[2] and ' '}", text)


def same_words(one: str, other: str) -> bool:
    first, second = ("".join(_plain_prose(text).split()).rstrip(".") for text in (one, other))
    return first == second


class Quotable:
    """A text in which to look for quotes.

    In `prose`, letter case and Markdown's emphasis make no difference. In `csv`, a comma outside
    quotation marks ends a number.
    """

    def __init__(self, text: str, *, prose: bool = False, csv: bool = False) -> None:
        self._text, self._csv = text, csv
        self._fold = _plain_prose if prose else plain
        self._folded = self._fold(text)

    def find(self, quote: str) -> str | None:
        """Give the text's own words for a quote, if it is one."""
        return next((place.words for place in self.places(quote)), None)

    def places(self, quote: str) -> Iterator[Place]:
        """Yield a quote's first place on each line. An ellipsis may skip words within a line."""
        sought = self._fold(quote).strip()
        if not any(sign.isalnum() for sign in sought):
            return
        ways = [[sought]]
        if _ELLIPSIS.search(sought):
            ways.append([part.strip() for part in _ELLIPSIS.split(sought) if part.strip()])
        seen = set()
        for parts in ways:
            for text in _readings(self._folded):
                for start, end in self._spans(text, parts, broken_off=sought.endswith("...")):
                    if (place := self._place(text, start, end)).line not in seen:
                        seen.add(place.line)
                        yield place

    def _spans(
        self, text: str, parts: Sequence[str], broken_off: bool
    ) -> Iterator[tuple[int, int]]:
        patterns = [re.compile(_pattern(part)) for part in parts]

        def search(number: int, start: int) -> re.Match[str] | None:
            """Find the first part anywhere from here on, and a later one only on this line."""
            stop = _end_of_line(text, start) if number else len(text)
            while found := patterns[number].search(text, start, stop):
                may_split = broken_off and number == len(parts) - 1
                edges = (found.start(),) if may_split else found.span()
                if not any(_splits_a_word(text, edge) for edge in edges) and not any(
                    _cuts_a_number(text, edge, self._csv) for edge in found.span()
                ):
                    return found
                start = found.start() + 1
            return None

        start = 0
        while first := search(0, start):
            last: re.Match[str] | None = first
            for number in range(1, len(parts)):
                last = last and search(number, last.end())
            if last:
                yield first.start(), last.end()
            start = _end_of_line(text, first.start()) + 1

    @cached_property
    def _lines(self) -> list[str]:
        return self._text.split("\n")

    def _place(self, text: str, start: int, end: int) -> Place:
        first = text.count("\n", 0, start)
        lines = self._lines[first : first + text.count("\n", start, end) + 1]
        if text is not self._folded:  # A mended word has left its place, so whole lines are given.
            return Place(first, 0, "\n".join(self._lines[first : first + max(2, len(lines))]))

        def folded_length(line: str, count: int) -> int:
            return len(self._fold(line[:count]))

        head, tail = lines[0], lines[-1]
        start, end = (edge - text.rfind("\n", 0, edge) - 1 for edge in (start, end))
        start = bisect_right(range(len(head)), start, key=lambda n: folded_length(head, n)) - 1
        end = bisect_left(range(len(tail)), end, key=lambda n: folded_length(tail, n))
        while end < len(tail) and unicodedata.combining(tail[end]):
            end += 1
        return Place(first, start, "\n".join([*lines[:-1], tail[:end]])[start:])


def _plain_prose(text: str) -> str:
    return plain(text).lower().replace("*", "").replace("`", "")


def _end_of_line(text: str, place: int) -> int:
    end = text.find("\n", place)
    return len(text) if end < 0 else end


def _splits_a_word(text: str, edge: int) -> bool:
    """Tell “safe” from “unsafe”. A script without capitals may have no spaces to go by."""
    pair = text[edge - 1 : edge + 1] if edge else ""
    after_escape = text[max(0, edge - 2) : edge] in ("\\n", "\\t")
    return len(pair) == 2 and not after_escape and all(s.lower() != s.upper() for s in pair)


def _pattern(quote: str) -> str:
    """Spaces count between words and within numbers. Beside a sign, they may come and go."""
    pattern, last = "", ""
    for gap, token in _TOKEN.findall(quote):
        words = last.isalpha() and token.isalpha() and not re.search(f"[{_UNSPACED}]", last + token)
        in_number = token[-1].isdigit() and (last[-1:].isdigit() or last in (".", ",", "-"))
        if words or in_number:
            if gap:
                pattern += r"\s+"
        elif last:
            pattern += r"\s*"
        pattern, last = pattern + re.escape(token), token
    return pattern


def _readings(text: str) -> Iterator[str]:
    """A hyphen at the end of a line may only break a word."""
    yield text
    if "-\n" in text or "- \n" in text:
        yield _BROKEN_WORD.sub("\\1\n", text)


def _cuts_a_number(text: str, edge: int, csv: bool) -> bool:
    """As "12" would in 120, 12.5, 12,000, -12, 12⁶ or 12 million."""
    if edge and text[edge - 1 : edge].isdigit() and text[edge : edge + 1].isdigit():
        return True
    start = max(0, edge - _LONGEST_NUMBER)
    for number in _NUMBER.finditer(text, start, edge + _LONGEST_NUMBER):
        if number.start() < edge < number.end():
            at_comma = "," in text[edge - 1 : edge + 1]
            return not (at_comma and _is_a_list(text, number, csv))
    return False


def _is_a_list(text: str, number: re.Match[str], csv: bool) -> bool:
    """Whether its commas separate cells, as in "A,12,500"."""
    start, end = number.span()
    before = text[max(0, start - _CONTEXT) : start].rpartition("\n")[2]
    after = text[end : end + _CONTEXT].partition("\n")[0]
    if before.endswith(",") or re.match(r",\S|[-:/]\d\d[-:/]", after):
        return True
    if not _WITH_COMMAS.match(number[0]):
        return True
    by_commas = csv and not re.search("[;|\t]", before + after)
    return by_commas and before.count('"') % 2 == 0
