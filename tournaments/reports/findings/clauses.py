"""From a quote in the lines that were read in a Word file, back to its place in the file's XML.

The reader adds to the text: clause numbers, marks for notes, bars between cells. So both sides are
compared by their letters and digits alone, and a quote may lose words at either end.
"""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from docx.oxml.ns import qn

# What the reader leaves out of the main text. Word allows no comment in a text box.
_SHOWN = (
    ".//w:t[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:txbxContent"
    " or ancestor::w:rt or ancestor::w:tr[w:trPr/w:del])]"
)
_MARGIN = re.compile(r"\[(?:Header|Footer)\] ")
_ASIDE = re.compile(r"\[(?:Footnote|Endnote|Comment|Text box)\b")
_NOTATION = re.compile(r"\[(?:Footnote|Endnote) [^\]\s]+\]|\[struck out:")
_MOST_DROPPED = 4  # words, from either end of a quote
_CONTEXT = 400  # letters on either side, by which equal clauses are told apart


class Edge(NamedTuple):
    """A place between two characters of a `w:t` element."""

    order: int  # of that element in the document
    offset: int
    node: Any


class Clauses:
    def __init__(self, body: Any, lines: Sequence[str]) -> None:
        self._nodes, self._lines = body.xpath(_SHOWN), lines
        own = [_keep_letters(node.text or "") for node in self._nodes]
        self._text, self._starts = "".join(own), [0, *accumulate(map(len, own))]
        read = ["" if _is_apart(line) else _keep_letters(_NOTATION.sub("", line)) for line in lines]
        self._read, self._line_starts = "".join(read), [0, *accumulate(map(len, read))]

    def find(self, quote: str, line: int) -> tuple[Edge, Edge] | None:
        """Gives a quote's two ends, or else those of its line, or nothing if that is unsure."""
        at = line - 1
        if not 0 <= at < len(self._lines) or _MARGIN.match(self._lines[at]):
            return None
        # A note follows the paragraph that it belongs to.
        while at and _is_apart(self._lines[at]):
            at, quote = at - 1, ""
        # A merged cell is read again in each row, so a row as it was read may be nowhere.
        tries = quote, self._lines[at], *reversed(quote.split(" | ")[1:])
        for words in (words for each in tries for words in _shorten(each)):
            if (start := self._find_letters(words, at)) is not None:
                last = start + len(words) - 1
                return self._find_edge(start, after=False), self._find_edge(last, after=True)
        return None

    def repeats(self, quote: str) -> bool:
        return self._text.count(_keep_letters(quote)) > 1

    def _find_letters(self, letters: str, line: int) -> int | None:
        cited = self._read.find(letters, self._line_starts[line])
        if not self._line_starts[line] <= cited < self._line_starts[line + 1]:
            return None
        read, own = (_list_starts(text, letters) for text in (self._read, self._text))
        if len(read) == len(own):
            return own[read.index(cited)]
        fits = {start: self._measure_fit(start, cited, len(letters)) for start in own}
        most = max(fits.values(), default=0)
        best = [start for start, fit in fits.items() if fit == most]
        return best[0] if len(best) == 1 and most else None

    def _measure_fit(self, start: int, cited: int, length: int) -> int:
        """Counts the letters round a place in the file that are also round the cited one."""
        sides = (self._text, start), (self._read, cited)
        before = [text[max(0, at - _CONTEXT) : at][::-1] for text, at in sides]
        after = [text[at + length : at + length + _CONTEXT] for text, at in sides]
        # Only what was read has the numbers of the clauses.
        return sum(_count_alike(*(re.sub(r"\d", "", t) for t in pair)) for pair in (before, after))

    def _find_edge(self, letter: int, after: bool) -> Edge:
        order = bisect_right(self._starts, letter) - 1
        node = self._nodes[order]
        counted = [*accumulate(len(_keep_letters(sign)) for sign in node.text)]
        return Edge(order, bisect_right(counted, letter - self._starts[order]) + after, node)


def find_paragraph_child(node: Any) -> Any:
    """Gives the run, link or tracked insertion that holds this element within its paragraph."""
    while node.getparent().tag != qn("w:p") and node.getparent().getparent() is not None:
        node = node.getparent()
    return node


def _count_alike(one: str, other: str) -> int:
    differences = (n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


def _is_apart(line: str) -> bool:
    return bool(_MARGIN.match(line) or _ASIDE.match(line))


def _keep_letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _shorten(quote: str) -> Iterator[str]:
    """Yields a quote's letters, and then ever fewer of them, down to half."""
    words = [*filter(None, map(_keep_letters, _NOTATION.sub("", quote).split()))]
    ends = range(min(_MOST_DROPPED + 1, len(words)))
    parts = ("".join(words[first : len(words) - last]) for first in ends for last in ends)
    whole = sum(map(len, words))
    yield from sorted((part for part in parts if 2 * len(part) >= whole), key=len, reverse=True)


def _list_starts(text: str, letters: str) -> list[int]:
    starts, at = [], -1
    while (at := text.find(letters, at + 1)) >= 0:
        starts.append(at)
    return starts
