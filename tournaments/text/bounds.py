"""Keep what Markdown makes in proportion to its text.

A table fills each short row up to its header's width, and a link's address can be defined once and
used many times. Either lets a few thousand characters make megabytes.
"""

from __future__ import annotations

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore

_TOKENS_A_CELL = 3
_SLACK = 2_000


def plugin(markdown: MarkdownIt) -> None:
    # A table asks the rules that can end a quotation whether a line ends the table.
    markdown.block.ruler.push("end_sparse_table", _end_sparse_table, {"alt": ["blockquote"]})
    markdown.core.ruler.push("limit_links", _limit_links)


def _end_sparse_table(state: StateBlock, line: int, _end: int, _silent: bool) -> bool:
    """Once there are more cells than characters, the remaining lines are a paragraph."""
    most = _TOKENS_A_CELL * state.bMarks[line] + _SLACK
    return state.parentType == "table" and len(state.tokens) > most


def _limit_links(state: StateCore) -> None:
    """Past the limit, a link keeps its words and loses its address."""
    room = 12 * len(state.src) + _SLACK  # Escaping makes up to 12 characters of one.
    for token in (child for each in state.tokens for child in each.children or []):
        if token.type == "link_open":
            room -= sum(len(str(value)) for value in token.attrs.values())
            if room < 0:
                token.attrs = {}
