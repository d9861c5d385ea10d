"""Markdown's marks: escaped so that text stays text in a report, or taken off for a headline."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from rings.text import printable

_OPENING = re.compile(
    r"^\s*(?:(?:```|~~~)[^`]*$|[-*_=]{3,}\s*$|(?:#{1,6}\s+|>\s+|[-*+]\s+(?=\D))+)"
)
_LINK = re.compile(r"!?\[([^\[\]]+)\]\((?:https?|mailto):[^()\s]*\)")
# Only at the edges of words: the stars of 2*3*4 and the lines of __init__ or a_b_c are text.
_EMPHASIS = re.compile(
    r"`+(?P<code>[^`]+)`+"
    r"|(?<![\w*])(\*{1,3}|~~)(?P<starred>[^\s*~](?:.{0,500}?[^\s*~])?)\2(?![\w*])"
    r"|(?<![\w_])(?!__\w+__)(_{1,2})(?P<lined>[^\s_](?:[^_]{0,500}[^\s_])?)\4(?![\w_])"
)


def plain(line: str) -> str:
    """One line as it would read on a page, for places that show no Markdown."""
    return _EMPHASIS.sub(_unmarked, _LINK.sub(r"\1", _OPENING.sub("", line))).strip()


def _unmarked(found: re.Match[str]) -> str:
    return found["code"] or _EMPHASIS.sub(_unmarked, found["starred"] or found["lined"])


def shorten(text: str, limit: int) -> str:
    """Cuts between words, unless that would lose most of it, as in a script without spaces."""
    if len(text) <= limit:
        return text
    words = text[:limit].rpartition(" ")[0].rstrip(" ,;:")
    return f"{words if len(words) > limit // 2 else text[: limit - 1]}…"


def block(text: str, language: str = "markdown") -> str:
    """Fenced, so that a solution cannot forge a heading of the report or load an image in it."""
    text = printable(text)
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}{language}\n{text}\n{fence}"


def inline(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<&#~|]", r"\\\g<0>", printable(" ".join(text.split())))


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {inline(line)}" for line in lines)


def table(rows: Sequence[Sequence[str]], padded: bool = True) -> str:
    """The first row is the header. Padding lets short cells read in a terminal too."""
    cells = [[inline(cell) for cell in row] for row in rows]
    widths = [max(3, *map(len, column)) if padded else 3 for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells)
