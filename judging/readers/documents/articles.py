"""A web page's main text, without its menus. This runs in a process of its own."""

from __future__ import annotations

import textwrap
import warnings

from judging.readers.decoding import decode
from judging.readers.documents.notation import mark_style

_WIDTH = 480  # The tools cut a line that is much longer.
# Below this, trafilatura gives up on the page's structure, and a table becomes a cell to a line.
_SHORTEST = 250


def extract_main_text(content: bytes, charset: str | None) -> str:
    """Extract a page's text without its menus, or nothing if it has too little to speak of."""
    # They are slow to load, and every command imports this file.
    from judging.readers.documents.style_sheets import apply_styles
    from judging.readers.documents.web_pages import LOOKS, find_label

    with warnings.catch_warnings(action="ignore"):
        import trafilatura

    page = "".join(decode(content, charset or find_label(content), []))
    if (tree := trafilatura.load_html(page)) is None:
        return ""
    # Or 10⁶ would read as 106, and an old price as the price.
    looks = {inner: look for each, look in apply_styles(tree).items() for inner in each.iter()}
    for element, look in looks.items():
        if element.tag not in LOOKS:
            element.text = mark_style(element.text or "", look)
            for child in element:
                child.tail = mark_style(child.tail or "", look)
    for element in reversed(list(tree.iter(*LOOKS))):
        element.text, element[:] = mark_style(element.text_content(), LOOKS[element.tag]), []
        element.drop_tag()
    title = " ".join((tree.findtext(".//title") or "").split())
    text = trafilatura.extract(tree, favor_recall=True) or ""
    if len(text) < _SHORTEST:
        return ""
    lines = [*([] if text.startswith(title) else [title]), *text.splitlines()]
    return "\n".join(part for line in lines for part in _wrap(line))


def _wrap(line: str) -> list[str]:
    if len(line) <= _WIDTH or line.startswith("|"):
        return [line]
    return textwrap.wrap(line, _WIDTH, break_long_words=False, break_on_hyphens=False)
