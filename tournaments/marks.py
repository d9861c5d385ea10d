"""Text from users and neurons, set into a Markdown report so that it stays text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence


def block(text: str) -> str:
    """Fenced, so that a solution cannot forge a heading of the report or load an image in it."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}markdown\n{text}\n{fence}"


def inline(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<&#~|]", r"\\\g<0>", " ".join(text.split()))


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {inline(line)}" for line in lines)


def table(rows: Sequence[Sequence[str]]) -> str:
    """The first row is the header. Cells are padded, so that it reads in a terminal too."""
    cells = [[inline(cell) for cell in row] for row in rows]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells)
