r"""Finding the formulas in Markdown, and telling them from money, variables and escaped brackets.

A formula stands in $…$ or \(…\) within a line. It is displayed in $$…$$, \[…\] or an environment.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline

_ENVIRONMENTS = r"(?:equation|align|aligned|gather|multline|cases|[pbv]?matrix)\*?"
_DISPLAY = rf"(?<!\$)\$\$(?!\$)|\\\[|\\begin\{{{_ENVIRONMENTS}\}}"
_OPENER = re.compile(rf"{_DISPLAY}|(?<!\$)\$(?!\$)|\\\(")
# Each search ends at the next opener of its kind, so all of them together read the text once.
_STOPS = re.compile(rf"\$+|`|\\(?:begin|end)\{{{_ENVIRONMENTS}\}}|\\.", re.DOTALL)
_IN_A_LINE = re.compile(rf"(?P<opener>{_DISPLAY})|`[^`]*`|\\.")
_UNDERLINE = re.compile(r"(?:=+|-+)\s*")
_NO_WORDS = re.compile(
    r"\\[A-Za-z]+|\{[^{}]*\}|\b(?:sin|cos|tan|log|ln|lg|exp|mod|max|min|lim|gcd|det|d[a-z])\b"
)
_WORD_BESIDE_ANOTHER = re.compile(r"[^\W\d_]{2}[,.;:]?\s+[\w(]|[\w)][,.;:]?\s+[^\W\d_]{2}")
_SENTENCE = re.compile(r"[^\W\d_]{3} [^\W\d_]{2,20} [^\W\d_]{3}")
_NOT_BETWEEN_DOLLARS = re.compile(
    r"\A(?:[)\],;:/]|<<.)|[(/:,;]\Z|\*\*"
    # A price, and then the start of the next: "$5*2=$" or "$20/US$".
    r"|\A[\d.].*(?:(?<![\^_])[-+*=–]|US|AU|CA|NZ|HK)\Z",
    re.DOTALL,
)
_CHINESE_OR_JAPANESE = re.compile("[\u3000-\u9fff\uff00-\uffef]")


class _Formula(NamedTuple):
    source: str
    end: int
    displayed: bool


def plugin(markdown: MarkdownIt) -> None:
    """Makes tokens of the type `formula`, whose `info` is "block" or "inline"."""
    markdown.inline.ruler.before("escape", "formula", _inline)
    markdown.block.ruler.before("lheading", "paragraph_with_formula", _paragraph)
    markdown.core.ruler.push("breaks_beside_formulas", _drop_breaks)


def _formula_at(text: str, start: int, limit: int) -> _Formula | None:
    if not (opening := _OPENER.match(text, start, limit)):
        return None
    opener = opening[0]
    closer = {"\\(": "\\)", "\\[": "\\]"}.get(opener) or opener.replace("begin", "end")
    stops = _STOPS.finditer(text, opening.end(), limit)
    stop = next(
        (s for s in stops if s[0] in (opener, closer, "`") or _has_dollars(s, opener)), None
    )
    if not stop or stop[0] != closer:
        return None
    source = text[opening.end() : stop.start()]
    if opener.startswith("\\begin"):
        return _Formula(text[start : stop.end()], stop.end(), displayed=True)
    if opener == "$":
        before, after = text[max(0, start - 1) : start], text[stop.end() : stop.end() + 3]
        sound = _fits_dollars(before, source, after)
    else:
        sound = _fits_brackets(opener, source)
    if sound and source.strip() and not _is_prose(source):
        return _Formula(source.strip(), stop.end(), displayed=opener in ("$$", "\\["))
    return None


def _has_dollars(stop: re.Match[str], opener: str) -> bool:
    """A run of dollars of another length, except that a displayed formula may hold a price."""
    return opener[0] == "$" and stop[0][0] == "$" and (opener == "$" or len(stop[0]) > 2)


def _fits_dollars(before: str, source: str, after: str) -> bool:
    attaches = source.startswith(("^", "_", "\\"))  # as in H$_2$O
    if re.match("[A-Za-z0-9]", before) and not attaches:
        return False
    if re.match(r"(?!(?:th|st|nd|rd|s)\b)[A-Za-z0-9_{(]", after) and not attaches:
        return False
    if source != source.strip():
        padded = source[0] == source[-1] == " " and not re.match(r"\d", after)
        return padded and bool(re.search(r"[\\^_=<>+]|\A [A-Za-z] \Z", source))
    if "\\" in source:
        return not source[0].isalpha() or not re.match(r"[A-Z_]{3,}\\", source)
    balanced = sum(map(source.count, "([")) == sum(map(source.count, ")]"))
    return balanced and not (
        _NOT_BETWEEN_DOLLARS.search(source) or _CHINESE_OR_JAPANESE.search(source)
    )


def _fits_brackets(opener: str, source: str) -> bool:
    has_sign = bool(re.search(r"[\\=^_+<]", source))
    if opener == "\\[":  # In plain Markdown, \[1\] is an escaped bracket.
        return has_sign or (source[:1].isspace() and source[-1:].isspace())
    if source.startswith("\n") and source.rstrip(" >").endswith("\n"):
        return True
    # "$$" is also a restaurant's price, and a shell's process.
    spaced = source != source.strip() or not source[:1].isalnum()
    return opener != "$$" or has_sign or not (spaced and re.search(r"[^\W\d_]{2}|\A\W*\Z", source))


def _is_prose(source: str) -> bool:
    words = _NO_WORDS.sub("#", source)
    if re.search(r"\n[ >]*\n", source) and _SENTENCE.search(words):
        return True  # An opener that was never closed has met the next one.
    is_price = bool(re.match(r"\.?\d", source)) and "\\" not in source
    if re.search(r"[\\^=]", source) and not is_price:
        return False
    return bool(_WORD_BESIDE_ANOTHER.search(words))


def _inline(state: StateInline, silent: bool) -> bool:
    if not (found := _formula_at(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("formula", "math", 0)
        token.content, token.info = found.source, "block" if found.displayed else "inline"
    state.pos = found.end
    return True


def _paragraph(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """A paragraph that no line of a displayed formula can end, be it empty or like a list's."""
    parent, state.parentType = state.parentType, "paragraph"
    line, spans_lines = first, False
    while True:
        last = _last_line_of_formulas(state, line, end)
        spans_lines |= last > line
        line = last + 1
        if line >= end or _ends_paragraph(state, line, end):
            break
    state.parentType = parent
    if not spans_lines:
        return False
    state.line = line
    state.push("paragraph_open", "p", 1).map = [first, line]
    inline = state.push("inline", "", 0)
    inline.content = state.getLines(first, line, state.blkIndent, False).strip()
    inline.map, inline.children = [first, line], []
    state.push("paragraph_close", "p", -1)
    return True


