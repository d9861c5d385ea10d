"""The code in a text."""

from __future__ import annotations

import re
import textwrap
from typing import NamedTuple

from markdown_it import MarkdownIt

_READER = MarkdownIt("commonmark", {"html": False}).disable(["inline", "code"])
_ONE_FENCE = re.compile(r"\s*```\w*[ \t]*\n(.*?)\n?```\s*", re.DOTALL)
PYTHON = ("python", "python3", "py")


class Block(NamedTuple):
    language: str
    code: str


def fenced(text: str) -> list[Block]:
    fences = (token for token in _READER.parse(text) if token.type == "fence")
    return [Block(re.split(r"[\s:{]", t.info.strip().lower())[0], t.content) for t in fences]


def as_pasted(source: str) -> str:
    """Without what copying adds: Windows line ends, a byte order mark, a fence or an indent."""
    source = re.sub(r"\r\n?", "\n", source.removeprefix("\ufeff"))
    if found := _ONE_FENCE.fullmatch(source):
        source = found[1]
    return textwrap.dedent(source).rstrip()
