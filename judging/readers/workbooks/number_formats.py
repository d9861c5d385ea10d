"""A number, as a spreadsheet's format shows it. Each format is parsed once."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from judging.readers.sheets import cells
from judging.readers.workbooks import dates

_TOKEN = re.compile(r'"[^"]*"?|[\\_*].|\[[^\]]*\]|general|e[-+]|am/pm|a/p|.', re.I | re.S)
_CONDITION = re.compile(r"\[(<>|[<>]=?|=) *(-?\d+(?:\.\d+)?)\]")
_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_DIGITS = ("0", "#", "?")
_EXACT = Context(prec=1000, rounding=ROUND_HALF_UP)
_LONGEST = 255
# The formats that a file names by their number alone. Only the kind of a date's format matters.
BUILT_IN = {
    **{1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00"},
    **{12: "# ?/?", 13: "# ??/??", 17: "mmm-yy", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0"},
    **dict.fromkeys((5, 6, 37, 38, 41, 42), "#,##0;(#,##0)"),
    **dict.fromkeys((7, 8, 39, 40, 43, 44), "#,##0.00;(#,##0.00)"),
    **dict.fromkeys((14, 15, 16, 22, *range(27, 32), 34, 35, 36, *range(50, 59)), "yyyy-mm-dd"),
    **dict.fromkeys((18, 20, 32), "h:mm"),
    **dict.fromkeys((19, 21, 33), "h:mm:ss"),
    48: "0.0E+00",
}


class _Token(NamedTuple):
    text: str
    literal: bool


def make_cell(value: float, code: str, from_1904: bool = False) -> str:
    """Make a number's cell, which is empty if the format hides the number."""
    sections = _parse_sections(code)
    section, signed = _choose(sections, value)
    if sections[0].moment and (moment := dates.make_cell(value, sections[0].moment, from_1904)):
        return moment
    if section.moment:
        section = _parse_sections("General")[0]
    exact = f"{value * 100 if section.percent else value + 0.0:.15g}"
    if "inf" in exact or "nan" in exact:
        return "#NUM!"
    text, rounded = section.show(exact.lstrip("-"))
    # Red ink alone would not reach the reader.
    if value < 0 and text and (signed or not section.has_sign) and section.pattern:
        text = f"-{text}"
    if section.is_code or (not section.pattern and (value or not sections[0].pattern)):
        return text
    role = cells.ROUNDED if rounded else ""
    unit = (section if signed else sections[0]).unit
    return cells.make_figure(text, cells.NUMBER, exact, unit, role)


def _choose(sections: tuple[_Section, ...], value: float) -> tuple[_Section, bool]:
    """Choose the section for a value, and say whether it leaves the minus sign to us."""
    if sections[0].condition or (len(sections) > 1 and sections[1].condition):
        for section in sections:
            if not section.condition or section.condition[0](value, section.condition[1]):
                return section, not section.has_sign
        return _parse_sections("General")[0], True
    if value < 0 and len(sections) > 1:
        return sections[1], sections[1].percent != sections[0].percent and not sections[1].has_sign
    if value == 0 and len(sections) > 2:
        return sections[2], False
    return sections[0], True


@lru_cache(maxsize=1024)
def _parse_sections(code: str) -> tuple[_Section, ...]:
    parts: list[list[str]] = [[]]
    for token in _TOKEN.findall(code if 0 < len(code) <= _LONGEST else "General"):
        if token == ";":
            parts.append([])
        else:
            parts[-1].append(token)
    numeric = [part for part in parts[:3] if "@" not in part]
    return tuple(map(_Section, numeric or [["General"]]))


def _parse_token(text: str) -> _Token:
    if text[0] == '"':
        return _Token(text.strip('"'), True)
    if text[0] in "\\_*" and len(text) > 1:
        return _Token({"\\": text[1], "_": " ", "*": ""}[text[0]], True)
    if text.startswith("[$"):  # A currency, or a language, or both.
        return _Token(text[2:-1].partition("-")[0], True)
    if text[0] == "[" and not re.fullmatch(r"\[(?:h+|m+|s+)\]", text, re.I):
        return _Token("", True)
    return _Token(text, False)


