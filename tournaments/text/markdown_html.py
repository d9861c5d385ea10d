"""People's and neurons' Markdown as HTML that can run nothing, load nothing and restyle nothing."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from html import escape
from typing import Any

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.token import STANDARD_TYPES
from pygments.util import ClassNotFound

from tournaments.text import bounds, dialect, formulas

_LONGEST_FORMULA = 2000
# Converting is slow, so the formulas of one text after this many characters stay as written.
_ALL_FORMULAS, _EACH_FORMULA = 30_000, 10
# Definitions that use each other would let one line make any amount of output.
_DEFINITION = re.compile(r"\\(?:(?:re)?new(?:command|environment)|def)(?![A-Za-z])")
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
        "math": {"display", "tabindex"},
        "mi": {"mathvariant"},
        "mo": {"stretchy"},
        "mtd": {"columnalign"},
        "mfrac": {"linethickness"},
        "th": {"align"},
        "td": {"align"},
    },
    tag_attribute_values={"mspace": {"width": {"0.167em", "0.222em", "0.278em", "1em", "2em"}}},
    allowed_classes={
        "span": {f"code-{name}" for name in STANDARD_TYPES.values()},
        "div": {"tested"},
    },
    set_tag_attribute_values={tag: {"dir": "auto"} for tag in _BLOCKS}
    # A wide one scrolls, which a keyboard can do only to what it can reach.
    | {"table": {"dir": "auto", "tabindex": "0"}},
    url_schemes={"http", "https", "mailto"},
    link_rel="noopener noreferrer nofollow",
)


@lru_cache(maxsize=128)
def to_html(text: str, tested: tuple[str, ...] = ()) -> str:
    """A fenced block whose code is in `tested` is marked, as no text can mark one."""
    env = {"tested": [code.split() for code in tested], "converted": 0}
    return _CLEANER.clean(_MARKDOWN.render(text, env))


def _fence(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    html = RendererHTML.fence(renderer, tokens, index, options, env)
    if (words := tokens[index].content.split()) not in env["tested"]:
        return html
    env["tested"].remove(words)
    return f'<div class="tested"><span>Run by the check</span>{html}</div>'


def _code(code: str, language: str, _: str) -> str:
    try:
        lexer = get_lexer_by_name(language if len(code) <= _LONGEST_HIGHLIGHT else "text")
    except ClassNotFound:
        return ""
    return highlight(code, lexer, HtmlFormatter(nowrap=True, classprefix="code-"))


def _formula(_: object, tokens: Sequence[Token], index: int, __: object, env: Any) -> str:
    source, display = tokens[index].content, tokens[index].info
    env["converted"] += len(source) + _EACH_FORMULA
    fits = len(source) <= _LONGEST_FORMULA and env["converted"] <= _ALL_FORMULAS
    # The converter lets tags through in \text{}, and has no one type of error.
    try:
        if fits and not _DEFINITION.search(source):
            safe = source.replace("<", r"\lt ").replace(">", r"\gt ")
            html = convert(_in_known_environments(safe), display=display)
            # A displayed one may scroll, as a table does.
            return html.replace("<math", '<math tabindex="0"', 1) if display == "block" else html
    except Exception:
        pass
    return f"<code>{escape(source)}</code>"


def _in_known_environments(source: str) -> str:
    """The converter would print the & of the others, and run their rows together."""
    source = re.sub(r"\\(?:begin|end)\{equation\*?\}", "", source)
    source = re.sub(r"\\(begin|end)\{(?:aligned|align|split)\}", r"\\\1{align*}", source)
    return re.sub(r"\\(begin|end)\{(?:gather|gathered|multline)\*?\}", r"\\\1{matrix}", source)


def _align_cells(state: StateCore) -> None:
    """The pages' security policy allows no inline style."""
    for token in state.tokens:
        if style := token.attrs.pop("style", None):
            token.attrs["align"] = str(style).partition(":")[2]


_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False, "breaks": True, "highlight": _code})
    .enable(["table", "strikethrough"])
    .disable("image")
    .use(formulas.plugin)
    .use(dialect.plugin)
    .use(bounds.plugin)
)
_MARKDOWN.add_render_rule("fence", _fence)
_MARKDOWN.add_render_rule("formula", _formula)
_MARKDOWN.core.ruler.push("align_cells", _align_cells)
