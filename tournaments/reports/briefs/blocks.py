"""The few kinds of block that a written report has, each as Markdown and as plain text."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tournaments.text.markup import bullets, inline, table
from tournaments.text.prose import prose


class Block(NamedTuple):
    markdown: str
    text: str
    then: str = "\n\n"  # what follows it in plain text


def heading(text: str, level: int = 2) -> Block:
    return Block(f"{'#' * level} {inline(text)}", f"{text}:" if level > 1 else text, "\n")


def paragraph(text: str) -> Block:
    return Block(inline(text), text)


def strong(text: str, rest: str = "") -> Block:
    return Block(f"**{inline(text)}** {inline(rest)}".strip(), f"{text} {rest}".strip())


def written(text: str) -> Block:
    """Holds a neuron's own Markdown."""
    return Block(prose(text), text)


def items(lines: Iterable[object]) -> Block:
    said = [*map(str, lines)]
    return Block(bullets(said), "\n".join(f"  - {line}" for line in said))


def grid(rows: Sequence[Sequence[str]]) -> Block:
    """A terminal is too narrow for sentences side by side, so there each row is a paragraph."""
    header, *body = rows
    cells = (zip(header, row, strict=True) for row in body)
    lines = ("\n".join(f"  {name}: {cell}" for name, cell in row if cell) for row in cells)
    return Block(table(rows, padded=False), "\n\n".join(lines))


def as_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(block.markdown for block in blocks if block.markdown)


def as_text(blocks: Iterable[Block]) -> str:
    return "".join(block.text + block.then for block in blocks if block.text).removesuffix("\n\n")
