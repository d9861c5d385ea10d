"""Finding a quote in a file as a reader would: whatever its typography, and in whole numbers."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

from tournaments.files import attachments
from tournaments.files.attachments import File
from tournaments.text.colour_codes import without_colour

_NEARBY = 100  # lines, which is also the most that a quote can be sure to span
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


def plain(text: str) -> str:
    """Without colour codes and typography. Every line stays a line."""
    text = without_colour(text)
    if text.isascii():
        return text
    # At the end of a line, a soft hyphen shows.
    text = re.sub(r"\u00ad(?=\s)", "-", unicodedata.normalize("NFC", text))
    text = _TYPOGRAPHY.sub(lambda sign: _PLAIN[sign[0]], text)
    return _POWER.sub(lambda power: f"^{power[1].translate(_RAISED)}{power[2] and ' '}", text)


class Quote:
    def __init__(self, words: str) -> None:
        self._pattern = re.compile(_pattern(plain(words).strip()) or "(?!)")

    def is_in(self, text: str) -> bool:
        return self._line_among(text.split("\n"), 1, csv=False) is not None

    def line_in(self, file: File, claimed: int | None) -> int | None:
        """The nearest from the claimed line on, or else the first."""
        csv = bool(file["tables"]) and ".csv" in file["name"].lower()
        if claimed:
            near = [text for _, text in islice(attachments.lines(file, claimed), _NEARBY)]
            if line := self._line_among(near, claimed, csv):
                return line
        before: list[str] = []
        for first, lines in attachments.pieces(file):
            if line := self._line_among(before + lines, first - len(before), csv):
                return line
            before = lines[-_NEARBY:]
        return None

    def _line_among(self, lines: list[str], first: int, csv: bool) -> int | None:
        for text in _readings(plain("\n".join(lines))):
            place = 0
            while found := self._pattern.search(text, place):
                if not any(_cuts_a_number(text, edge, csv) for edge in found.span()):
                    return first + text.count("\n", 0, found.start())
                place = found.start() + 1
        return None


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