class _Section:
    def __init__(self, written: list[str]) -> None:
        found = next(filter(None, map(_CONDITION.fullmatch, written)), None)
        self.condition = (_COMPARISONS[found[1]], float(found[2])) if found else None
        tokens = list(map(_parse_token, written))
        codes = "".join(text.lower() for text, literal in tokens if not literal)
        is_moment = re.search("[ymdhs]", codes) and not re.search(
            "[0#?]|general", re.sub(r"(?<=[s\]])[.,]0+", "", codes)
        )
        self.moment = codes if is_moment else ""
        self.percent = "%" in codes
        places = [
            n
            for n, (text, literal) in enumerate(tokens)
            if not literal and (text in _DIGITS or text.lower() == "general")
        ]
        start, end = (places[0], places[-1] + 1) if places else (len(tokens), len(tokens))
        if places and start and tokens[start - 1] == (".", False):
            start -= 1
        self._thousands = 0
        while places and end < len(tokens) and not tokens[end].literal:
            if tokens[end].text not in ",./0123456789":
                break
            self._thousands += tokens[end].text == ","
            end += 1
        self._body = tokens[start:end]
        self.pattern = "".join(text.lower() for text, literal in self._body if not literal)
        self._before = "".join(text for text, _ in tokens[:start])
        self._after = "".join(text for text, _ in tokens[end:])
        self.has_sign = bool(re.search("[-−(▲△▼]|CR", self._before + self._after))
        self.unit = " ".join(re.sub(r"[-+()]", " ", f"{self._before} {self._after}").split())
        if self._thousands:  # The table holds the whole number, and not its thousands.
            self.unit = "".join(re.findall("[$€£¥₹]", self.unit))
        whole, _, decimals = self.pattern.rstrip(",").partition("e")[0].partition(".")
        self._places, self._kept = sum(map(decimals.count, _DIGITS)), decimals.count("0")
        self._step = Decimal(1).scaleb(-self._places)
        self._width, self._grouped = whole.count("0"), "," in whole
        spaced = [text for text, _ in self._body if text not in ("", ",", *_DIGITS)]
        plain = not re.search("[./e]", self.pattern)
        # Spaces in threes are thousands, as in much of Europe.
        in_threes = set(spaced) <= {" ", "\xa0", "'"} and "0" not in self.pattern[:-1]
        self._laid_out = plain and bool(spaced)
        patterned = (self._laid_out and not in_threes) or self._width > 1
        self.is_code = plain and patterned and not self._grouped and not self.percent

    def show(self, exact: str) -> tuple[str, bool]:
        """Show a number without its sign, and say whether any of it is lost."""
        if exact == "0" and set(self.pattern) == {"?"}:  # Accountants show a dash alone.
            digits, rounded = "", False
        elif not self.pattern or self.pattern == "general":
            digits, rounded = exact if self.pattern else "", False
        elif "/" in self.pattern:
            digits, rounded = self._write_fraction(Fraction(exact))
        elif "e" in self.pattern:
            digits = f"{float(exact):.{self._places}E}"
            rounded = float(digits) != float(exact)
        else:
            digits, rounded = self._write_decimal(Decimal(exact))
        return " ".join(f"{self._before}{digits}{self._after}".split()), rounded

    def _write_decimal(self, number: Decimal) -> tuple[str, bool]:
        if self._thousands:
            number = number.scaleb(-3 * self._thousands)
        near = _EXACT.quantize(number, self._step)
        whole, _, decimals = format(near, ",f" if self._grouped else "f").partition(".")
        whole = whole.zfill(self._width)
        if self._laid_out:
            whole = self._lay_out(whole)
        if self._kept < self._places:
            decimals = decimals.rstrip("0").ljust(self._kept, "0")
        return f"{whole}.{decimals}" if decimals else whole, near != number

    def _lay_out(self, digits: str) -> str:
        """Put digits into a pattern such as 000-00-0000, from the right."""
        rest, text = digits.replace(",", ""), ""
        for is_digit, run in groupby(
            reversed(self._body), key=lambda token: not token.literal and token.text in _DIGITS
        ):
            tokens = [token.text for token in run][::-1]
            if is_digit:
                rest, text = rest[: -len(tokens)], rest[-len(tokens) :] + text
            elif rest:
                text = "".join(tokens) + text
        return rest + text

    def _write_fraction(self, number: Fraction) -> tuple[str, bool]:
        below = self.pattern.partition("/")[2][:6]
        if below.isdigit() and int(below):
            parts, denominator = round(number * int(below)), int(below)
        else:
            near = number.limit_denominator(max(1, 10 ** len(below) - 1))
            parts, denominator = near.as_integer_ratio()
        rounded = abs(Fraction(parts, denominator) - number) > 1e-12
        mixed = any(text == " " for text, _ in self._body)
        whole, parts = divmod(parts, denominator) if mixed else (0, parts)
        if not parts:
            return str(whole), rounded
        return f"{whole or ''} {parts}/{denominator}".strip(), rounded
