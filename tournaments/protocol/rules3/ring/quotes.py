"""Finding a quote in a draft, as a reader would: spacing, case and Markdown's emphasis aside."""

from __future__ import annotations

import re

_WORD = re.compile(r"[^\s*`]+")
_PLAIN = str.maketrans("‘’“”", "''\"\"")


class Quotable:
    def __init__(self, text: str) -> None:
        self.text = text
        self.places = [n for word in _WORD.finditer(text) for n in range(*word.span())]
        self.squeezed = _squeezed(text)

    def find(self, quote: str) -> str | None:
        """The draft's own words, so that what is shown as a quote always is one."""
        sought = _squeezed(quote)
        if not any(sign.isalnum() for sign in sought):
            return None
        at = self.squeezed.find(sought)
        while at >= 0:
            start, end = self.places[at], self.places[at + len(sought) - 1] + 1
            if not (self._splits_a_word(start) or self._splits_a_word(end)):
                return self.text[start:end]
            at = self.squeezed.find(sought, at + len(sought))
        return None

    def _splits_a_word(self, place: int) -> bool:
        """So that “safe” is no quote from “unsafe”. Scripts without spaces have no such edges."""
        pair = self.text[place - 1 : place + 1] if place else ""
        return len(pair) == 2 and all(s.isdigit() or s.lower() != s.upper() for s in pair)


def same_words(one: str, other: str) -> bool:
    return _squeezed(one).rstrip(".") == _squeezed(other).rstrip(".")


def _squeezed(text: str) -> str:
    """One sign for each sign that is kept, so that places carry over."""
    return "".join(sign.lower()[0] for sign in "".join(_WORD.findall(text)).translate(_PLAIN))