def _last_line_of_formulas(state: StateBlock, line: int, end: int) -> int:
    place = state.bMarks[line]
    while found := _IN_A_LINE.search(state.src, place, state.eMarks[line]):
        formula = found["opener"] and _formula_at(state.src, found.start(), state.eMarks[end - 1])
        place = formula.end if formula else found.end()
        while place > state.eMarks[line]:
            line += 1
    return line


def _ends_paragraph(state: StateBlock, line: int, end: int) -> bool:
    if state.isEmpty(line):
        return True
    if state.sCount[line] - state.blkIndent > 3 or state.sCount[line] < 0:
        return False  # It continues the line above.
    start = state.bMarks[line] + state.tShift[line]
    if _UNDERLINE.fullmatch(state.src, start, state.eMarks[line]):
        return True
    return any(rule(state, line, end, True) for rule in state.md.block.ruler.getRules("paragraph"))


def _drop_breaks(state: StateCore) -> None:
    """A displayed formula has its own lines already."""
    for token in state.tokens:
        if children := token.children:
            shown = {n for n, t in enumerate(children) if (t.type, t.info) == ("formula", "block")}
            token.children = [
                child
                for n, child in enumerate(children)
                if not (child.type.endswith("break") and shown & {n - 1, n + 1})
            ]
