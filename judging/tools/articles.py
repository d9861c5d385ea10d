"""A web page's main text, without its menus. This runs in a process of its own."""

from __future__ import annotations

import textwrap
from contextlib import suppress

_WIDTH = 480  # The tools cut a line that is much longer.


def main_text(content: bytes, charset: str | None) -> str:
    import trafilatura

    page: bytes | str = content
    with suppress(LookupError, UnicodeError):
        page = content.decode(charset) if charset else content
    found = trafilatura.bare_extraction(page, favor_recall=True, with_metadata=True)
    document = found if isinstance(found, dict) else found.as_dict() if found else {}
    if not (text := document.get("text")):
        return ""
    title = document["title"] or ""
    lines = [*([] if text.startswith(title) else [title]), *text.splitlines()]
    lines += (document["comments"] or "").splitlines()
    return "\n".join(part for line in lines for part in _wrapped(line))


def _wrapped(line: str) -> list[str]:
    if len(line) <= _WIDTH or line.startswith("|"):
        return [line]
    return textwrap.wrap(line, _WIDTH, break_long_words=False, break_on_hyphens=False)
