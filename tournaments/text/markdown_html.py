"""People's and neurons' Markdown as HTML that can run nothing, load nothing and restyle nothing."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from html import escape
from typing import Any

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.token import STANDARD_TYPES
from pygments.util import ClassNotFound

_LONGEST_FORMULA = 2000
_LONGEST_HIGHLIGHT = 20_000
_BLOCKS = {"p", "ul", "ol", "blockquote", "table", "h1", "h2", "h3", "h4", "h5", "h6"}
_INLINE = {"a", "br", "code", "div", "em", "hr", "li", "pre", "s", "span", "strong"}
_TABLE = {"thead", "tbody", "tr", "th", "td"}
_MATHS = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mfrac", "msqrt", "mroot"),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mtd"),
}
_CLEANER = nh3.Cleaner(
    tags=_BLOCKS | _INLINE | _TABLE | _MATHS,
    attributes={
        "a": {"href"},
        "ol": {"start"},
        "math": {"display"},
        "mi": {"mathvariant"},
        "mo": {"stretchy"},
        "mfrac": {"linethickness"},
        "th": {"align"},
        "td": {"align"},
    },
    allowed_classes={"span": {f"code-{name}" for name in STANDARD_TYPES.values()}},
    set_tag_attribute_values={tag: {"dir": "auto"} for tag in _BLOCKS}
    # A wide one scrolls, which a keyboard can do only to what it can reach.
    | {"table": {"dir": "auto", "tabindex": "0"}},
    url_schemes={"http", "https", "mailto"},
    link_rel="noopener noreferrer nofollow",
)


@lru_cache(maxsize=128)
def to_html(text: str) -> str:
    return _CLEANER.clean(_MARKDOWN.render(text))


def _code(code: str, language: str, _: str) -> str:
    try:
        lexer = get_lexer_by_name(language if len(code) <= _LONGEST_HIGHLIGHT else "text")
    except ClassNotFound:
        return ""
    return highlight(code, lexer, HtmlFormatter(nowrap=True, classprefix="code-"))


def _formula(source: str, options: Mapping[str, Any]) -> str:
    # The converter lets tags through in \text{}, and has no one type of error.
    try:
        if len(source) <= _LONGEST_FORMULA:
            safe = source.replace("<", r"\lt ").replace(">", r"\gt ")
            return convert(safe, display="block" if options["display_mode"] else "inline")
    except Exception:
        pass
    return f"<code>{escape(source)}</code>"


def _bracketed_formula(state: StateInline, silent: bool) -> bool:
    r"""\(…\) and \[…\], which many models write in place of dollars."""
    closer = {"\\(": "\\)", "\\[": "\\]"}.get(state.src[state.pos : state.pos + 2])
    limit = min(state.posMax, state.pos + _LONGEST_FORMULA)
    if not closer or (end := state.src.find(closer, state.pos, limit)) < 0:
        return False
    source = state.src[state.pos + 2 : end]
    # In plain Markdown, \[1\] is an escaped bracket.
    if closer == "\\]" and not set(source) & set("\\=^_+"):
        return False
    if not silent:
        state.push(
            "math_inline" if closer == "\\)" else "math_inline_double", "", 0
        ).content = source
    state.pos = end + 2
    return True


def _align_cells(state: StateCore) -> None:
    """The pages' security policy allows no inline style."""
    for token in state.tokens:
        if style := token.attrs.pop("style", None):
            token.attrs["align"] = str(style).partition(":")[2]


_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False, "breaks": True, "highlight": _code})
    .enable(["table", "strikethrough"])
    .disable("image")
    # So that "$5 and $10" stays as it is.
    .use(
        dollarmath_plugin,
        allow_space=False,
        allow_digits=False,
        allow_labels=False,
        double_inline=True,
        renderer=_formula,
    )
)
_MARKDOWN.inline.ruler.before("escape", "bracketed_formula", _bracketed_formula)
_MARKDOWN.core.ruler.push("align_cells", _align_cells)
