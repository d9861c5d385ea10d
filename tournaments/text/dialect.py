"""Markdown as models write it, where CommonMark would drop a cell or show the markup."""

from __future__ import annotations

import re

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline, emphasis

_FENCE = re.compile(r"[ >]*(`{3,}(?=[^`]*$)|~{3,})")
_RULE = re.compile(r"[ >]*\|?(?>(?: *:?-+:? *\|)+)(?: *:?-+:?)? *")
_BAR = re.compile(r"(?<!\\)\|")
_CODE = re.compile(r"`[^`]{1,500}`")
_FORMULA = re.compile(r"\$\$?(?=\S)[^$]{1,500}(?<=\S)\$(?!\d)|\\\(.{1,500}?\\\)")
_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_UNSPACED = re.compile("[\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]")


def plugin(markdown: MarkdownIt) -> None:
    markdown.core.ruler.before("block", "bars_in_cells", _keep_cells)
    markdown.inline.ruler.before("autolink", "written_break", _read_break)
    markdown.inline.ruler.at("emphasis", _read_emphasis)


def _keep_cells(state: StateCore) -> None:
    """Escape the bars that would make a row wider than its table, and so lose its last cells."""
    if "|" not in state.src:
        return
    lines, fence, width = state.src.split("\n"), "", 0
    for n, line in enumerate(lines):
        if (found := _FENCE.match(line)) and (not fence or found[1].startswith(fence)):
            fence, width = "" if fence else found[1], 0
        elif fence or not line.strip(" >"):
            width = 0
        elif width:
            lines[n] = _fit(line, width)
        elif n and _RULE.fullmatch(line):
            width = len(_find_dividers(line)) + 1
            lines[n - 1] = _fit(lines[n - 1], width, at_all_costs=False)
    state.src = "\n".join(lines)


def _fit(row: str, width: int, at_all_costs: bool = True) -> str:
    for span in _CODE, _FORMULA:
        if len(_find_dividers(row)) >= width:
            row = span.sub(lambda found: _BAR.sub(r"\\|", found[0]), row)
    if at_all_costs and (spare := _find_dividers(row)[width - 1 :]):
        start, end = spare[0], spare[-1] + 1
        return row[:start] + _BAR.sub(r"\\|", row[start:end]) + row[end:]
    return row


def _find_dividers(row: str) -> list[int]:
    """Find the bars between cells, which leaves out one at either end."""
    start, end = len(row) - len(row.lstrip(" >")), len(row.rstrip()) - 1
    return [bar.start() for bar in _BAR.finditer(row) if start < bar.start() < end]


def _read_break(state: StateInline, silent: bool) -> bool:
    if not (found := _BREAK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("hardbreak", "br", 0)
    state.pos = found.end()
    return True


def _read_emphasis(state: StateInline, silent: bool) -> bool:
    """Let stars open and close beside punctuation in scripts that put no space round it."""
    start, known = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[max(0, start - 1) : start], state.src[state.pos : state.pos + 1]
    if state.src[start] == "*" and _UNSPACED.search(before + after):
        for star in state.delimiters[known:]:
            star.open, star.close = bool(after.strip()), bool(before.strip())
    return True
