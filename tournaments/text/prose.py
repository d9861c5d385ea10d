"""A neuron's Markdown as part of a report: it reads as written, and cannot pose as the report."""

from __future__ import annotations

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from rings.text import printable
from tournaments.text import bounds
from tournaments.text.markup import block

_READER = MarkdownIt("commonmark", {"html": True}).enable("table").use(bounds.plugin)
_AS_TEXT = MarkdownIt("commonmark", {"html": False}).enable("table").use(bounds.plugin)
# A code span, an escaped sign, or the start of a tag or an image.
_INLINE = re.compile(
    r"(?<!`)(`{1,8})(?!`).{1,2000}?(?<!`)\1(?!`)|\\.|(?P<live><(?=[A-Za-z/!?])|!(?=\[))"
)
_AFTER = dict.fromkeys(("paragraph_close", "heading_close", "tr_close"), "\n")
_AFTER |= dict.fromkeys(("td_close", "th_close"), " · ")
_LOWER = 3  # The report's own headings go down to this level.


def prose(text: str) -> str:
    """Headings go below the report's, and tags and images become text. Failing that, a fence."""
    text = printable(text)  # Taken out later, a character could leave a tag or a fence behind.
    lines = re.split(r"\r\n?|\n", text)
    tokens = _AS_TEXT.parse(text)
    code = {n for t in tokens if t.type in ("fence", "code_block") for n in range(*t.map or (0,))}
    lines = [line if n in code else _INLINE.sub(_escaped, line) for n, line in enumerate(lines)]
    for token in tokens:
        if token.type == "heading_open":
            _lower(token, lines)
    tamed = "\n".join(lines)
    return tamed if _is_tame(tamed) else block(text)


def as_read(text: str) -> str:
    """Gives the words that a reader of the rendered text sees, with a line for each block."""
    parts = []
    for token in _AS_TEXT.parse(text):
        if token.type == "inline":
            breaks = ("softbreak", "hardbreak")
            parts += ["\n" if t.type in breaks else t.content for t in token.children or []]
        elif token.type == "list_item_open":
            parts.append(f"{token.info}. " if token.info else "• ")
        else:
            parts.append(token.content or _AFTER.get(token.type, ""))
    return "".join(parts).replace(" · \n", "\n").strip()


def _escaped(found: re.Match[str]) -> str:
    return f"\\{found[0]}" if found["live"] else found[0]


def _lower(heading: Token, lines: list[str]) -> None:
    assert heading.map
    first, end = heading.map
    marks = "#" * min(6, int(heading.tag[1]) + _LOWER)
    if heading.markup.startswith("#"):
        lines[first] = lines[first].replace(heading.markup, marks, 1)
    else:  # underlined
        title = " ".join(line.strip() for line in lines[first : end - 1])
        lines[first:end] = [f"{marks} {title}", *[""] * (end - first - 1)]


def _is_tame(text: str) -> bool:
    """Read as the most trusting viewer would, with a heading after it that has to survive."""
    tokens = _READER.parse(f"{text}\n\n# End")
    if tokens.pop().type != "heading_close":
        return False
    del tokens[-2:]
    every = [*tokens, *(child for token in tokens for child in token.children or [])]
    return not any(
        token.type in ("html_block", "html_inline", "image")
        or (token.type == "heading_open" and int(token.tag[1]) <= _LOWER)
        for token in every
    )
