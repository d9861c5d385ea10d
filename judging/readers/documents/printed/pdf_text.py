"""A PDF page's characters, joined into spans, for each direction in which its text runs."""

from __future__ import annotations

import ctypes
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from judging.readers.documents import notation
from judging.readers.documents.printed.spans import GAP, Span

SLANTED = 4  # The other directions are quarter turns.
UNKNOWN = "\ufffd"
_SYMBOL_FONT = re.compile(rb"(?:\w{6}\+)?(Symbol|Wingdings|Webdings)(?:MT|-Regular)?")
Box = tuple[float, float, float, float]


class _Glyph(NamedTuple):
    text: str  # with a space before it, if there is one
    left: float
    top: float
    right: float
    bottom: float
    baseline: float


def turn_upright(box: Box, turns: int) -> Box:
    """Turn the PDF's left, bottom, right and top into the reader's left, top, right and bottom."""
    left, bottom, right, top = box
    if turns == 1:
        return bottom, left, top, right
    if turns == 2:
        return -right, bottom, -left, top
    if turns == 3:
        return -top, -right, -bottom, -left
    return left, -top, right, -bottom


def read_spans(page: Any, rules: list[Box]) -> dict[int, list[Span]]:
    """Read a page's text, by direction. `rules` are its thin lines, which may strike text out."""
    chains: dict[int, list[list[_Glyph]]] = defaultdict(list)
    with closing(page.get_textpage()) as text:
        for turns, glyph in _read_glyphs(text.raw, page.get_bbox()):
            found = chains[turns]
            if found and (turns == SLANTED or _follows(found[-1][-1], glyph)):
                found[-1].append(glyph)
            else:
                found.append([glyph])
    joined = {}
    for turns, found in chains.items():
        turned = (turn_upright(rule, turns) for rule in rules)
        strokes = sorted(((top + bottom) / 2, left, right) for left, top, right, bottom in turned)
        joined[turns] = [_make_span(chain, strokes, turns == SLANTED) for chain in found]
    return joined


def _read_glyphs(text: Any, visible: Box) -> Iterator[tuple[int, _Glyph]]:
    box, matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
    x, y = ctypes.c_double(), ctypes.c_double()
    west, south, east, north = visible
    space, level, turns, baseline, font = "", (0.0, 0.0), 0, 0.0, ""
    for n in range(pdfium.FPDFText_CountChars(text)):
        code = pdfium.FPDFText_GetUnicode(text, n)
        if code in (9, 10, 13, 32, 0xA0):
            space = space if code in (10, 13) else " "
            continue
        pdfium.FPDFText_GetLooseCharBox(text, n, box)
        left, bottom, right, top = edges = box.left, box.bottom, box.right, box.top
        if right < west or left > east or top < south or bottom > north:
            continue
        if (bottom, top) != level:  # Most characters are level with the last, and calls are slow.
            level = bottom, top
            pdfium.FPDFText_GetMatrix(text, n, matrix)
            pdfium.FPDFText_GetCharOrigin(text, n, x, y)
            turns, font = _find_direction(matrix.a, matrix.b), _find_symbol_font(text, n)
            baseline = turn_upright((x.value, y.value, x.value, y.value), turns)[1]
        character = (
            chr(code) if 32 < code < 127 and not font else _read_character(text, n, code, font)
        )
        yield turns, _Glyph(space + character, *turn_upright(edges, turns), baseline)
        space = ""


def _find_direction(across: float, up: float) -> int:
    if abs(up) <= 0.2 * abs(across):
        return 0 if across >= 0 else 2
    if abs(across) <= 0.2 * abs(up):
        return 1 if up > 0 else 3
    return SLANTED


def _find_symbol_font(text: Any, n: int) -> str:
    name = ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetFontInfo(text, n, name, len(name), None)
    found = _SYMBOL_FONT.fullmatch(name.value)
    return found[1].decode() if found else ""


def _read_character(text: Any, n: int, code: int, font: str) -> str:
    if pdfium.FPDFText_IsHyphen(text, n) == 1:
        return "-"
    # Some programs name Symbol's µ as the m whose place it has.
    if font and (0xF000 < code <= 0xF0FF or (code < 127 and chr(code).isalpha())):
        code = ord(notation.translate_symbol(font, chr(code)))
    unnamed = code < 32 or 0x7F <= code < 0xA0 or 0xE000 <= code <= 0xF8FF or code > 0x10FFFF
    return UNKNOWN if unnamed else chr(code)


def _follows(last: _Glyph, glyph: _Glyph) -> bool:
    if glyph.top == last.top and abs(glyph.left - last.right) < 1:
        return True
    heights = last.bottom - last.top, glyph.bottom - glyph.top
    if min(last.bottom, glyph.bottom) - max(last.top, glyph.top) < 0.35 * min(heights):
        return False
    # Either way, since some scripts run from right to left. In typewriter text a space is wide.
    gap = max(glyph.left - last.right, last.left - glyph.right)
    width = min(last.right - last.left, glyph.right - glyph.left)
    return gap <= max(GAP * min(heights), min(1.1 * width, min(heights)))


def _make_span(
    chain: list[_Glyph], strokes: list[tuple[float, float, float]], slanted: bool
) -> Span:
    usual = Counter(glyph.baseline for glyph in chain).most_common(1)[0][0]
    main = next(glyph for glyph in chain if glyph.baseline == usual)
    if len(chain) < 9:  # In 10⁻¹², the power has more characters than its base.
        main = max(chain, key=lambda glyph: (round(glyph.bottom - glyph.top), glyph.baseline))
    left, right = min(g.left for g in chain), max(g.right for g in chain)
    height = main.bottom - main.top
    low, high = (bisect_left(strokes, (main.baseline - part * height,)) for part in (0.45, 0.12))
    # A line that runs on beyond the text belongs to a chart or a table.
    struck = [
        (a, b) for _, a, b in strokes[low:high][:50] if left - height < a < b < right + height
    ]

    def look(glyph: _Glyph) -> str:
        if struck and any(a <= (glyph.left + glyph.right) / 2 <= b for a, b in struck):
            return "struck"
        if slanted or glyph.baseline == main.baseline or height <= 0:
            return ""
        rise, size = (main.baseline - glyph.baseline) / height, (glyph.bottom - glyph.top) / height
        if (rise > 0.12 and size < 0.93) or (rise > 0.22 and size < 1.05):
            return "superscript"
        return (
            "subscript" if (rise < -0.06 and size < 0.93) or (rise < -0.15 and size < 1.05) else ""
        )

    text = notation.join_styled((glyph.text, look(glyph)) for glyph in chain).strip()
    # PDFium gives a character beyond the first 65,536 as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return Span(text or UNKNOWN, left, main.top, right, main.bottom)
