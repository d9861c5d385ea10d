"""How plain text shows what a page shows by position or font."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, zip_longest

from judging.readers.documents.symbol_fonts import DRAWN, FIRST_CODE, UNUSED
from rings.errors import BadInput
from tournaments.protocol.replies import clip

MAX_CELLS = 2_000_000
TICKED, UNTICKED = "☒", "☐"
_SCRIPTS = {
    "superscript": ("^", str.maketrans("0123456789+-−–()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾")),
    "subscript": ("_", str.maketrans("0123456789+-−–()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₍₎")),
}
_LETTERS = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_LETTERS[0xAD] = ""  # a soft hyphen
_NUMERALS = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_NUMERALS |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
Styled = tuple[str, str]  # text, and `superscript`, `subscript`, `struck` or nothing
Cell = Sequence[str]  # its lines


def expand_ligatures(text: str) -> str:
    """Spell out ligatures and drop soft hyphens, so that a search finds the word."""
    return text if text.isascii() else text.translate(_LETTERS)


def join_styled(pieces: Iterable[Styled]) -> str:
    """Join pieces and mark neighbours of one style together, since editors cut text at random."""
    groups = groupby((piece for piece in pieces if piece[0]), key=lambda piece: piece[1])
    return "".join(mark_style("".join(text for text, _ in group), style) for style, group in groups)


def mark_style(text: str, style: str, small_digits: bool = True) -> str:
    if not style or not (core := text.strip()):
        return text
    if style == "struck":
        return text.replace(core, f"[struck out: {core}]")
    sign, digits = _SCRIPTS[style]
    if re.fullmatch(r"st|nd|rd|th|[®™©°*†‡]+", core):
        return text
    if re.fullmatch(r"[-−–+()0-9]+", core):
        return text.translate(digits) if small_digits else text.replace(core, sign + core)
    return text.replace(core, f"{sign}({core})")


def find_shifted_look(text: str, half_points: str) -> str:
    """Give the look of digits that are moved up or down, which is another way to set a power.

    A shift of under two points only aligns them.
    """
    if not (re.fullmatch(r"-?\d{1,4}", half_points) and re.fullmatch(r"[-−–+0-9]+", text.strip())):
        return ""
    shift = int(half_points)
    return "" if abs(shift) < 4 else "superscript" if shift > 0 else "subscript"


def shows_address(words: str, address: str) -> bool:
    return address.removeprefix("mailto:").rstrip("/") in words


def write_link(words: str, address: str) -> list[str]:
    """Give the line that follows a paragraph with a link, unless its words are its address."""
    words = " ".join(words.split())
    if not address or shows_address(words, address):
        return []
    return [f"[Link on “{clip(words, 80)}”] {address}" if words else f"[Link] {address}"]


def mark_power(text: str) -> str:
    """Mark a superscript in a cell with ^, as ¹ would become part of a title's or label's word."""
    return mark_style(text, "superscript", small_digits=False)


def translate_symbol(font: str, character: str) -> str:
    """Give what a character draws in a font such as Symbol, whose m is µ."""
    code, drawn = ord(character), DRAWN.get(font, "")
    at = (code - 0xF000 if 0xF000 < code <= 0xF0FF else code) - FIRST_CODE
    return drawn[at] if 0 <= at < len(drawn) and drawn[at] != UNUSED else character


def write_counter(number: int, style: str) -> str:
    """Write a list's number in the style of `1`, `a`, `A`, `i` or `I`."""
    if style == "1" or not 0 < number < 4000:
        return str(number)
    text = ""
    if style in "aA":
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    else:
        for numeral, value in _NUMERALS.items():
            times, number = divmod(number, value)
            text += numeral * times
    return text.upper() if style.isupper() else text


class Grid:
    """This writes a table's rows as lines, and limits the cells of one document."""

    def __init__(self) -> None:
        self._cells = 0

    def row(self, cells: Sequence[Cell]) -> Iterator[str]:
        # A merged cell is repeated, so a small file could else fill the memory.
        self._cells += len(cells) + sum(len(line) for cell in cells for line in cell) // 50
        if self._cells > MAX_CELLS:
            raise BadInput(f"Its tables have over {MAX_CELLS:,} cells.")
        filled = [[" ".join(line.split()) for line in cell if line.strip()] for cell in cells]
        if len(filled) == 1:  # A frame round text, and no table.
            yield from filled[0]
            return
        # The rows of a table inside a cell stay rows.
        parts = [c if any(" | " in line for line in c) else [" / ".join(c)] for c in filled]
        for line in zip_longest(*parts, fillvalue=""):
            if any(line):
                yield " | ".join(line).strip()
